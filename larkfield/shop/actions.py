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
    spoken_of = (
        r"replac|re-?s(hip|end|ent)|rempla|réexpédi|(send|sent|ship|dispatch|envo|enverr|renv)"
        r"[^.]{0,40}\b(new|another|again|nouve\w+|neu[fv]\w*)\b"
    )

    def in_words(self) -> str:
        return f"send {self.quantity} new {self.sku.lower()}"

    def repeats(self, earlier: Action) -> bool:
        return is_for_the_same_item(self, earlier)


class Label(Action):
    tool: Literal["create_return_label"] = "create_return_label"
    order_id: str
    sku: str
    reason: Literal["damaged", "wrong_item", "change_of_mind"]
    spoken_of = r"(return|shipping|prepaid) label|étiquette|bon de retour"

    def in_words(self) -> str:
        return f"send a return label for the {self.sku.lower()}"

    def repeats(self, earlier: Action) -> bool:
        return is_for_the_same_item(self, earlier)


class Refund(Action):
    tool: Literal["request_refund"] = "request_refund"
    order_id: str
    amount: Money
    reason_code: Literal["RFD-LATE", "RFD-DAMAGE", "RFD-DOUBLE"]
    payment_id: str | None = Field(default=None, description="Only for RFD-DOUBLE, else null.")
    spoken_of = r"refund|reimburs|rembours|money back|store credit|voucher|discount|compensat"

    def in_words(self) -> str:
        return f"refund ${self.amount}"

    def repeats(self, earlier: Action) -> bool:
        return False  # two broken items may have one price


ACTIONS = (Reship, Label, Refund)
Change = Reship | Label | Refund


def is_for_the_same_item(one: Reship | Label, other: Action) -> bool:
    """An item gets one reship and one label, however many of a ticket's requests name it."""
    return isinstance(other, type(one)) and (one.order_id, one.sku) == (other.order_id, other.sku)


def by_order(actions: Iterable[Action]) -> dict[str, list[Action]]:
    orders: dict[str, list[Action]] = {}
    for action in actions:
        orders.setdefault(dict(action)["order_id"], []).append(action)
    return orders


def worth(shop: Shop, action: Action) -> Decimal:
    """The dollars at stake: a refund's amount, a reship at its price, and nothing for a label."""
    if isinstance(action, Reship):
        for (price,) in shop.rows("SELECT price FROM products WHERE sku = ?", action.sku):
            return action.quantity * Decimal(price)
    return refunded(action)


def refunded(action: Action) -> Decimal:
    return action.amount if isinstance(action, Refund) else Decimal(0)
