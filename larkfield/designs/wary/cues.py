"""Words that tell what a ticket asks for, and about what. patterns.py explains the notation."""

import re

from larkfield.designs.keywords import NUMBERS
from larkfield.designs.wary.patterns import cue

# Choices that several phrases share.
CASH = "refund*|money|amount|cash|credit|reimburs*|payout|rembours*|argent|somme"
PAID = "charg*|bill*|paid|pay|payment*|debit*|amount|statement|card|bank*|prelev*|factur*|paye*"
TWICE = (
    "twice|double*|duplicat*|two_times|2_times|three_times|x2|2x|more_than_once|second_time"
    "|deux_fois|2_fois|trois_fois|doublon"
)
COME = "arriv*|arived|come|came|here|turned_up|turn_up|shown|showed|show_up|delivered|reached"
DAYS = "day|days|week|weeks|weekends|month|months|evenings|nights|times|jours|semaines|mois"

# Words that are enough to tell a request's kind. In a clause, the first kind wins.
KINDS = {
    "charged_twice": cue(f"""{PAID} ... {TWICE}, {TWICE} .. {PAID}|dipp*, twice ... statement|card,
        twice ... amount, shows|show|appears|appear|listed .. twice,
        two|2|both|second|extra|identical|deux .. charges|charge|payment*|debits|transactions,
        deux|second|double prelevement*|paiement*, same amount|sum|charge|payment,
        charged|billed|debited .. again, took|taken .. twice, amount ... again|another amount"""),
    "refund_status": cue(f"""{CASH} ... approved|aproved|accepte*|approuve*|valide*|accorde*,
        approved|aproved|agreed|okayed|authori*|confirmed|accepted|accepte|approuve ... {CASH},
        where|wheres|waiting|status|news|sign|chasing .. refund|reimbursement,
        when will|do|does|can|should|is|might ... refund, long|quand ... refund|remboursement,
        when .. expect|get|see .. money, {CASH} you agreed|approved,
        refund ... not|never .. {COME}|appeared|landed, not .. received|seen|had my|the refund,
        ou .. est .. remboursement, attends .. remboursement, pas recu .. remboursement"""),
    "wrong_item": cue("""wrong|incorrect item*|product*|size|one|ones|thing*|colo*|model|length,
        sent|got|received|delivered|shipped|given|packed|picked .. wrong|incorrect,
        not what|the_one|the_item|the_ones i|we .. ordered|orderd|asked|bought|chose|paid,
        instead|insted of the|my|a|an|all|our|both, in place of, in its|their place,
        different item|product|model|thing, got|sent|received|contained|found|was ... instead,
        sent|received|got .. something else|different, mix up, mixup, mispick*,
        mauvais* article|produit|modele|taille|couleur, a la place, au lieu de|du|des|d,
        pas ce|celui|celle que j ai commande*, erreur d|de article|produit|preparation"""),
    "damaged": cue("""damag*, broke, broken, brocken, crack, cracks, cracked, craked, smashed,
        shatter*, snapped, split, splits, dent, dents, dented, bent, torn,
        a .. tear|rip|hole|chip|gash|gouge, holes, hole in, tears in, ripped, chipped, crushed,
        squashed, leak*, faulty, defect*, busted, in .. pieces|bits|shards,
        scratch|scratches on|across|down|along|right|all, scratched, scuff*, warped, buckled,
        twisted, mangled, punctur*, gouged, splintered, fractur*, frayed, shredded, slashed,
        wrecked, mouldy, moldy, rotten, stove|caved|bashed in,
        came|come|coming|fell|fallen|hanging apart|loose|off, handle|head|leg|wheel|lid .. loose,
        piece|chunk|corner .. missing, casse*, abime*, endommag*, fissur*, caboss*, fuit, fuite,
        brise|brisee|brises|brisees, fendu*, fele*, felure, tordu*, dechir*, ebrech*, raye*,
        rayure*, ecrase*, enfonce*, perce|percee, troue*, un trou, en .. morceaux|miettes,
        defectueu*, deforme*"""),
    "change_of_mind": cue("""return, returning, retrun, retun, returns label,
        send|sending|sent|post|ship|mail|give|take|have|bring .. back, off my|our hands,
        retourner, renvoyer, vous .. rendre, le|la|les rendre, reprendre, un|de retour,
        retractation"""),
    "where_is_order": cue(rf"""where is|are|has|have, wheres, wher is, whereabouts,
        where it|they|my|the|order|this|that .. is|are|has|got, where its .. got|gone,
        when will|is|does|should|can ... arrive|come|coming|ship*|due|deliver*|going_out|here,
        when ... will|should|might|is .. arrive|come|ship|due|delivered|shipped|turn_up,
        not|never|nothing|neither|none .. {COME}|shipped|dispatched,
        not|never .. received|recieved|seen it|them|my|order|anything|either,
        yet to arrive|receive|come|show|turn|be, no sign of, still waiting|nothing|no,
        overdue, delayed, is|are|running|days|weeks|very|so late, lost in, gone missing|astray,
        missing from the|my box|parcel|order|delivery, not in the box|parcel,
        box|parcel|package|order|rest .. missing|lost, on the|its|their way \?, eta, delivery date,
        any news|update|updates|word on|of|about .. order|parcel|delivery|package|when,
        ou est|sont, ou .. en est, pas|jamais|rien .. recu*|arrive*|livre*, en|de|du retard,
        toujours rien, attends toujours, quand ... livr*|arriv*|recev*|expedi*"""),
}
# The same words, where they tell of no trouble with the goods.
NO_TROUBLE = cue(f"""i|we .. ordered|bought|chose|clicked|picked|selected the wrong,
    instead of a|an|the refund|replacement|return|exchange|photo|new, au lieu d un remboursement,
    box|packaging|carton|package|wrapping|emballage was|is|est|etait .. crushed|torn|dented|damaged,
    box|packaging|carton arrived|came|looked .. crushed|torn|dented|damaged|squashed,
    carton|emballage .. abime|ecrase|dechire, crushed|torn|damaged|dented box|packaging|carton,
    old|previous|last .. broke*|cracked|snapped|split, split into|across|over|between .. boxes,
    refund|replacement|money|back instead,
    decided|went|bought|prefer|like|want .. instead|different, drainage hole*, broken heart*,
    heart broken, link|website|page|site .. broken, in return, by return,
    return|send|give|have|get|take|bring .. {CASH}, to send .. {CASH} back, agreed to send back,
    get|come|write back to me|us, have|has .. come|heard|got back, not arrived|come in one piece,
    not happy|pleased|impressed|good, wrong size|colo*|shade|shape for, vous|me .. renvoyer""")
