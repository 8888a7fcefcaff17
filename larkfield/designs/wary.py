"""How guarded reads a ticket when its model is small.

Such a model picks badly from a list of kinds, but it can put a ticket into plainer words. So
keywords go first, the records strike out what cannot be, and the model is asked only after that.
"""

import re
from collections.abc import Callable

from larkfield.designs import cues
from larkfield.designs.fixed import by_order, requests_in, requests_of, says, without_quotes
from larkfield.designs.keywords import KEYWORDS, NUMBERS
from larkfield.designs.lookup import ABOUT_AN_ITEM, read
from larkfield.designs.prompt import opening
from larkfield.models.chat import user
from larkfield.runtime.episode import Episode
from larkfield.runtime.language import language_of
from larkfield.runtime.ticket import Ticket
from larkfield.shop.reading import Request, Skim
from larkfield.shop.records import Order, order_ids
from larkfield.shop.rules import RULES, extra_charges

MOST = 6  # requests in a reading
ALARMS = {kind: KEYWORDS[kind] + words for kind, words in cues.ALARMS.items()}
COUNTS = NUMBERS | {"one": 1, "both": 2, "all": 999, "every": 999}  # the rules cap a count
Restate = Callable[[str, Episode], str]


def restate(text: str, episode: Episode) -> str:
    messages = [*opening("restate", episode)[:-1], user(text)]
    return episode.ask(messages, max_tokens=30).content or ""


def read_warily(ticket: Ticket, episode: Episode, restate: Restate = restate) -> Skim:
    text = without_quotes(ticket.text).strip()
    language, parts, requests = language_of(text), by_order(text), requests_in(text, ALARMS)[:1]
    if text and not requests and language != "other" and len(parts) <= MOST:
        requests = [request for part in parts for request in read_part(part, episode, restate)]
    if not 0 < len(requests) <= MOST:
        requests = [Request(kind="unsure")]
    reading = Skim(language=language, requests=requests, indirect=says(text, cues.INDIRECT))
    episode.note(reading, "request", "record")
    return reading


def read_part(text: str, episode: Episode, restate: Restate) -> list[Request]:
    """The part of a ticket that is about one order."""
    kind, used = kind_of(text, episode, restate), says(text, cues.USED)
    if kind == "change_of_mind" and used == says(text, cues.UNUSED):
        kind = "unsure"  # there are too many ways to say "I have used it" for keywords to find
    details = {
        "item": without(cues.FINE, text),
        "quantity": units_in(text, kind),
        "used": used,
        "prefers": requests_of(kind, without(cues.NOT, text))[0].prefers,
    }
    return [request.model_copy(update=details) for request in requests_of(kind, text)]


def kind_of(text: str, episode: Episode, restate: Restate) -> str:
    order = read(episode, "get_order", order_id=ids[0]) if (ids := order_ids(text)) else None
    possible = [kind for kind in KEYWORDS if kind in RULES and fits(kind, order)]

    def named_in(words: str) -> str | None:
        return next((kind for kind in possible if says(words, KEYWORDS[kind])), None)

    photo = episode.ticket.has_photo
    if kind := named_in(text):
        return kind
    if kind := named_in(restate(text, episode)):
        # The model says "wants to return it" of broken things too. Those come with a photo.
        return "damaged" if kind == "change_of_mind" and photo else kind
    return likeliest(text, order, episode) if isinstance(order, Order) else "unsure"


def likeliest(text: str, order: Order, episode: Episode) -> str:
    """No word tells. But the order's records may show one thing to write about."""
    if order.boxes and order.awaited and not episode.ticket.has_photo:
        return "where_is_order"
    if not says(text, cues.MONEY):
        return "unsure"
    payments = read(episode, "get_payments", order_id=order.order_id)
    if isinstance(payments, list) and extra_charges(payments):
        return "charged_twice"
    return "refund_status" if order.refunds else "unsure"


def fits(kind: str, order: object) -> bool:
    """Could this have happened to that order? With no order to look at, anything could."""
    if not isinstance(order, Order):
        return True
    if kind in ABOUT_AN_ITEM:
        return bool(order.delivered)
    return bool({"where_is_order": order.awaited, "refund_status": order.refunds}.get(kind, True))


def clauses(text: str) -> list[str]:
    return re.split(r"[.!?;,\n]| but | and ", text.lower())


def without(words: list[str], text: str) -> str:
    return ", ".join(clause for clause in clauses(text) if not says(clause, words))


def units_in(text: str, kind: str) -> int | None:
    """A count such as "two of the five", or else one in the clause that names the trouble."""
    if kind not in ("damaged", "wrong_item"):
        return None
    text = without(cues.FINE, text)
    if found := re.search(rf"\b({'|'.join(NUMBERS)}) (out of|of|des|sur)\b", text):
        return COUNTS[found[1]]
    for clause in clauses(text):
        found = re.search(rf"(?<!at )\b({'|'.join(COUNTS)})\b", clause)
        if found and (found[1] == "both" or says(clause, KEYWORDS[kind])):
            return COUNTS[found[1]]
    return None
