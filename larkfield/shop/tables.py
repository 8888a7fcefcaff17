"""The columns of a shop's files, and what each may hold."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from larkfield.cells import Amount, Count, Day
from larkfield.shop.records import ORDER_ID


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


class Product(Row):
    sku: str
    name: str
    price: Amount
    stock: Count
    returnable: bool


class Order(Row):
    order_id: OrderId
    customer_id: str
    ordered_on: Day
    status: str = ""
    shipping_fee: Amount
    note: str | None = None


class OrderItem(Row):
    order_id: OrderId
    sku: str
    quantity: Annotated[Count, Field(ge=1)]
    unit_price: Amount
    box: BoxName | None = None


class Box(Row):
    order_id: OrderId
    box: BoxName
    shipped_on: Day | None = None
    delivered_on: Day | None = None
    note: str | None = None


class Payment(Row):
    payment_id: str
    order_id: OrderId
    amount: Amount
    status: Annotated[Literal["captured", "released", "refunded"], BeforeValidator(str.lower)]
    paid_on: Day


class Refund(Row):
    order_id: OrderId
    amount: Amount
    reason_code: ReasonCode = ""
    payment_id: str | None = None
    approved_on: Day | None = None


class ReturnLabel(Row):
    order_id: OrderId
    sku: str
    reason: str = ""
    created_on: Day | None = None


class Reshipment(Row):
    order_id: OrderId
    sku: str
    quantity: Count
    created_on: Day | None = None


class Passage(Row):
    title: str = ""
    status: str = "current"
    text: str


# In loading order: a table refers only to those above it.
TABLES: dict[str, type[Row]] = {
    "products": Product,
    "orders": Order,
    "boxes": Box,
    "order_items": OrderItem,
    "payments": Payment,
    "refunds": Refund,
    "return_labels": ReturnLabel,
    "reshipments": Reshipment,
}