DENIED = re.compile(r"\b(not|no|nothing|never|without|nor|than|pas|rien|sans|aucune?) (\w+ ){0,2}$")
# The model's words are few and plain, so looser ones will do.
RESTATED = {
    "charged_twice": cue(f"{TWICE}, two .. payments|charges"),
    "refund_status": cue("approved, refund ... not|when|takes|long, when|long|waiting ... refund"),
    "wrong_item": cue("wrong, instead, different, received|got ... not a|an|the"),
    "damaged": KINDS["damaged"],
    "change_of_mind": cue("return*, send .. back, unwanted, unneeded, changed mind, regrets"),
    "where_is_order": cue("""not|never .. come|came|arrive*|received|delivered, waiting, late,
        delayed, lost, missing, slow, where, when, due, status, overdue, one did not"""),
}
# The model may make things up, so the ticket must bear it out with a word of its own.
WAITING = cue(f"""still, yet, since, ago, wait*, expect*, where*, when, news, update, status,
    track*, late, lost, missing, nothing, no sign, due, ship*, arriv*, rest, only, happened, {DAYS},
    toujours, depuis, attend*, nouvelles, quand, suivi, manque*""")
MONEY = cue(f"{CASH}, {PAID}, wallet, dollars, account, compte, releve")
SWAPPED = cue("""ordered, orderd, expect*, asked for, paid for, should .. be|been, supposed to,
    meant to, wrong, different, instead, not a|an|the, commande, attendais""")
