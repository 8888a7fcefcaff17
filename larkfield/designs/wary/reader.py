"""From a ticket to a reading.

A small model picks badly from a list of kinds, but it can put a ticket into plainer words. So
alarms go first, then keywords, of which the records strike out what cannot be. The model is asked
only after that. Whatever is still a guess is "unsure", and goes to a person.
"""

import re
from collections.abc import Callable

from larkfield.designs.fixed import by_order, without_quotes
from larkfield.designs.lookup import ABOUT_AN_ITEM, read
from larkfield.designs.prompt import opening
from larkfield.designs.wary import cues
from larkfield.designs.wary.alarms import alarm_in
from larkfield.designs.wary.items import UNSURE, Found, about_items, request
from larkfield.designs.wary.patterns import plain
from larkfield.designs.wary.referents import clauses, orders_meant, swapped, without
from larkfield.models.chat import user
from larkfield.runtime.episode import Episode
from larkfield.runtime.language import language_of
from larkfield.runtime.ticket import Ticket
from larkfield.shop.reading import Request, Skim
from larkfield.shop.records import Order, order_ids
from larkfield.shop.rules import extra_charges

MOST = 6  # requests in a reading
LONGEST = 3000  # characters. In more, some keyword is sure to turn up by chance.
Restate = Callable[[str, Episode], str]


def restate(text: str, episode: Episode) -> str:
    messages = [*opening("restate", episode)[:-1], user(text)]
    return episode.ask(messages, max_tokens=30).content or ""


def read_warily(ticket: Ticket, episode: Episode, restate: Restate = restate) -> Skim:
    text = without_quotes(ticket.text).strip()
    words, language, parts = plain(text), language_of(text), by_order(text)
    requests = [request(alarm)] if (alarm := alarm_in(words)) else []
    if not requests and language != "other" and 0 < len(text) <= LONGEST and len(parts) <= MOST:
        requests = [request for part in parts for request in read_part(part, episode, restate)]
    if not 0 < len(requests) <= MOST:
        requests = [UNSURE]
    reading = Skim(language=language, requests=requests, indirect=bool(cues.INDIRECT.search(words)))
    episode.note(reading, "request", "record")
    return reading


def read_part(text: str, episode: Episode, restate: Restate) -> list[Request]:
    """The part of a ticket that is about one order."""
    words, ids = plain(text), order_ids(text)
    records = [read(episode, "get_order", order_id=order_id) for order_id in ids[:MOST]]
    orders = [o for o in records if isinstance(o, Order)] if ids else orders_meant(words, episode)
    found = possible(kinds_in(words), words, orders)
    found = found or guessed(words, plain(restate(text, episode)), orders, episode)
    if not found or "unsure" in found or in_doubt(found, words) or min(len(ids), len(found)) > 1:
        return [UNSURE]
    requests = []
    for kind in found:
        fitting = [order for order in orders if fits(kind, order)]
        if kind in ABOUT_AN_ITEM and len(fitting) == 1:
            requests += about_items(kind, found, words, fitting[0], episode.ticket.has_photo)
        elif kind in ABOUT_AN_ITEM and fitting and ids:
            requests.append(UNSURE)
        elif ids or len(fitting) == 1:
            meant = ids or [fitting[0].order_id]
            requests += [request(kind, order_id=one, prefers=wish_in(words)) for one in meant]
        else:
            requests.append(request(kind, prefers=wish_in(words)))  # the lookup asks which order
    return requests


def kinds_in(words: str) -> Found:
    found: Found = {}
    for clause in clauses(cues.NO_TROUBLE.sub("", words)):
        for kind, cue in cues.KINDS.items():
            before = (clause[: match.start()] for match in cue.finditer(clause))
            # "It is not broken" reports no damage. But "no idea where it is" does ask.
            if any(kind == "where_is_order" or not cues.DENIED.search(b) for b in before):
                found.setdefault(kind, []).append(clause)
                break
    return found


def possible(found: Found, words: str, orders: list[Order]) -> Found:
    """Leave out what is only said in passing. Any other clash with the records needs a person."""
    if "refund_status" in found or (len(found) > 1 and not cues.WHERE.search(words)):
        found.pop("where_is_order", None)  # it is the money that has not come, or a mere remark
    struck = {kind for kind in found if orders and not any(fits(kind, o) for o in orders)}
    if struck == {"damaged"} and "where_is_order" in found:
        del found["damaged"]  # nothing has come, so something else is broken
    elif struck:
        return {"unsure": []}  # such as a box marked delivered that never came
    return found


def fits(kind: str, order: Order) -> bool:
    """Could this have happened to that order?"""
    if kind in ABOUT_AN_ITEM:
        return bool(order.delivered)
    return bool({"where_is_order": order.awaited, "refund_status": order.refunds}.get(kind, True))


def guessed(words: str, restated: str, orders: list[Order], episode: Episode) -> Found:
    """No keyword tells. Then a hint in the ticket must agree with the model or with the records."""
    if alarm_in(restated):
        return {}
    if len(orders) == 1 and orders[0].delivered and swapped(words, orders[0]):
        return {} if cues.KINDS["damaged"].search(restated) else {"wrong_item": []}
    for kind, cue in cues.RESTATED.items():
        could_be = not orders or any(fits(kind, order) for order in orders)
        if could_be and cue.search(restated) and cues.HINTS[kind].search(words):
            return {kind: []}
    return likeliest(words, orders[0], episode) if len(orders) == 1 else {}


def likeliest(words: str, order: Order, episode: Episode) -> Found:
    """The order's records may show one thing to write about."""
    waiting = cues.WAITING.search(words) and not episode.ticket.has_photo
    if cues.MONEY.search(words):
        payments = read(episode, "get_payments", order_id=order.order_id)
        if isinstance(payments, list) and extra_charges(payments):
            return {"charged_twice": []}
        if waiting and order.refunds:
            return {"refund_status": []}
    overdue = any(box.business_days_late for box in order.boxes)
    return {"where_is_order": []} if waiting and overdue else {}


def in_doubt(found: Found, words: str) -> bool:
    """Signs that the ticket asks for something more, or something else, than its keywords say."""
    if any(map(asks_for_more, re.split(r"[.?] ", words))):
        return True
    if "refund_status" not in found and cues.SENT_BACK.search(cues.ONLY_ASKING.sub("", words)):
        return True  # the progress of a return
    if "damaged" in found and ("wrong_item" in found or cues.WORN_OUT.search(words)):
        return True  # W5 is for goods that came damaged
    return "change_of_mind" in found and bool(cues.UNDECIDED.search(words))


def asks_for_more(sentence: str) -> bool:
    """A request of no known kind. After an "also", even "could you check" opens a new matter."""
    if not cues.ASKING.search(sentence) or kinds_in(sentence):
        return False
    usual = cues.USUAL.search(sentence) and not cues.ALSO.search(sentence)
    return not (usual or wish_in(sentence))


def wish_in(words: str) -> str | None:
    wanted = without(cues.LATER.sub("", words), cues.NOT)
    wishes = [wish for wish, cue in cues.WISHES.items() if cue.search(wanted)]
    return wishes[0] if len(wishes) == 1 else None
