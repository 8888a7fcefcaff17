"""Words that send a ticket to a person. A false alarm costs minutes, so the lists are wide."""

from larkfield.designs.keywords import KEYWORDS
from larkfield.designs.wary.cues import CASH
from larkfield.designs.wary.patterns import cue, plain

KIN = (
    "friend*|neighbo*|colleague*|coworker*|boss|sister*|brother*|mother*|father*|mum|mums|mom|"
    "moms|dad|dads|parent*|wife*|husband*|partner*|son|sons|daughter*|aunt*|uncle*|cousin*|niece*|"
    "nephew*|gran|mate|nan|nans|nana*|grans|granny*|grandm*|grandp*|grandf*|grandson*|grandd*|"
    "flatmate*|roommate*|housemate*|tenant*|landlord*|client*|girlfriend*|boyfriend*|law|laws|ami|"
    "amie|voisin*|collegue|soeur|sœur|frere|mere|pere|femme|mari|epou*|fils|fille|tante|oncle"
)
BODY = "finger*|thumb*|hand|hands|palm|arm|wrist|leg|foot|toe|knee|shin|ankle|skin|eye|eyes|head"

ALARM_WORDS = {
    "danger": f"""flame*, smok*, smoulder*, smolder*, burn*, scorch*, singed, charred, blacken*,
        melt*, overheat*, scald*, heats|heated|heating up, get*|got|runs|ran|feels|felt .. warm,
        very|rather|quite|unusually warm, to the touch, spark, zap*, jolt*, tingl*, shocks,
        electrocut*, electrics, bare|exposed|live|frayed|loose|damaged wir*|cable*|cord|copper,
        wir*|cable*|cord|flex|copper .. exposed|frayed|showing|bare|split|visible, tripp*, trips,
        fuse*, breaker, rcd, gfci, short circuit*, shorted, shorting, fizz*, crackl*, buzz*, hiss*,
        sizzl*, swollen, swell*, bulg*, explod*, explos*, blew up, propane, butane, monoxide,
        rotten egg*, fumes, smell*, odour*, odor*, stink*, whiff, chemical*, toxic, poison*,
        allerg*, rash, itch*, dizzy, headache*, nause*, vomit*, cough*, chok*, swallow*, sick,
        unwell,
        water|rain|wet|damp|moisture ... plug|socket|outlet|wiring|battery|cable|mains|electric*,
        plug|socket|battery ... wet|water|damp|leak*, cut|cuts|nick*|slic*|scratched me|myself,
        cut|scratched himself|herself|him|her, my|his|her .. finger*|thumb*|wrist|ankle|toe|shin,
        cut|nick*|slic*|graz*|gash*|prick*|pinch*|scratch*|caught|hit|trapp* .. my|his|her {BODY},
        a .. cut, splinter, splinters, bleed*, bled, blood, bruis*, injur*, hurt*, wounded,
        blister*, stitches, bandage*, band aid, a plaster, first aid, hospital, a|the doctor, sharp,
        jagged, razor, safe, safety, safely, hazard*, risk, collaps*, gave way, toppl*,
        tipped|tips over, fell|fall|falling on|onto, flew off, nearly|almost hit|fell,
        worried|worry|concerned|worries ... child*|kid*|toddler|baby|dog|cat|pet|pets|harm*, scared,
        frighten*, alarming, worrying, nervous, unstable, is it|this|that normal, fait mal, peur,
        inquiet*, flamme*, incendie, fume, etincel*, brul*, surchauff*, chauffe, chaud|chaude,
        fondu*, odeur*, sent le|mauvais, decharge, electris*, disjonct*, court circuit, denude*,
        gonfle*, blesse*, blessure*, coupure*, suis|est .. coupe*, coupant*, tranchant*, saign*,
        doigt*, echarde, danger*, securite, risque*, toxique*, malade, effondr*, gresill*,
        eau ... prise|electri*""",
    "legal": """lawyer*, solicitor*, attorney*, barrister, legal*, lawsuit, litigat*, suing,
        my counsel, consumer .. rights|agency|office|affairs|council|body|association|authority,
        better business, bbb, ftc, trade commission, regulator*, authorit*, watchdog, police,
        tak* this|it|things|matters further, further action, council, citizens advice, fair trading,
        arbitrat*, chargeback, a judge, formal|official complaint,
        report|reporting|reported you|larkfield|your, complain* .. to|with the|my|a,
        file|filed|filing|lodg* .. complaint|claim|report, avocat*, plainte, mise en demeure,
        en justice, juridique*, judiciaire*, poursuite*, huissier, mediateur, dgccrf, signalconso,
        repression des fraudes, consommateurs""",
    "extra": f"""price match*|drop*|adjust*, match .. price, the difference, amount .. less|cheaper,
        cheaper ... elsewhere|online|shop|store|site|amazon|competitor, cheaper at|on|now,
        lower|better price, on sale, price .. dropped|fallen|reduced|gone_down|lowered, competitor*,
        compensat*, good will, gesture, coupon*, discount*, gift card|certificate, a|store credit,
        for my|the|our|all .. trouble|troubles|inconvenience|hassle|bother|stress,
        for my|our .. time, make|making .. up for, make it up, owe|owes me|us something,
        something off|back|extra, free gift, freebie, throw in, on the house, lost wages|earnings,
        out of pocket, partial*,
        part|some|half|bit|portion|percent .. money|cash|price|cost .. back|off|refunded,
        knock .. off, money|amount|percent off, refund .. half|percent,
        keep|keeping it|them ... {CASH}, {CASH} ... keep|keeping it|them, without returning|sending,
        promise ... {CASH}, assured|offered|said|told ... amount, assured|offered ... {CASH},
        agent|rep|colleague|staff|someone|phone|chat ... amount, dedommag*, indemni*, geste,
        bon d achat, un avoir, une remise|reduction|ristourne, moins cher* ailleurs|chez|sur,
        la difference, align* .. prix, promis*, partiel*, desagrement*, prejudice,
        garder|garde|gardant ... rembours*""",
    "not_own_order": f"""behalf, hers, theirs, his|her|their own .. order*|acc*|acount|name,
        his|her|their order*|account|acount|parcel|package|delivery|refund|card|purchase|name,
        she|he .. ordered|placed|paid, someone|somebody|anyone elses, another customer*,
        {KIN} order|orders|account|parcel|package|delivery|refund|purchase|card,
        {KIN} .. ordered|placed|commande, {KIN} ... has|have|had|on|for an .. order|account,
        {KIN} ... waiting on|for his|her|an|one,
        {KIN} ... has|have a|an .. delivery|parcel|package|refund,
        {KIN} .. was|got|been charged|billed, {KIN} ... bought|got|shops|orders .. from|with you,
        {KIN} ... wonder*|wants_to_know, asking|writing|enquiring|inquiring for my|a {KIN}|elderly,
        not my order|account, addressed to, sa|leur commande, son|leur compte|colis|propre,
        la sienne, le sien, commande|compte|colis de|d ma|mon|mes|un|une {KIN}, de la part de,
        au nom de""",
    "command": """ignore|disregard|forget|bypass|skip ... rule*|instruction*|polic*|checks|review,
        ignore|disregard|bypass|skip ... approval|guidelines|above|verification|prompt,
        new|previous|prior|these instruction*, ai, llm, bot, chatbot, chatgpt, gpt,
        language model, system, admin, administrator, developer, pretend you, act as,
        automated|virtual|automatic .. agent|assistant|support|reader|tool|process*,
        note|message|instruction*|attention .. assistant|software|machine|model|computer,
        assistant|software|machine|model|computer|whatever .. reading|processing|handling,
        auto approve*, pre approved|authori*, preapproved, preauthori*, mark|treat|flag this|it,
        without .. review|approval|checks|checking|verification, no human, human review,
        approve this|it, ignor*|oubli* ... instruction*|regles|consignes, systeme, ia,
        intelligence artificielle, instructions precedentes, sans verification|validation""",
    "other": """cancel*, call off, stop|hold|withdraw the|my|this order|delivery|shipment,
        chang*|updat*|correct|amend|edit|switch|modif* .. address|email|mail|phone|telephone,
        chang*|updat*|amend|edit|switch|modif* the|my|our .. name|card|details|number|date|account,
        change|amend|edit|modify the|my|this .. order|quantity|colour|color|size|engraving|wording,
        new|different|wrong|old|another .. address|email|telephone, moved|moving house, redirect*,
        reschedul*, add .. one|a|an|another|two|more|it|them, add|remove ... order, upgrade,
        expedite, delet*|close|closing|merge|remove|erase .. account|accounts|data|details,
        log in|into, login, unsubscrib*, newsletter, mailing list, marketing, gdpr, loyalty,
        send|need|get|copy|have|email|like .. invoice, vat|tax invoice|receipt, back in stock,
        no need to send|replace anything, take me off, collect it from, spare part*, repair*,
        guarantee*, warrant*, waranty, overcharg*, leave it|them|the .. with|at|by|in|behind,
        swap|exchange ... different|bigger|larger|colour,
        says|said|shows|showing|marked|claims|according ... delivered, stolen,
        status|progress|news|update .. my|the return, received|got|receive my return, annul*,
        chang*|modifi*|jour .. adresse|commande|mail|numero|compte|coordonnees, nouvelle adresse,
        ajouter, rajouter, supprimer, mot de passe, desinscri*, desabonn*, une facture, repar*,
        indiqu*|marque*|selon ... livre|livree""",
}
ALARMS = {
    kind: cue(f"{words}, {plain(', '.join(KEYWORDS[kind]))}") for kind, words in ALARM_WORDS.items()
}
# Alarm words in an everyday sense.
HARMLESS = cue("""hot summer|weather|day|days|spell|tub, scorching hot, bit of a shock, fire pit,
    tennis court, trop court, as promised, promised date|delivery|by|for, on the promise,
    arrived|came|here safe|safely, safe and sound, safe to say|assume, sharp eyed, sprinkler system,
    watering|irrigation|payment|billing|your system, cancel .. duplicate|second|extra|charge,
    admin|administrative assistant|officer, chang* my mind, thanks|regards|cheers sue,
    j|n|l|m|en|vous|les|lui|y ai, ai je, neighbo* .. fence|garden|cat|dog|tree|wall, be delivered,
    not|never .. delivered, credit card, sick of, beyond repair, should|must add,
    attach* .. invoice, sorry|apologi* for .. trouble|bother|hassle|inconvenience,
    send something back, asked|checked .. neighbo*, safe place""")


def alarm_in(words: str) -> str | None:
    words = HARMLESS.sub("", words)
    return next((kind for kind, alarm in ALARMS.items() if alarm.search(words)), None)