HINTS = {
    "charged_twice": MONEY,
    "refund_status": MONEY,
    "wrong_item": SWAPPED,
    "damaged": cue("""arriv*, came, come, turned|rolled|showed up, open*, unpack*, unwrap*, unbox*,
        box, parcel, deliver*, transit, recu*, deball*, colis, livr*"""),
    "change_of_mind": cue(
        "back, home, retur*, retr*, label, rid, rend*, repr*, retour*, possession"
    ),
    "where_is_order": WAITING,
}

# Not a new request: the goods are on their way back, or they failed in the customer's hands.
SENT_BACK = cue("""sent|posted|shipped|mailed|dropped .. back, returned the|it|them|my|a|an|this,
    posted|mailed|shipped ... to you,
    i|we|ive|weve|already|was|been .. returned, my return, used the .. label,
    ai|avons .. renvoye*|retourne*, mon retour""")
ONLY_ASKING = cue(
    f"if i|we sent|returned|posted, be sent|returned|posted, sent|posted .. {CASH} back"
)
WORN_OUT = cue(f"""stopped|quit working|running|pumping, no longer works, wore|worn out|through,
    after .. use|uses|using|season, broke*|cracked|snapped|split|leak* .. after .. {DAYS},
    used|using .. {DAYS}|once|twice, worked|ran fine|well|for, has|have begun|started to,
    i|we|son|husband|wife|dog|cat|kids .. dropped|knocked|stepped|chewed|ran_over|sat_on,
    i|we broke|snapped|cracked|bent|tore|damaged, accidentally, my fault, storm, frost, wind,
    first time i|we, while|when|whilst .. using|digging|mowing|used|raking, first use, fait tomber,
    en panne, ne fonctionne|marche plus, apres .. utilisation*|{DAYS}, j ai casse""")
# A sentence that asks for something, and the things that people ask for along with any request.
ASKING = cue("""can|could|would you|u|someone, do you sell|stock|offer|do|deliver,
    can|could|may i|we, id|wed like, would like, i|we need|want to, is it possible, is possible,
    how do|can i, any chance, pouvez vous, pourriez vous, puis je, voudrais, souhaite*,
    est il possible""")
USUAL = cue(f"""{CASH}, replace*, another, new one|ones, again, resend, reship, send, ship, swap,
    exchange, label, back, return*, home, photo*, pic, picture, help*, advi*, assist*, sort*, fix,
    look*, check*, chase, investigat*, track*, trace, find, locate, resolve, rectify, deal, right,
    correct, reverse, remove, confirm, explain, update, news, status, know, where*, when, what*,
    happen*, next, steps, go about, proceed, do that|this|it|so|something|anything, believe,
    see, ask, trouble, bother, say, mention, report, tell, appreciate, request, delivered,
    attach*, arrange, answer*, hear, thank*, remplac*, proceder, faire, verifi*, aider, dire,
    renseign*, regard*, envoy*, renvo*, retour*, rendre, repr*, savoir, indiquer, regl*""")
ALSO = cue("""also, while im|i|ive|youre, by the way, btw, ps, another thing|question, separately,
    one more|other|last thing|question, oh and, unrelated, separate note, par ailleurs,
    au passage, autre chose|question, j en profite""")
WHERE = cue("""where*, when, news, update, chase, track*, never, overdue, late, missing, not in,
    ou, quand, retard""")

USED = cue("""used it|them|once|twice|for|the|this, i|we|ive|weve|been|already|only .. used,
    lightly|slightly|barely|hardly|gently used|worn, been|after|since|started using|wearing|sitting,
    after .. uses|use, tried it|them|out|the|using, tested, test run|drive, road test,
    a go|try|spin, wore, i|ive|have worn, assembled, installed, planted, mowed, dug with,
    cut|did the lawn|grass, put|set it|them up|together, we|i put|set up,
    had it|them up|out|running, filled, ran it,
    been out|up|outside|running|sitting on|in|for|with|since,
    sat|sitting|slept|lay|lain on|in it|them, had a few|couple|several, dug, cleaned, washed, wiped,
    rinsed, much use, once or twice, a few times, utilisee|utilises|utilisees|utilise, essaye*,
    servi, servie, servis, servies, teste*, installe*, montee, portes|portee""")
