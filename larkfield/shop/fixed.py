"""The fixed workflow: keywords read the ticket, code decides, and a model only writes the reply."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket, language_of
from larkfield.shop.reading import Preference, Reading, Request
from larkfield.shop.records import order_ids
from larkfield.shop.routes import follow
from larkfield.shop.rules import RULES, Rule

Keywords = Mapping[str, Sequence[str]]


def phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


# Its whole grasp of language, tuned on the practice tasks and never on the 70.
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
SO_MANY_OF = re.compile(rf"\b({'|'.join(NUMBERS)}) (of|des|sur)\b")
WORD = re.compile(r"\w+")


def fixed(
    ticket: Ticket,
    episode: Episode,
    keywords: Keywords = KEYWORDS,
    rules: Mapping[str, Rule] = RULES,
) -> Proposal:
    reading = read_by_keywords(ticket.text, keywords)
    episode.note(reading, "request", "record")
    return follow(reading, ticket, episode, rules)


def read_by_keywords(text: str, keywords: Keywords = KEYWORDS) -> Reading:
    text = without_quotes(text)
    requests = [request for part in parts_of(text) for request in requests_in(part, keywords)]
    if not 1 <= len(requests) <= 6:
        requests = [Request(kind="unsure")]
    return Reading(language=language_of(text), requests=requests)


def without_quotes(text: str) -> str:
    return re.sub(r"(?m)^ *>.*$", "", text)  # quoted earlier mail


def parts_of(text: str) -> list[str]:
    """Cut a ticket at each sentence that brings up a further order."""
    parts: list[list[str]] = [[]]
    so_far: set[str] = set()
    for sentence in re.split(r"(?<=[.!?\n])\s", text):
        named = set(order_ids(sentence))
        if so_far and named - so_far:
            parts.append([])
            so_far = set()
        parts[-1].append(sentence)
        so_far |= named
    return [" ".join(part).strip() for part in parts]


def requests_in(text: str, keywords: Keywords) -> list[Request]:
    """The first kind whose keywords appear, for each order that the text names."""
    kind = next((kind for kind, phrases in keywords.items() if says(text, phrases)), None)
    return requests_of(kind, text) if kind else []


def requests_of(kind: str, text: str) -> list[Request]:
    wishes = [wish for wish, phrases in PREFERS.items() if says(text, phrases)]
    count = SO_MANY_OF.search(text.lower())
    request = Request(
        kind="unsure",
        item=text,  # the order's own product names are looked for in it later
        quantity=NUMBERS[count[1]] if count else None,
        used=says(text, USED),
        prefers=wishes[0] if len(wishes) == 1 else None,
    )
    # A copy is not validated, so a learner's keywords may bring a kind of their own.
    ids: Sequence[str | None] = order_ids(text) or [None]
    return [request.model_copy(update={"kind": kind, "order_id": order_id}) for order_id in ids]


def says(text: str, phrases: Sequence[str]) -> bool:
    """Whole words only, so that "sue" is not found in "issue"."""
    return any(map(as_words(text).__contains__, spelled(tuple(phrases))))


@lru_cache(maxsize=256)
def spelled(phrases: tuple[str, ...]) -> list[str]:
    return [*map(as_words, phrases)]


@lru_cache(maxsize=256)
def as_words(text: str) -> str:
    text = text.lower().replace("'", "").replace("\u2019", "")
    return f" {' '.join(WORD.findall(text))} "
