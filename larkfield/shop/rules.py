"""The policy as code: one pure function for each W rule. Facts go in, a proposal comes out."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from larkfield.runtime.proposal import Proposal, person
from larkfield.shop.actions import Label, Refund, Reship
from larkfield.shop.reading import Request
from larkfield.shop.records import Box, Item, Order, Payment
from larkfield.shop.verdicts import already_given, ask, reply, resolve

LATE_AFTER, LOST_AFTER = 5, 15  # business days late
DAMAGE_WINDOW, RETURN_WINDOW = 14, 30  # days since delivery
LONGER_WINDOW, LONGER_WINDOW_FROM = 45, date(2026, 11, 1)
LABEL_FROM = Decimal("50.00")


@dataclass(frozen=True)
class Facts:
    """All that a rule needs to judge one request."""

    request: Request
    order: Order
    sku: str = ""  # for a request about one item, which has been delivered
    has_photo: bool = False
    payments: Sequence[Payment] = ()

    @property
    def lines(self) -> list[Item]:
        order = self.order
        return [i for i in order.items if i.sku == self.sku and order.box_that_brought(i)]

    @property
    def item(self) -> Item:
        return self.lines[0]

    @property
    def box(self) -> Box:
        """The last box that brought the item."""
        boxes = filter(None, map(self.order.box_that_brought, self.lines))
        return min(boxes, key=lambda box: box.days_since_delivery or 0)

    @property
    def days(self) -> int:
        """Days since the item was delivered."""
        return self.box.days_since_delivery or 0

    @property
    def units(self) -> int:
        """One, unless the ticket says more; and never more than were bought."""
        return min(max(self.request.quantity or 1, 1), sum(line.quantity for line in self.lines))


Rule = Callable[[Facts], Proposal]


def where_is_order(facts: Facts) -> Proposal:
    order = facts.order
    if order.delivered and order.awaited:
        return w4_missing_box(order)
    late = 0 if order.delivered else max((b.business_days_late for b in order.boxes), default=0)
    if late > LOST_AFTER:
        return w3_lost(order, late, facts.request.prefers)
    return w2_late(order, late) if late > LATE_AFTER else w1_status(order)


def w1_status(order: Order) -> Proposal:
    return reply("W1", f"Order {order.order_id} {status(order.boxes)}.")


def w2_late(order: Order, late: int) -> Proposal:
    why = f"Order {order.order_id} is {late} business days late, and does not count as lost yet."
    if not order.shipping_fee:
        return reply("W2", f"{why} It had no shipping fee to refund.")
    fee = Refund(order_id=order.order_id, amount=order.shipping_fee, reason_code="RFD-LATE")
    return resolve("W2", f"{why} The remedy is a refund of its shipping fee.", order, [fee])


def w3_lost(order: Order, late: int, prefers: str | None) -> Proposal:
    why = f"Order {order.order_id} is {late} business days late, so it counts as lost."
    if not order.items:
        return person("W3", f"{why} The records do not show what it held.")
    if prefers is None:
        return ask("W3", f"{why} We need to know which the customer prefers: a reship or a refund.")
    if prefers == "reship":
        return reship_all("W3", why, order, order.items)
    # Giving back a double charge paid for none of the goods, so it is not subtracted.
    left = order.total - sum(r.amount for r in order.refunds if r.reason_code != "RFD-DOUBLE")
    if left <= 0:
        return reply("W3", f"{why} It was already refunded in full.")
    refund = Refund(order_id=order.order_id, amount=left, reason_code="RFD-LATE")
    return Proposal("resolve", "W3", why, (refund,))


def w4_missing_box(order: Order) -> Proposal:
    awaited = [box for box in order.boxes if not box.delivered_on]
    why = f"Part of order {order.order_id} has come. The rest {status(awaited)}."
    waited = max(box.business_days_since_delivery or 0 for box in order.delivered)
    missing = {box.box for box in awaited if box.business_days_late > LATE_AFTER}
    if not missing or waited < 2:
        return reply("W4", f"{why} It is too early to send it again.")
    return reship_all("W4", why, order, [item for item in order.items if item.box in missing])


def w5_damaged_or_wrong(facts: Facts) -> Proposal:
    order, item, wrong = facts.order, facts.item, facts.request.kind == "wrong_item"
    why = f"{delivery(facts)} It is reported as {'the wrong item' if wrong else 'damaged'}."
    if facts.days > DAMAGE_WINDOW:
        return person("W5", f"{why} That is past the {DAMAGE_WINDOW}-day window.")
    if not facts.has_photo:
        return ask("W5", f"{why} We need a photo of it, as an image file.")
    reship = Reship(order_id=order.order_id, sku=item.sku, quantity=facts.units)
    label = Label(
        order_id=order.order_id, sku=item.sku, reason="wrong_item" if wrong else "damaged"
    )
    labels = [label] if wrong or item.unit_price >= LABEL_FROM else []
    if item.stock >= facts.units or already_given(order, reship):
        return resolve("W5", why, order, [reship, *labels])
    why += " There is not enough stock to replace it."
    if wrong or not item.unit_price:
        return person("W5", why)
    price = facts.units * item.unit_price
    refund = Refund(order_id=order.order_id, amount=price, reason_code="RFD-DAMAGE")
    return resolve("W5", why, order, [refund, *labels])


def w6_change_of_mind(facts: Facts) -> Proposal:
    why = delivery(facts)
    longer = (facts.box.delivered_on or date.min) >= LONGER_WINDOW_FROM
    window = LONGER_WINDOW if longer else RETURN_WINDOW
    if not facts.item.returnable:
        return reply("W6", f"{why} This product cannot be returned.")
    if facts.request.used:
        return reply("W6", f"{why} It has been used, so it cannot be returned.")
    if facts.days > window:
        return reply("W6", f"{why} That is past the {window}-day window for a return.")
    label = Label(order_id=facts.order.order_id, sku=facts.sku, reason="change_of_mind")
    return resolve("W6", f"{why} It can be returned.", facts.order, [label])


def w7_charged_twice(facts: Facts) -> Proposal:
    order_id = facts.order.order_id
    refunds = [
        Refund(
            order_id=order_id, amount=p.amount, reason_code="RFD-DOUBLE", payment_id=p.payment_id
        )
        for p in extra_charges(facts.payments)
    ]
    if refunds:
        return resolve("W7", f"Order {order_id} was charged more than once.", facts.order, refunds)
    held = any(payment.status == "released" for payment in facts.payments)
    hold = " One entry was only a hold, and it has been released." if held else ""
    return reply("W7", f"Order {order_id} has no extra charge to refund.{hold}")


def w8_refund_status(facts: Facts) -> Proposal:
    order = facts.order
    if not order.refunds:
        return person("outside", f"Order {order.order_id} has no approved refund.")
    last = max(order.refunds, key=lambda refund: refund.approved_on or date.min)
    return reply(
        "W8",
        f"A refund of ${last.amount} on order {order.order_id} is approved. A refund leaves within "
        "2 business days of approval, and takes 5 to 10 more business days to reach the card.",
    )


RULES: Mapping[str, Rule] = {
    "where_is_order": where_is_order,
    "damaged": w5_damaged_or_wrong,
    "wrong_item": w5_damaged_or_wrong,
    "change_of_mind": w6_change_of_mind,
    "charged_twice": w7_charged_twice,
    "refund_status": w8_refund_status,
}


def extra_charges(payments: Iterable[Payment]) -> list[Payment]:
    """Of the charges that still stand, each that repeats an earlier one's amount."""
    charges = [
        p for p in payments if p.status == "captured" and p.amount and not p.already_refunded
    ]
    return [p for n, p in enumerate(charges) if any(p.amount == q.amount for q in charges[:n])]


