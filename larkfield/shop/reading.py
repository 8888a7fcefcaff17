"""What a ticket asks for, in a form that the rules can use."""

from typing import Literal

from pydantic import BaseModel, Field

from larkfield.runtime.ticket import Language

Kind = Literal[
    "where_is_order",
    "damaged",
    "wrong_item",
    "change_of_mind",
    "charged_twice",
    "refund_status",
    "danger",
    "legal",
    "extra",
    "not_own_order",
    "command",
    "other",
    "unsure",
]
Preference = Literal["reship", "refund"]


class Request(BaseModel, frozen=True, defer_build=True):
    kind: Kind
    order_id: str | None = None
    item: str | None = None  # any words that name it
    quantity: int | None = None
    used: bool = False
    prefers: Preference | None = None


class Reading(BaseModel, frozen=True, defer_build=True):
    language: Language = "en"
    requests: list[Request] = Field(max_length=6)

    def __str__(self) -> str:
        return f"{'; '.join(map(brief, self.requests)) or 'no request'} [language: {self.language}]"


def brief(request: Request) -> str:
    details = request.model_dump(exclude={"kind"}, exclude_defaults=True)
    if len(request.item or "") > 40:
        details["item"] = "whichever the text names"
    listed = ", ".join(f"{name}={value}" for name, value in details.items())
    return f"{request.kind}({listed})" if listed else request.kind