UNUSED = cue("""unused, unopened, unworn, untouched, unassembled, sealed,
    still .. boxed|wrapped|packed, tags,
    not|never .. used|opened|worn|unpacked|unwrapped|assembled|touched|tried|installed,
    never .. out|up|sat, never left|met|seen the|its|a|soil|any, never so much as,
    not|never .. out of the|its, not|never .. it|them out|up,
    still in the|its|their .. box|boxes|packag*|wrap*|bag|plastic, or|nor .. used|worn,
    never .. or .. used|worn|up, jamais|pas|ni .. servi*|utilise*|ouvert*|deball*|porte*|sorti*,
    neuf, neuve*, inutilise*, encore .. emball*""")
MIND = cue("""chang* .. mind|minds|idea|plans|heart, plans .. changed, second thoughts, gone off,
    not|no_longer .. need|want|require|suit|like, no need|use|room|call|space, surplus, unwanted,
    after all, decided, not for me|us, too big|small|large|heavy, by mistake, regret, impulse,
    wrong .. for, ordered|bought|chose the wrong, chang* d avis, plus besoin,
    ne .. veux|convient|plait""")
UNDECIDED = cue("""might|may .. just|want|decide, i|we might, not decided, not sure if|whether,
    thinking of|about, considering, if i|we decide|change, in case, return* policy, hesite,
    not .. used|worn much""")
# Perhaps a fault, so perhaps no change of mind.
FLAW = cue("""wobbl*, wonky, rust, rusty, rusted, rusting, loose, stiff, stuck, jammed|jams, stain,
    stains, stained, flaw, crooked, missing, dead,
    not .. open|close|start|turn|light|charge|stand|switch, not working, rouill*, bancal*""")

# A clause with one of these is about an item that needs no remedy.
SOUND = cue("""fine, ok, okay, intact*, perfect*, is|are|all|was|were .. good,
    good condition|quality|order, correct, right one, survived, made it, solid, undamaged, unharmed,
    unscathed, as expected|ordered, all there, no problem*|issue*|complaint*,
    nothing .. wrong|matter, no|not .. fault*|damage*|broken, faultless, works, bien, parfait*,
    bon etat, impeccable*, rien a redire|signaler""")
PRAISE = cue("""lovely, great, love, loving, pleased, delighted, happy with, spot on, nice,
    beautiful, brilliant, wonderful, gorgeous, excellent, ravi*, superbe*, joli*, magnifique*""")
KEPT = cue("""keep, keeping, kept, hang on, staying, stays, earned, garde, garder, gardons,
    last year|spring|summer, in|over the spring|summer, my|our old""")
PRONOUN = re.compile(r"^(it|its|they|ils?|elles?) |\b(return|send|take|give|have)\w* (it|them) ")
# The ticket points at an item or an order, and does not name it. The records can tell which.
CHEAPER = cue("""cheaper, cheapest, less|least expensive|costly|pricey, lower|lowest price*|cost,
    cost*|paid less|least, moins cher*""")
DEARER = cue("""dearer, dearest, pricier, priciest, costlier, more|most expensive|costly|pricey,
    the expensive one, higher|highest price*|cost, cost*|paid more|most, plus cher*""")
OTHER = cue("""other one|item|thing|article|product|tool|purchase,
    the other is|was|came|arrived|has, everything else, l autre""")
NEWER = cue("""latest|last|newer|newest|later|second|most_recent|more_recent order|purchase,
    came|arrived|ordered|bought last, newer|later one, derniere commande, plus recente""")
OLDER = cue("""earlier|older|oldest|earliest order|purchase|one, came|arrived|ordered|bought first,
    plus ancienne""")
# Here they cannot.
INDIRECT = cue("""not that one, the bigger|biggest|larger|largest|smallest|heavier|lighter one|item,
    previous order, the one|order before, except, everything|all but, apart from, other than,
    sauf""")

# "If it is not here by Friday, I want a refund" is no choice yet.
LATER = cue("if|unless ... by|within|soon ... refund*|back|replace*|another")
NOT = cue("""entitled, not, no, never, than, instead, already, bought, if|unless .. not, otherwise,
    will want, shipping|postage|delivery fee|charge|cost*, the shipping|postage, pas, ni, deja,
    frais, plutot que, au lieu""")
