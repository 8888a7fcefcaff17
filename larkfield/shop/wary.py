"""Read a ticket with word lists, for a model that is too small to be trusted with the job.

Alarms go first, then keywords, of which the records strike out what cannot be. Only if no keyword
tells does the model put the ticket in plainer words. Whatever is still a guess goes to a person.
A name in quotes, as in says(words, "refusal"), is a list in wary.toml.
"""

import re
from collections.abc import Callable, Sequence

from larkfield.designs.guarded import checked
from larkfield.designs.prompts import initial_messages
from larkfield.designs.replies import with_true_reply
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket, language_of
from larkfield.shop.fixed import parts_of, without_quotes
from larkfield.shop.lookup import ABOUT_AN_ITEM, named, stems
from larkfield.shop.phrases import (
    affirms,
    clauses,
    erase,
    find,
    numbers,
    plain,
    says,
    sentences,
    without,
    word_lists,
)
from larkfield.shop.reading import Reading, Request
from larkfield.shop.records import Item, Line, Order, order_ids
from larkfield.shop.routes import decide
from larkfield.shop.rules import extra_charges

MOST = 6  # requests in a reading
LONGEST = 3000  # characters. In more, some keyword is sure to turn up by chance.

type Restate = Callable[[str, Episode], str]  # asks the model to put a text in a few plain words
type Found = dict[str, list[str]]  # each kind of request, with the clauses that tell of it


def wary(ticket: Ticket, episode: Episode) -> Proposal:
    reading = read_warily(ticket, episode, restate)
    proposal = decide(reading, ticket, episode)
    episode.note(proposal, "proposal")
    return with_true_reply(checked(proposal, episode), episode, reading.language)


def restate(text: str, episode: Episode) -> str:
    return episode.ask(initial_messages("restate", episode, text), max_tokens=30).content or ""


def read_warily(ticket: Ticket, episode: Episode, restate: Restate) -> Reading:
    text = without_quotes(ticket.text).strip()
    language, parts = language_of(text), parts_of(text)
    requests = []
    if alarm := alarm_in(plain(text)):
        requests = [request(alarm)]
    elif language != "other" and 0 < len(text) <= LONGEST and len(parts) <= MOST:
        requests = [*read_part(part, episode, restate) for part in parts]
    if not 0 < len(requests) <= MOST:
        requests = [request("unsure")]
    reading = Reading(language=language, requests=requests)
    episode.note(reading, "request", "record")
    return reading


def read_part(text: str, episode: Episode, restate: Restate) -> list[Request]:
    """The part of a ticket that is about one order."""
    words, ids = plain(text), order_ids(text)
    orders = read_orders(ids[:MOST], episode) if ids else orders_meant(words, episode)
    found = possible(kinds_in(words), words, orders)
    found = found or guessed(words, plain(restate(text, episode)), orders, episode)
    tangled = len(ids) > 1 and len(found) > 1  # which request goes with which order?
    if not found or tangled or in_doubt(found, words) or withdrawn(found, words, orders):
        return [request("unsure")]
    requests = []
    for kind in found:
        fitting = [order for order in orders if fits(kind, order)]
        if kind in ABOUT_AN_ITEM and len(fitting) == 1:
            requests += about_items(kind, found, words, fitting[0], episode.ticket.has_photo)
        elif kind in ABOUT_AN_ITEM and fitting and ids:
            requests.append(request("unsure"))
        else:
            only = fitting[0].order_id if len(fitting) == 1 else None  # with None, the rules ask
            meant: Sequence[str | None] = ids or [only]
            wish = wish_in(words) if kind == "where_is_order" else None
            requests += [request(kind, order_id=one, prefers=wish) for one in meant]
    return requests


def request(kind: str, **details: object) -> Request:
    return Request.model_validate({"kind": kind, **details})


# What does the ticket ask for?


def alarm_in(words: str) -> str | None:
    words = erase(words, "harmless")
    return next((kind for kind in word_lists()["alarms"] if says(words, f"alarms.{kind}")), None)


def kinds_in(words: str) -> Found:
    found: Found = {}
    for clause in clauses(erase(words, "no_trouble")):
        for kind in word_lists()["kinds"]:
            # "It is not broken" reports no damage. But "no idea where it is" does ask.
            tells = says if kind == "where_is_order" else affirms
            if tells(clause, f"kinds.{kind}"):
                found.setdefault(kind, []).append(clause)
                break
    return found


