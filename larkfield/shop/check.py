"""The garden shop's check: do the records allow these actions, and is nothing given twice?

It shows that an action is possible, and never that the customer wants it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Action
from larkfield.runtime.ticket import language_of
from larkfield.shop.actions import Label, Refund, Reship, by_order, refunded
from larkfield.shop.lookup import NoFacts, must_read
from larkfield.shop.reading import Kind, Request
from larkfield.shop.records import Order, Payment, order_ids
from larkfield.shop.rules import RULES, Facts, extra_charges, status
from larkfield.shop.verdicts import HAND_OVERS, already_given


def check(episode: Episode, actions: Sequence[Action]) -> str:
    """Why this ticket may not get these actions, or ""."""
    if language_of(episode.ticket.text) == "other":
        return HAND_OVERS["unreadable"][1]
    try:
        # H4 holds for every id in the ticket, also one that the reader passed over.
        for order_id in order_ids(episode.ticket.text):
            must_read(episode, "get_order", order_id)
        for order_id, proposed in by_order(actions).items():
            order = must_read(episode, "get_order", order_id)
            free = all(isinstance(action, Label) for action in proposed)
            payments = () if free else must_read(episode, "get_payments", order_id)
            if wrong := ruled_out(proposed, order, payments, episode.ticket.has_photo):
                return f"The records rule out {wrong[0]}. {what_is_due(wrong[0], order, payments)}"
            if why_not := given_twice(proposed, order, payments):
                return why_not
    except NoFacts as stop:
        return stop.verdict.why
    return ""


def ruled_out(
    actions: Sequence[Action], order: Order, payments: Sequence[Payment], has_photo: bool
) -> list[Action]:
    """Those of one order's actions that the rules would give for no request at all."""
    left = Counter(actions)
    for sku, requests in possible_requests(actions, order):
        facts = (Facts(request, order, sku, has_photo, payments) for request in requests)
        remedies = (Counter(RULES[known.request.kind](known).actions) for known in facts)
        # One remedy for each matter: a lost box is sent again or refunded, and never both.
        left -= max((remedy & left for remedy in remedies), key=lambda part: part.total())
    twice = [later for first, later in combinations(actions, 2) if later.repeats(first)]
    return [*left.elements(), *twice]


def possible_requests(
    actions: Sequence[Action], order: Order
) -> Iterator[tuple[str, list[Request]]]:
    """The delivery, the payments and each delivered item, with all that could be asked about it."""
    yield "", [Request(kind="where_is_order", prefers=wish) for wish in ("reship", "refund")]
    yield "", [Request(kind="charged_twice")]
    for item in {item.sku: item for item in order.items if order.box_that_brought(item)}.values():
        price = Facts(Request(kind="damaged"), order, item.sku).item.unit_price
        # Only the counts that these actions could stand for need trying.
        counts = {1} | {action.quantity for action in actions if isinstance(action, Reship)}
        counts |= {int(a.amount // price) for a in actions if isinstance(a, Refund) and price}
        kinds: tuple[Kind, ...] = "damaged", "wrong_item", "change_of_mind"
        yield item.sku, [Request(kind=kind, quantity=n) for kind in kinds for n in sorted(counts)]


def what_is_due(action: Action, order: Order, payments: Sequence[Payment]) -> str:
    """The facts behind a refusal, in the rules' own words."""
    if already_given(order, action):
        return "It was given earlier."
    if isinstance(action, Refund) and action.reason_code == "RFD-DOUBLE":
        extra = [f"{p.payment_id} ({p.amount})" for p in extra_charges(payments)]
        return f"The extra charges are: {', '.join(extra) or 'none'}."
    held = ", ".join(f"{i.quantity} {i.sku} at {i.unit_price}" for i in order.items)
    return f"The order holds {held or 'nothing'}, and {status(order.boxes)}. No rule gives that."


def given_twice(actions: Sequence[Action], order: Order, payments: Sequence[Payment]) -> str:
    """Money never goes out twice. Where something earlier may be for the same thing, says what."""
    for action in actions:
        if earlier := next(may_be_the_same(action, order), None):
            return f"Order {order.order_id} already had {earlier}, maybe for the same thing."
    # A payment that is marked as refunded is no longer counted, so its refund is not either.
    returned = {payment.payment_id for payment in payments if payment.status == "refunded"}
    kept = sum((p.amount for p in payments if p.status == "captured"), Decimal("0.00"))
    kept = kept if payments else order.total  # some shops keep their payments elsewhere
    kept -= sum(refund.amount for refund in order.refunds if refund.payment_id not in returned)
    kept = max(kept, Decimal("0.00"))
    paid_back = not kept and any(payment.amount for payment in payments)
    if paid_back or sum(map(refunded, actions)) > kept:
        return f"Of what was paid for order {order.order_id}, the shop holds only {kept}."
    return ""


def may_be_the_same(action: Action, order: Order) -> Iterator[str]:
    code = action.reason_code if isinstance(action, Refund) else None
    about_goods = code != "RFD-DOUBLE"
    for refund in order.refunds:
        match refund.reason_code:
            case "RFD-DOUBLE":
                alike = False  # it names its payment, and paid for no goods
            case "RFD-LATE":
                # Beyond the fee, it was for lost goods. W3's own refund subtracts it.
                alike = about_goods and code != "RFD-LATE" and refund.amount > order.shipping_fee
            case "RFD-DAMAGE":
                alike = about_goods  # it does not say for which item
            case _:
                alike = True
        if alike:
            yield f"a refund of {refund.amount} ({refund.reason_code or 'no reason given'})"
    if isinstance(action, Refund) and code == "RFD-LATE" and action.amount > order.shipping_fee:
        yield from (f"a reship of {sent.sku}" for sent in order.reshipments)
    if isinstance(action, Reship) or code == "RFD-DAMAGE":
        sku = dict(action).get("sku")
        for label in order.return_labels:
            if label.reason not in ("damaged", "wrong_item") and sku in (None, label.sku):
                yield f"a return label for {label.sku}"  # which ends in a refund
