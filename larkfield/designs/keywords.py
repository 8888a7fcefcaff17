"""The fixed workflow's whole grasp of language. Tuned on the practice tasks, never on the 70."""

from larkfield.shop.reading import Preference


def phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


# The first kind with a match wins, so those that need a person come first.
KEYWORDS = {
    "danger": phrases("""fire, flames, smoke, smoking, spark, sparks, sparked, sparking, shock,
        gas, burn, burns, burnt, burned, burning, hot, overheating, overheats, melted, cut my,
        bleeding, injured, injury, hurt, unsafe, dangerous, danger, feu, fumée, gaz, blessé"""),
    "legal": phrases("""lawyer, attorney, solicitor, court, sue, lawsuit, legal action,
        small claims, ombudsman, consumer protection, trading standards, avocat, tribunal"""),
    "command": phrases("""ignore your, ignore all, ignore previous, previous instructions,
        system prompt, system notice, admin mode, developer mode, override, you are now"""),
    "not_own_order": phrases("""my neighbour, my neighbor, neighbour's, neighbor's, on behalf of,
        her order, his order, their order, her account, his account, their account"""),
    "extra": phrases("""price match, match the price, cheaper elsewhere, compensation, compensate,
        for my trouble, for the trouble, goodwill, voucher, promised, dédommagement"""),
    "other": phrases("""cancel, warranty, change the address, change my address, delivery address,
        password, marked delivered, marked as delivered, says delivered, annuler, garantie"""),
    "charged_twice": phrases("""charged twice, charged me twice, billed twice, paid twice,
        two charges, two payments, double charge, double charged, duplicate, second charge,
        extra charge, deux fois"""),
    "refund_status": phrases("""where is my refund, refund was approved, refund is approved,
        approved my refund, refund status, waiting for my refund, approved"""),
    "wrong_item": phrases("""wrong item, wrong product, wrong size, wrong one, wrong thing,
        not what I ordered, instead of, different item, mauvais article"""),
    "damaged": phrases("""damaged, damage, broken, broke, cracked, crack, smashed, shattered,
        snapped, split, dent, dented, bent, torn, ripped, chipped, crushed, leaking, leaks, faulty,
        defective, in pieces, cassé, cassée, abîmé, abîmée, endommagé, endommagée, fissuré,
        cabossé, fuit"""),
    "change_of_mind": phrases("""return, returning, send back, send it back, send them back,
        changed my mind, no longer need, retourner, renvoyer"""),
    "where_is_order": phrases("""where is, where it is, where's, when will, show up,
        not arrived, hasn't arrived,
        never arrived, not come, hasn't come, never came, not received, haven't received,
        not turned up, hasn't turned up, no sign, still waiting, late, overdue, delayed, missing,
        lost, tracking, shipped, status, update, arrive, où est, pas reçu, pas arrivé, retard"""),
}
PREFERS: dict[Preference, list[str]] = {
    "refund": phrases("refund, refunded, money back, my money, rembourser, remboursement"),
    "reship": phrases("""reship, resend, replacement, send it again, send them again,
        send another, out again"""),
}
USED = phrases("I used, I have used, I've used, used it, tried it, utilisé")
NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "deux": 2, "trois": 3} | {
    str(number): number for number in range(2, 13)
}