def possible(found: Found, words: str, orders: list[Order]) -> Found:
    """Leave out what is only said in passing. Any other clash with the records needs a person."""
    if "refund_status" in found or (len(found) > 1 and not says(words, "chasing")):
        found.pop("where_is_order", None)  # it is the money that has not come, or a mere remark
    struck = {kind for kind in found if not could_be(kind, orders)}
    if struck == {"damaged"} and "where_is_order" in found:
        del found["damaged"]  # nothing has come, so something else is broken
    elif struck:
        return {"unsure": []}  # such as a box marked delivered that never came
    return found


def could_be(kind: str, orders: list[Order]) -> bool:
    return not orders or any(fits(kind, order) for order in orders)


def fits(kind: str, order: Order) -> bool:
    """Could this have happened to that order?"""
    if kind in ABOUT_AN_ITEM:
        return bool(order.delivered)
    if kind == "where_is_order":
        return bool(order.awaited)
    return kind != "refund_status" or bool(order.refunds)


def guessed(words: str, restated: str, orders: list[Order], episode: Episode) -> Found:
    """No keyword tells. Then a hint in the ticket must agree with the model or with the records."""
    if alarm_in(restated):
        return {}
    if len(orders) == 1 and swapped(words, orders[0]):
        return {} if says(restated, "kinds.damaged") else {"wrong_item": []}
    for kind in word_lists()["kinds"]:
        agreed = says(restated, f"restated.{kind}") and says(words, f"hints.{kind}")
        if agreed and could_be(kind, orders):
            return {kind: []}
    return shown_by_records(words, orders[0], episode) if len(orders) == 1 else {}


def shown_by_records(words: str, order: Order, episode: Episode) -> Found:
    """An order's records may show just one thing to write about."""
    waiting = says(words, "hints.where_is_order") and not episode.ticket.has_photo
    if says(words, "money"):
        payments = episode.look_up("get_payments", order_id=order.order_id)
        if isinstance(payments, list) and extra_charges(payments):
            return {"charged_twice": []}
        if waiting and order.refunds:
            return {"refund_status": []}
    overdue = any(box.business_days_late for box in order.boxes)
    return {"where_is_order": []} if waiting and overdue else {}


def swapped(words: str, order: Order) -> bool:
    """As in "I ordered a spade and got a rake", where the order has a spade and no rake."""
    if not order.delivered or says(words, "flaw") or not says(words, "hints.wrong_item"):
        return False
    got = find(in_shop_words(without(words, "kept", "praise")), "got_goods")
    return bool(got and not mentioned(got[0], order.items) and mentioned(words, order.items))


def wish_in(words: str) -> str | None:
    """A refund or a reship, if just one of them is asked for and it is not also refused."""
    wanted = without(erase(words, "some_day"), "no_wish", "refusal")
    wishes = [wish for wish in word_lists()["wishes"] if says(wanted, f"wishes.{wish}")]
    wishes = [wish for wish in wishes if not says(refusals(words), f"wishes.{wish}")]
    return wishes[0] if len(wishes) == 1 else None


def refusals(words: str) -> str:
    """The words that turn a remedy down, such as "not refund"."""
    return ", ".join([*find(clause, "refusal") for clause in clauses(words)])


# Is there a reason not to act on it?


def in_doubt(found: Found, words: str) -> bool:
    """Signs that the ticket asks for something more, or something else, than its keywords say."""
    if "unsure" in found or says(words, "indirect") or any(map(asks_for_more, sentences(words))):
        return True
    if "refund_status" not in found and says(erase(words, "not_sent_yet"), "sent_back"):
        return True  # the progress of a return
    if "damaged" in found:  # W5 is for goods that came damaged, and not for their box
        only_box = says(words, "box") and "damaged" not in kinds_in(without(words, "box"))
        if only_box or "wrong_item" in found or says(words, "worn_out"):
            return True
    return "change_of_mind" in found and says(words, "undecided")


def asks_for_more(sentence: str) -> bool:
    """A request of no known kind. After an "also", even "could you check" opens a new matter."""
    usual = says(sentence, "usual") and not says(sentence, "also")
    return says(sentence, "asking") and not (usual or kinds_in(sentence) or wish_in(sentence))


def withdrawn(found: Found, words: str, orders: list[Order]) -> bool:
    """Does the ticket call a request off, refuse a remedy, or go on to say that all is well?

    No list could hold every way to say so. So it is enough that the ticket has the form of one:
    it tells of the trouble as a thing of the past, or it takes a turn after telling of it.
    """
    if affirms(words, "never_mind") or says(words, "hindsight"):
        return True
    if refusals(words) and not wish_in(words) and "refund_status" not in found:
        return True
    items = [*order.items for order in orders]
    return any(ends_well(kind, about, words, items) for kind, about in found.items())


