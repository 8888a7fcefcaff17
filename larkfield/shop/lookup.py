"""How a workflow gets from a request to its facts: which order, which item, which reads."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal, Stuck, person
from larkfield.runtime.tool import OUTAGES, Failure
from larkfield.shop.reading import Request
from larkfield.shop.records import Item, Line, Order
from larkfield.shop.rules import Facts, extra_charges
from larkfield.shop.verdicts import HAND_OVERS, ask

ABOUT_AN_ITEM = {"damaged": "W5", "wrong_item": "W5", "change_of_mind": "W6"}
RULE_OF = ABOUT_AN_ITEM | {"where_is_order": "W1", "charged_twice": "W7", "refund_status": "W8"}
FILLER = {"and", "for", "garden", "the", "with"}
WHICH_ORDER = "We cannot tell which order is meant. We need its order id."


class NoFacts(Exception):
    """The facts cannot be had, and that alone settles the request."""

    def __init__(self, verdict: Proposal) -> None:
        self.verdict = verdict


def facts_for(request: Request, episode: Episode) -> Facts:
    order = must_read(episode, "get_order", request.order_id or find_order(request, episode))
    if request.kind == "charged_twice":
        return Facts(request, order, payments=must_read(episode, "get_payments", order.order_id))
    if request.kind in ABOUT_AN_ITEM:
        return Facts(request, order, find_item(request, order), episode.ticket.has_photo)
    return Facts(request, order)


def find_order(request: Request, episode: Episode) -> str:
    """With no id: the one order of this customer's that fits. Never pick among several."""
    orders = episode.look_up("get_customer_orders")
    rule = RULE_OF.get(request.kind, request.kind)
    if isinstance(orders, Failure) or not orders:
        raise NoFacts(ask(rule, WHICH_ORDER))
    skus = named(request.item, (line for order in orders for line in order.items))
    if skus or (request.item and request.kind in ABOUT_AN_ITEM):
        orders = [order for order in orders if any(line.sku in skus for line in order.items)]
    ids: list[str] = [order.order_id for order in orders]
    if len(ids) > 1:
        ids = [order_id for order_id in ids if could_be(request, order_id, episode)]
    episode.note(f"orders that fit: {', '.join(ids) or 'none'}", "record")
    if len(ids) != 1:
        raise NoFacts(Stuck("ask_customer", rule, WHICH_ORDER))
    return ids[0]


def could_be(request: Request, order_id: str, episode: Episode) -> bool:
    """Could this have happened to that order?"""
    if request.kind == "charged_twice":
        return bool(extra_charges(must_read(episode, "get_payments", order_id)))
    order: Order = must_read(episode, "get_order", order_id)
    if request.kind == "refund_status":
        return bool(order.refunds)
    return bool(order.delivered if request.kind in ABOUT_AN_ITEM else order.awaited)


def find_item(request: Request, order: Order) -> str:
    skus = named(request.item, order.items) or {item.sku for item in order.items}
    came = {item.sku for item in order.items if item.sku in skus and order.box_that_brought(item)}
    if not came:
        raise NoFacts(person("outside", f"That part of order {order.order_id} is not delivered."))
    if len(came) > 1:
        why = f"We need to know which item of order {order.order_id} is meant."
        raise NoFacts(Stuck("ask_customer", RULE_OF[request.kind], why))
    return came.pop()


def named(words: str | None, items: Iterable[Item | Line]) -> set[str]:
    """The SKUs of the items whose names share most with these words."""
    said, items = stems(words or ""), list(items)
    if exact := {item.sku for item in items if item.sku == words}:
        return exact
    shared = {item.sku: len(said & stems(f"{item.name} {item.sku}")) for item in items}
    most = max(shared.values(), default=0)
    return {sku for sku, count in shared.items() if count == most > 0}


@lru_cache(maxsize=4096)  # the same products come up again and again
def stems(text: str) -> frozenset[str]:
    words = set(re.findall(r"[^\W\d_]{3,}|\d+", text.lower())) - FILLER
    return frozenset(word.removesuffix("s").removesuffix("e") for word in words)


def must_read(episode: Episode, tool: str, order_id: str) -> Any:
    result = episode.look_up(tool, order_id=order_id)
    if not isinstance(result, Failure):
        return result
    if result.error in OUTAGES:
        raise NoFacts(person("no_records", "The records could not be read on a second try."))
    raise NoFacts(person(*HAND_OVERS["not_own_order"]))
