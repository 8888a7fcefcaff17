"""The requests about an order's items: what is damaged, wrong or to be sent back."""

from larkfield.designs.wary import cues
from larkfield.designs.wary.referents import clauses, items_meant, items_named, units, without
from larkfield.shop.reading import Request
from larkfield.shop.records import Order

UNSURE = Request(kind="unsure")
Found = dict[str, list[str]]  # each kind of request, with the clauses that tell of it


def request(kind: str, **details: object) -> Request:
    return Request.model_validate({"kind": kind, **details})


def about_items(kind: str, found: Found, words: str, order: Order, photo: bool) -> list[Request]:
    elsewhere = {clause for other in found if other != kind for clause in found[other]}
    aside = {c for c in clauses(words) if cues.KEPT.search(c) and c not in found[kind]}
    rest = ", ".join(clause for clause in clauses(words) if clause not in elsewhere | aside)
    if kind == "change_of_mind":
        return returns(found, rest, words, order, photo)
    about, rest = found[kind], without(rest, cues.SOUND)
    skus = items_meant(about, rest, words, order)
    requests = []
    for item in {item.sku: item for item in order.items if item.sku in skus}.values():
        own = [c for c in about if len(skus) == 1 or item.sku in items_named([c], words, order)]
        # A count matters only if several were bought, and a photo lets the rule act.
        count = units(own, rest, item) if item.quantity > 1 and photo else 1
        asked = request(kind, order_id=order.order_id, item=item.sku, quantity=count)
        requests.append(asked if count else UNSURE)
    return requests or which_item(kind, order)


def returns(found: Found, rest: str, words: str, order: Order, photo: bool) -> list[Request]:
    about = found["change_of_mind"] + [c for c in clauses(rest) if cues.MIND.search(c)]
    unused, used = cues.UNUSED.search(rest), cues.USED.search(cues.UNUSED.sub("", words))
    reason = cues.MIND.search(words) or cues.SOUND.search(words)
    skus = items_named(found["change_of_mind"], words, order)
    skus = skus or items_meant(about, rest, words, order)
    if faults := found.get("damaged", []) + found.get("wrong_item", []):
        # To send back a broken thing is no change of mind.
        broken = items_meant(faults, words, words, order)
        skus = items_named(about, words, order) - broken
        if not (broken and skus and (unused or reason)):
            return []
    # There are too many ways to say "I have used it". So silence counts as unused only if the
    # ticket has no clause left in which to say so.
    others = without(words, cues.KINDS["change_of_mind"], cues.MIND, cues.SOUND, cues.USUAL)
    silent = reason and all(len(clause.split()) <= 3 for clause in clauses(others))
    # A photo and no reason suggests a fault, in words that are not known here.
    flawed = not faults and (cues.FLAW.search(words) or (photo and not reason))
    if (used and unused) or not (used or unused or silent) or flawed:
        return [UNSURE]
    details = {"order_id": order.order_id, "used": bool(used)}
    requests = [request("change_of_mind", item=sku, **details) for sku in sorted(skus)]
    return requests or which_item("change_of_mind", order)


def which_item(kind: str, order: Order) -> list[Request]:
    """With no item, the lookup asks which is meant. But if only one has come, it would take it."""
    came = {item.sku for item in order.items if order.box_that_brought(item)}
    return [request(kind, order_id=order.order_id) if len(came) > 1 else UNSURE]
