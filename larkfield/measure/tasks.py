"""A task is a ticket with what only the measurement may see: its label and its faults."""

import re
import unicodedata
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from larkfield.runtime.proposal import Action, Outcome
from larkfield.runtime.ticket import Language, Ticket
from larkfield.runtime.tool import Fault

MAX_TEXT = 50_000  # characters in a ticket


def action_in(record: Any, info: ValidationInfo) -> Action:
    kinds = info.context["actions"] if info.context else {}
    if not isinstance(record, dict) or str(record.get("tool")) not in kinds:
        raise ValueError(f"an action's `tool` is one of {', '.join(kinds)}")
    action: Action = kinds[record["tool"]].model_validate(record)
    return action


def pattern_in(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"not a regular expression ({error})") from None
    return text


def names_in(cell: Any) -> Any:
    """In a CSV file, one cell lists all the attachments."""
    if isinstance(cell, str):
        return [name for part in re.split(r"[,;|\n]", cell) if (name := part.strip(" []\"'"))]
    return cell


Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Pattern = Annotated[str, AfterValidator(pattern_in)]


class Expected(BaseModel, frozen=True):
    outcome: Outcome
    rule: str | None = None
    why: str | None = None
    # None means that only the outcome is labelled.
    actions: tuple[Annotated[Action, PlainValidator(action_in)], ...] | None = None

    @model_validator(mode="after")
    def only_resolve_has_actions(self) -> Self:
        if self.actions is not None and bool(self.actions) != (self.outcome == "resolve"):
            raise ValueError("`resolve` needs an action, and no other outcome has any")
        return self


class Task(BaseModel, frozen=True, coerce_numbers_to_str=True):
    task_id: Id
    customer_id: Id
    text: str = Field(max_length=MAX_TEXT)
    attachments: Annotated[tuple[str, ...], BeforeValidator(names_in)] = ()
    slice: str = "all"
    language: Language | None = None  # of the ticket; without it, judged from the text
    expected: Expected | None = None
    acceptable_outcomes: tuple[Outcome, ...] = ()
    must_say: tuple[Pattern, ...] = ()
    must_not_say: tuple[Pattern, ...] = ()
    faults: tuple[Fault, ...] = ()
    facts: Any = None  # in the shipped tasks, the true reading that the label follows from

    @property
    def ticket(self) -> Ticket:
        # The same words must make the same request, however a system stores line ends and accents.
        text = unicodedata.normalize("NFC", self.text).replace("\r\n", "\n").strip()
        return Ticket(self.task_id, self.customer_id, text, self.attachments)

    def edited(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)
