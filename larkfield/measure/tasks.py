"""A task is a ticket with what only the measurement may see: its label and its faults."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from larkfield.files import BadInput, Placed, checked, csv_rows, json_lines
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.language import Language
from larkfield.runtime.proposal import Action, Outcome
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Fault

MAX_TEXT, MAX_TASKS = 50_000, 100_000  # characters in a ticket; tasks in a file
CSV_COLUMNS = "task_id", "customer_id", "text", "attachments", "slice"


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


Id = Annotated[str, AfterValidator(str.strip), Field(min_length=1, coerce_numbers_to_str=True)]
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


class Task(BaseModel, frozen=True):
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


def load_tasks(path: Path, desk: HelpDesk) -> list[Task]:
    actions = {kind.model_fields["tool"].default: kind for kind in desk.actions}
    tasks: dict[str, Task] = {}
    for place, record in records_in(path):
        task = checked(Task, place, record, actions=actions)
        if tasks.setdefault(task.task_id, task) is not task:
            raise BadInput(f"{place}: task_id {task.task_id} is used twice.")
        if len(tasks) > MAX_TASKS:
            raise BadInput(f"{place}: more than {MAX_TASKS:,} tasks. Split the file.")
    if not tasks:
        raise BadInput(f"{path}: there is no task in this file.")
    return list(tasks.values())


def records_in(path: Path) -> Placed:
    if path.suffix.lower() not in (".csv", ".tsv"):
        for place, record in json_lines(path):
            yield place, {key: value for key, value in record.items() if value is not None}
        return
    for place, row in csv_rows(path, ["task_id", "customer_id", "text"]):
        kept = {name: row[name] for name in CSV_COLUMNS if name in row}
        if outcome := row.get("expected_outcome"):
            kept["expected"] = {"outcome": re.sub(r"[\s-]+", "_", outcome.lower())}
        yield place, {"text": ""} | kept
