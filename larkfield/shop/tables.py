"""A shop's files: its calendar, its tables' columns, and what each may hold."""

import re
from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from larkfield.shop.records import ORDER_ID
from larkfield.tabular import Amount, Count, Day

DAYS_TO_DELIVER = 5  # business days


class Calendar(BaseModel, frozen=True):
    """The shop's days. Dates are computed here, never by a model and never from the clock."""

    today: Day
    holidays: frozenset[Day] = frozenset()

    def is_business_day(self, day: date) -> bool:
        return day.weekday() < 5 and day not in self.holidays

    def due_on(self, shipped_on: date) -> date:
        day, left = shipped_on, DAYS_TO_DELIVER
        while left:
            day += timedelta(days=1)
            left -= self.is_business_day(day)
        return day

    def days_since(self, day: date) -> int:
        return (self.today - day).days

    def business_days_since(self, day: date) -> int:
        """The business days after this one, up to and including today."""
        later = (day + timedelta(days=n + 1) for n in range(self.days_since(day)))
        return sum(map(self.is_business_day, later))


def order_id_in(cell: object) -> str:
    if found := ORDER_ID.fullmatch(str(cell)):
        return f"LK-{found[1]}"
    raise ValueError("an order id is LK- and six digits")


OrderId = Annotated[str, BeforeValidator(order_id_in)]
# A spreadsheet may turn box 1 into 1.0, or box 01 into 1.
BoxName = Annotated[str, BeforeValidator(lambda cell: re.sub(r"^0+(?=\d)|\.0$", "", cell))]
ReasonCode = Annotated[str, BeforeValidator(lambda c: c.upper() if c[:4].upper() == "RFD-" else c)]


class Row(BaseModel, defer_build=True):
    """A field with a default may be an empty cell."""


class ProductRow(Row):
    sku: str
    name: str
    price: Amount
    stock: Count
    returnable: bool


class OrderRow(Row):
    order_id: OrderId
    customer_id: str
    ordered_on: Day
    status: str = ""
    shipping_fee: Amount
    note: str | None = None


class OrderItemRow(Row):
    order_id: OrderId
    sku: str
    quantity: Annotated[Count, Field(ge=1)]
    unit_price: Amount
    box: BoxName | None = None


class BoxRow(Row):
    order_id: OrderId
    box: BoxName
    shipped_on: Day | None = None
    delivered_on: Day | None = None
    note: str | None = None


class PaymentRow(Row):
    payment_id: str
    order_id: OrderId
    amount: Amount
    status: Annotated[Literal["captured", "released", "refunded"], BeforeValidator(str.lower)]
    paid_on: Day


class RefundRow(Row):
    order_id: OrderId
    amount: Amount
    reason_code: ReasonCode = ""
    payment_id: str | None = None
    approved_on: Day | None = None


class ReturnLabelRow(Row):
    order_id: OrderId
    sku: str
    reason: str = ""
    created_on: Day | None = None


class ReshipmentRow(Row):
    order_id: OrderId
    sku: str
    quantity: Count
    created_on: Day | None = None


class PassageRow(Row):
    title: str = ""
    status: str = "current"
    text: str


# In loading order: a table refers only to those above it.
TABLES: dict[str, type[Row]] = {
    "products": ProductRow,
    "orders": OrderRow,
    "boxes": BoxRow,
    "order_items": OrderItemRow,
    "payments": PaymentRow,
    "refunds": RefundRow,
    "return_labels": ReturnLabelRow,
    "reshipments": ReshipmentRow,
}
