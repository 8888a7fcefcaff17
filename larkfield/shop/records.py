"""What the read tools give back. The rules and the agent get the very same facts."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

ORDER_ID = re.compile(r"\bLK[\s#\-\u2010-\u2015]{0,2}([0-9]{6})\b", re.IGNORECASE)


def order_ids(text: str) -> list[str]:
    """The well-formed order ids in a text. `lk 640436` counts; `LK-64043` does not."""
    return list(dict.fromkeys(f"LK-{digits}" for digits in ORDER_ID.findall(text)))


@dataclass(frozen=True)
class Item:
    sku: str
    name: str
    quantity: int
    unit_price: Decimal
    box: str | None
    stock: int
    returnable: bool


@dataclass(frozen=True)
class Box:
    box: str
    shipped_on: date | None
    due_on: date | None
    delivered_on: date | None
    business_days_late: int
    days_since_delivery: int | None
    business_days_since_delivery: int | None
    note: str | None


@dataclass(frozen=True)
class EarlierRefund:
    amount: Decimal
    reason_code: str
    payment_id: str | None
    approved_on: date | None


@dataclass(frozen=True)
class ReturnLabel:
    sku: str
    reason: str
    created_on: date | None


@dataclass(frozen=True)
class Reshipment:
    sku: str
    quantity: int
    created_on: date | None


@dataclass(frozen=True)
class Order:
    order_id: str
    ordered_on: date
    status: str
    shipping_fee: Decimal
    total: Decimal
    note: str | None
    items: tuple[Item, ...]
    boxes: tuple[Box, ...]
    refunds: tuple[EarlierRefund, ...]
    return_labels: tuple[ReturnLabel, ...]
    reshipments: tuple[Reshipment, ...]

    @property
    def delivered(self) -> list[Box]:
        return [box for box in self.boxes if box.delivered_on]

    @property
    def awaited(self) -> list[Item]:
        """The items that have not come yet."""
        return [item for item in self.items if not self.box_that_brought(item)]

    def box_that_brought(self, item: Item) -> Box | None:
        return next((box for box in self.delivered if box.box == item.box), None)


@dataclass(frozen=True)
class Line:
    sku: str
    name: str
    quantity: int


@dataclass(frozen=True)
class OrderSummary:
    order_id: str
    ordered_on: date
    status: str
    items: tuple[Line, ...]


@dataclass(frozen=True)
class Payment:
    payment_id: str
    amount: Decimal
    status: str
    paid_on: date
    already_refunded: bool


@dataclass(frozen=True)
class Passage:
    title: str
    status: str
    text: str