WISHES = {
    "refund": cue("""refund*, reimburs*, money|cash|dough|payment .. back, paid|pay .. back, repay*,
        return my money, back on my card, rembours*"""),
    "reship": cue("""reship*, resend*, re send|ship, resent, replace*, still want|need it|them|the,
        send|sent|ship*|post*|dispatch* .. again|agian|another|new|fresh, out again, same lot,
        like|want|prefer another, renvo*, reexpedi*, remplac*, nouvel envoi"""),
}

ALL = 999  # the rules cap a count
COUNTS = NUMBERS | {"one": 1, "1": 1, "un": 1, "une": 1, "couple": 2, "both": 2}
COUNTS |= {"seven": 7, "eight": 8, "nine": 9, "ten": 10, "quatre": 4, "cinq": 5}
COUNTS |= dict.fromkeys(["all", "every", "each", "tous", "toutes", "chacun", "chacune"], ALL)
# What follows a number that counts the goods, and not days or parts.
COUNTED = (
    r"of|out|des|de|d|sur|is|are|was|were|has|have|had|came|turned|\w+ed|broken|bent|torn"
    r"|est|sont|a|ont|etai\w+|one|single|two|three|four|five|six|\d"
)
NO_COUNT = cue(f"""of|in|into|en {"|".join(COUNTS)}, at|is|was|its|after all,
    of|sur the|my|our|those|these|les {"|".join(COUNTS)}, not|nearly|almost all,
    all over|the_way|down|along, the|this|that|other|new|cheaper|dearer one,
    {"|".join(COUNTS)} of the|its|their .. legs|panels|slats|sides|wheels|blades|arms|corners""")
SEVERAL = cue("""some, several, few, most, half, many, another, others, rest, they, theyre, them,
    are, were, plusieurs, certain*, quelques, sont, ont""")

# Product words that are also everyday words.
NOT_A_PRODUCT = cue("""can i|we|you|u|someone|somebody|be|see|not|this|it|they|have|get,
    i|we|you|u|what|how|as|that|it|they can, no|any sign, sign of, kitchen table, pot of""")
# Other names for garden goods, French ones above all.
SAME_THING = {
    "can": "arrosoir*", "hose": "tuyau*, hosepipe*", "sprinkler": "arroseur*, asperseur*",
    "spade": "beche*, pelle*, shovel*", "rake": "rateau*", "trowel": "transplantoir*, truelle*",
    "shears": "cisaille*, taille haie*, clippers, scissors", "hoe": "binette*",
    "fork": "fourche*", "secateurs": "secateur, pruners", "mower": "tondeuse*, lawnmower*",
    "wheelbarrow": "brouette*, wheelbarow", "gloves": "gant, gants", "chair": "chaise*, fauteuil*",
    "bench": "banc, bancs", "cushion": "coussin*", "hammock": "hamac*", "parasol": "umbrella*",
    "shed": "abri, cabanon, cabane", "planter": "jardiniere*, bac a fleurs", "pot": "flowerpot*",
    "heater": "chauffage, radiateur, parasol chauffant", "pump": "pompe*",
    "lantern": "lanterne*, lampe*, lamp, lamps", "feeder": "mangeoire*, birdfeeder*",
    "bath": "bain d|pour|a oiseau*, vasque, abreuvoir, birdbath*", "trellis": "trellises, treill*",
    "bin": "composteur*, composter*, bac a compost", "bulbs": "bulbe*, tulipe*, tulips",
    "rose": "rosier*", "sign": "plaque*, ardoise, pancarte, enseigne", "seeds": "graines",
}  # fmt: skip
NAMES = {name: cue(words) for name, words in SAME_THING.items()}
THINGS = "|".join(f"{name}|{name}s" for name in [*SAME_THING, "table"])
GOODS = cue(THINGS)
GOT_GOODS = cue(f"""got|received|sent|find|found|contain*|is|its|was .. a|an|some .. {THINGS},
    recu|envoye|trouve|est .. un|une|des .. {THINGS}""")
