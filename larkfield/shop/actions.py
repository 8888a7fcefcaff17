"""The three changes that a design may propose."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, WithJsonSchema

from larkfield.runtime.proposal import Action
from larkfield.shop.database import Shop

Money = Annotated[
    Decimal,
    Field(gt=0, max_digits=12, decimal_places=2),
    AfterValidator(lambda amount: amount.quantize(Decimal("0.01"))),
    WithJsonSchema({"type": "number"}),
]


class Reship(Action):
    tool: Literal["reship_item"] = "reship_item"
    order_id: str
    sku: str
    quantity: int = Field(ge=1)


class Label(Action):
    tool: Literal["create_return_label"] = "create_return_label"
    order_id: str
    sku: str
    reason: Literal["damaged", "wrong_item", "change_of_mind"]


class Refund(Action):
    tool: Literal["request_refund"] = "request_refund"
    order_id: str
    amount: Money
    reason_code: Literal["RFD-LATE", "RFD-DAMAGE", "RFD-DOUBLE"]
    payment_id: str | None = Field(default=None, description="Only for RFD-DOUBLE, else null.")


ACTIONS = (Reship, Label, Refund)
Change = Reship | Label | Refund


def by_order(actions: Iterable[Action]) -> dict[str, list[Action]]:
    orders: dict[str, list[Action]] = {}
    for action in actions:
        orders.setdefault(dict(action)["order_id"], []).append(action)
    return orders


def repays_a_charge(action: Action) -> bool:
    return isinstance(action, Refund) and action.reason_code == "RFD-DOUBLE"


def worth(shop: Shop, action: Action) -> Decimal:
    """The dollars at stake: a refund's amount, a reship at its price, and nothing for a label."""
    if isinstance(action, Refund):
        return action.amount
    if isinstance(action, Reship):
        for (price,) in shop.rows("SELECT price FROM products WHERE sku = ?", action.sku):
            return action.quantity * Decimal(price)
    return Decimal(0)
