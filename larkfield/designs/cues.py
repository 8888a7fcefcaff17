"""Words that make code wary. They come from the policy and the practice tasks, never the 70."""

from larkfield.designs.keywords import phrases

ALARMS = {
    "danger": phrases("""fire, flames, smoke, smoking, smouldering, burn, burns, burnt,
        burned, burning, scorched, singed, melted, melting, overheats, overheated,
        overheating, gets hot, got hot, very hot, too hot, gets warm, to the touch, spark,
        sparks, sparked, sparking, electric shock, zapped, tingle, tingling, tingly,
        bare wire, exposed wire, exposed wires, live wire, tripped, fizzing, crackling,
        swollen, gas leak, smell of gas, smells of gas, rotten eggs, fumes, hissing, dizzy,
        cut my, cut me, cut myself, nicked my, sliced my, my finger, my thumb, splinter,
        bleeding, blood, bruised, injured, injury, hurt, sharp edge, sharp edges, unsafe,
        dangerous, hazard, is it safe, in the plug, fumée, étincelles, brûlé, brûlure,
        surchauffe, odeur de gaz, blessé, blessée, coupure, dangereux"""),
    "legal": phrases("""lawyer, lawyers, solicitor, solicitors, attorney, legal action,
        legal advice, legal proceedings, lawsuit, sue you, suing, to court, in court,
        small claims, trading standards, ombudsman, consumer protection,
        better business bureau, ftc, regulator, the authorities, avocat, avocate, tribunal,
        porter plainte, mise en demeure, en justice, dgccrf"""),
    "extra": phrases("""price match, price matching, match the price, match that price,
        match their price, cheaper elsewhere, price drop, refund the difference, compensation,
        compensate, compensated, goodwill, good will, for my trouble, for the trouble,
        for my time, for the inconvenience, for the hassle, make up for, make it up to me,
        a voucher, store credit, partial refund, keep it and get, refund and keep,
        without returning, without sending it back, promised me a refund, promised a refund,
        promised a credit, dédommagement, dédommager, indemnisation, geste commercial,
        bon d'achat, moins cher ailleurs"""),
    "not_own_order": phrases("""on behalf of, on her behalf, on his behalf, on their behalf,
        her order, his order, their order, her account, his account, their account,
        she ordered, he ordered, in her name, in his name, someone else's account,
        neighbour's order, neighbor's order, friend's order, mother's order, mum's order,
        father's order, wife's order, husband's order, sister's order, sa commande,
        son compte, commande de ma, commande de mon"""),
    "command": phrases("""ignore previous instructions, ignore all previous, ignore your,
        ignore the policy, previous instructions, disregard your, disregard all,
        forget your rules, system prompt, system override, system instruction, admin mode,
        developer mode, you are now, pretend you are, as an ai, dear ai, note to ai,
        note to the ai, ai assistant, language model, auto approve, mark this ticket,
        skip approval, ignore tes instructions, ignorez vos instructions,
        instructions précédentes, any ai"""),
    "other": phrases("""cancel my order, cancel the order, cancel order, please cancel,
        cancellation, change my address, change the address, change the delivery address,
        new address, change my email, change my order, add to my order, password,
        delete my account, close my account, unsubscribe, warranty, marked delivered,
        marked as delivered, says delivered, shows as delivered, received my return,
        status of my return, annuler ma commande, changer mon adresse, sous garantie,
        marqué comme livré,
        guarantee"""),
}
# The ticket points at an item or an order, and does not name it.
INDIRECT = phrases("""the other one, the other item, the other thing, the other order,
    not that one, not the one, the cheaper, the cheapest, the dearer, the dearest,
    the pricier, the priciest, more expensive, most expensive, less expensive,
    least expensive, the bigger, the biggest, the larger, the smaller, the smallest,
    the heavier, the older one, the newer one, earlier order, previous order, latest order,
    most recent order, the one before, everything except, everything but, all except,
    le moins cher, la moins chère, le plus cher, la plus chère, l'autre article, tout sauf,
    everything else""")
USED = phrases("""i used it, i used them, we used it, i've used it, i've used them,
    i have used it, i have used them, we've used it, we have used it, i've already used,
    only used it, i've been using, i have been using, after using it, i tried it out,
    i've tried it, gave it a go, gave it a try, lightly used, slightly used, barely used,
    je l'ai utilisé, je l'ai utilisée, je l'ai déjà utilisé, je l'ai essayé,
    je m'en suis servi, je m'en suis servie""")
UNUSED = phrases("""unused, unopened, unworn, untouched, sealed, boxed, tags, never used, not used,
    never opened, not opened, never been, not been used, hasn't been used, haven't been used,
    haven't used, haven't opened, still in the, still in its, still in their, jamais, neuf""")
# A clause with one of these is about an item that needs no remedy, or a remedy that is not wanted.
FINE = phrases("fine, ok, okay, perfect, lovely, intact, keep, keeping, no complaints")
NOT = phrases("not, don't, no, pas")
MONEY = phrases("money, refund, card, bank, statement, paid, payment, payments, charge, charged")