def ends_well(kind: str, about: list[str], words: str, items: list[Item]) -> bool:
    """Is the trouble followed by good news or a "but", about the same item?"""
    before, after = words, words
    last = about[-1].partition("plus_")[0] if about else ""
    if last and last in words:
        before, _, after = words.rpartition(last)
    news = [c for c in clauses(without(after, "aside")) if affirms(c, f"settled.{kind}")]
    # With no keyword there is no "after". And about money, the records will show what is due.
    if about and kind not in ("charged_twice", "refund_status"):
        news += filter(takes_a_turn, sentences(after.lstrip(", ")))
    troubled = pointed_at(", ".join(about), items, words) or pointed_at(before or words, items)
    return any(not troubled or pointed_at(said, items) <= troubled for said in news)


def takes_a_turn(sentence: str) -> bool:
    """As in "but it was a cobweb", and not as in "but could you send another"."""
    goes_on = says(sentence, "still", "asking", "aside") or wish_in(sentence)
    return says(sentence, "turn") and not goes_on


# Which items, and how many?


def about_items(kind: str, found: Found, words: str, order: Order, photo: bool) -> list[Request]:
    about, elsewhere = found[kind], {*found[other] for other in found if other != kind}
    kept = {clause for clause in clauses(words) if says(clause, "kept") and clause not in about}
    rest = ", ".join(clause for clause in clauses(words) if clause not in elsewhere | kept)
    if kind == "change_of_mind":
        return returns(found, rest, words, order, photo)
    rest = without(rest, "sound")
    skus = items_meant(about, rest, words, order)
    requests = []
    for item in {item.sku: item for item in order.items if item.sku in skus}.values():
        own = [c for c in about if len(skus) == 1 or item.sku in items_named([c], words, order)]
        # A count matters only if several were bought, and a photo lets the rule act.
        count = units(own, rest, item) if item.quantity > 1 and photo else 1
        asked = request(kind, order_id=order.order_id, item=item.sku, quantity=count)
        requests.append(asked if count else request("unsure"))
    return requests or which_item(kind, order)


def returns(found: Found, rest: str, words: str, order: Order, photo: bool) -> list[Request]:
    about = found["change_of_mind"] + [clause for clause in clauses(rest) if says(clause, "mind")]
    unused, used = says(rest, "unused"), says(erase(words, "unused"), "used")
    reason = says(words, "mind", "sound")
    skus = items_named(found["change_of_mind"], words, order)
    skus = skus or items_meant(about, rest, words, order)
    if faults := found.get("damaged", []) + found.get("wrong_item", []):
        broken = items_meant(faults, words, words, order)
        skus = items_named(about, words, order) - broken
        if not (broken and skus and (unused or reason)):
            return []  # to send back a broken thing is no change of mind
    # There are too many ways to say "I have used it". So silence counts as unused only if the
    # ticket has no clause left in which to say so.
    others = without(words, "kinds.change_of_mind", "mind", "sound", "usual")
    silent = reason and all(len(clause.split()) <= 3 for clause in clauses(others))
    # A photo and no reason suggests a fault, in words that are not known here.
    flawed = not faults and (says(words, "flaw") or (photo and not reason))
    if (used and unused) or not (used or unused or silent) or flawed:
        return [request("unsure")]
    details = {"order_id": order.order_id, "used": used}
    requests = [request("change_of_mind", item=sku, **details) for sku in sorted(skus)]
    return requests or which_item("change_of_mind", order)


def which_item(kind: str, order: Order) -> list[Request]:
    """With no item, the rules ask which is meant. But if only one has come, they would take it."""
    came = {item.sku for item in order.items if order.box_that_brought(item)}
    return [request(kind, order_id=order.order_id) if len(came) > 1 else request("unsure")]