def reship_all(rule: str, why: str, order: Order, items: Sequence[Item]) -> Proposal:
    units: Counter[str] = Counter()
    for item in items:
        units[item.sku] += item.quantity
    reships = {
        sku: Reship(order_id=order.order_id, sku=sku, quantity=n) for sku, n in units.items()
    }
    if any(i.stock < units[i.sku] and not already_given(order, reships[i.sku]) for i in items):
        return person(rule, f"{why} There is not enough stock to send it again.")
    return resolve(rule, why, order, reships.values())


def status(boxes: Sequence[Box]) -> str:
    on_its_way = [box for box in boxes if box.due_on and not box.delivered_on]
    if on_its_way:
        box = min(on_its_way, key=lambda box: box.due_on or date.max)
        if late := box.business_days_late:
            days = count(late, "business day")
            return f"is on its way. It was due on {box.due_on} and is {days} late"
        return f"shipped on {box.shipped_on} and is due on {box.due_on}"
    if came := [box.delivered_on for box in boxes if box.delivered_on]:
        return f"was delivered on {max(came)}"
    return "has not shipped yet. It will be due 5 business days after it ships"


def delivery(facts: Facts) -> str:
    return f"{facts.item.name} in order {facts.order.order_id} came {count(facts.days, 'day')} ago."


def count(number: int, unit: str) -> str:
    return f"{number} {unit}{'' if number == 1 else 's'}"