def units(about: list[str], rest: str, item: Item) -> int | None:
    """How many are affected. None if the ticket speaks of several and gives no one clear count."""
    noun = rf"\b(?:{'|'.join(nouns(item))})"
    trouble = erase(in_shop_words(", ".join(about)), "no_count", leaving="of ")
    said = [*find(c, "count") for c in re.sub(rf"{noun}\w*", "goods", trouble).split(", ")]
    said = said or find(re.sub(rf"{noun}\w*", "goods", in_shop_words(rest)), "share")
    counts = [numbers()[phrase.split()[0]] for phrase in said]
    if numbers()["all"] in counts or "everything " in trouble:
        return numbers()["all"]
    if len(counts) > 1 or "another " in trouble:
        return None  # "one is bent and one is cracked" may be one unit or two
    if counts:
        return counts[0]
    plural = not item.name.endswith("s") and re.search(rf"{noun}e?s ", trouble)
    return None if plural or not about or says(trouble, "several") else 1


def items_meant(about: list[str], rest: str, words: str, order: Order) -> set[str]:
    """The items in the clauses about a trouble, or else the only one that the rest points at."""
    if any(pointed_at(clause, order.items, words) for clause in about):
        return items_named(about, words, order)
    before = next((rest.partition(clause)[0] for clause in about if says(clause, "pronoun")), "")
    for place in before, without(rest, "sound", "praise"):
        if len(skus := pointed_at(place, order.items, words)) == 1:
            return skus
    # An order's only item, unless the ticket names other goods and never that one.
    skus = {item.sku for item in order.items}
    strange = says(in_shop_words(rest), "any_goods") and not mentioned(words, order.items)
    return skus if len(skus) == 1 and not strange else set()


def items_named(about: list[str], words: str, order: Order) -> set[str]:
    """The items in these clauses. "The pot beside the bench" leaves open which is meant."""
    found = {clause: pointed_at(clause, order.items, words) for clause in about}
    unclear = any(len(skus) > 1 and " plus_" not in clause for clause, skus in found.items())
    return set() if unclear else {*skus for skus in found.values()}


def pointed_at(words: str, items: Sequence[Item], ticket: str = "") -> set[str]:
    """The SKUs meant by a name, by "the cheaper one", or by "the other one" in this ticket."""
    if ticket and says(words, "other_item"):
        return {item.sku for item in items} - pointed_at(ticket, items)
    skus = mentioned(words, items)
    among = [item for item in items if item.sku in skus or not skus]
    if among and says(words, "cheaper") != says(words, "dearer"):
        price = (min if says(words, "cheaper") else max)(item.unit_price for item in among)
        return {item.sku for item in among if item.unit_price == price}
    return skus


def mentioned(words: str, items: Sequence[Item | Line]) -> set[str]:
    words = in_shop_words(words)
    products = {item.sku: item for item in items}.values()  # once each, however often bought
    found = [item for item in products if nouns(item) & stems(words)]
    # Among things of one name, such as two hoses, the rest of the name decides.
    return {*named(words, [o for o in found if nouns(o) & nouns(item)]) for item in found}


def nouns(item: Item | Line) -> set[str]:
    """What the thing is called. "Lawn" alone does not name a lawn mower."""
    name = re.split(r"[,(]| with | for ", item.name)[0]
    last_word = re.findall(r"[^\W\d]{3,}", name)[-1:]
    return {word for word in stems(" ".join([*last_word, item.sku])) if word.isalpha()}


def in_shop_words(words: str) -> str:
    words = erase(words, "not_goods")
    for name in word_lists()["goods"]:
        words = erase(words, f"goods.{name}", leaving=f"{name} ")
    return words


# Which order, if the ticket gives no id?


def orders_meant(words: str, episode: Episode) -> list[Order]:
    """The customer's orders that the words leave open, newest first. Only those are read."""
    listed = episode.look_up("get_customer_orders")
    if not isinstance(listed, list):
        return []
    # In "the can is fine, the other thing is not", the sound item tells the order.
    naming = words if says(words, "other_item") else without(words, "kept")
    skus = mentioned(naming, [*order.items for order in listed])
    listed = [o for o in listed if not skus or skus & {item.sku for item in o.items}]
    quoted = set(order_ids(episode.ticket.text))  # the mail being answered may give the id
    listed = [order for order in listed if order.order_id in quoted] or listed
    wanted = without(words, "kept", "sound", "praise")
    if (newer := says(wanted, "newer")) != says(wanted, "older"):
        listed = [o for o in listed if (o.ordered_on == listed[0].ordered_on) == newer] or listed
    orders = read_orders([order.order_id for order in listed], episode)
    return orders if len(orders) == len(listed) else []  # one that is unread may be the one meant


def read_orders(ids: list[str], episode: Episode) -> list[Order]:
    records = (episode.look_up("get_order", order_id=order_id) for order_id in ids)
    return [record for record in records if isinstance(record, Order)]
