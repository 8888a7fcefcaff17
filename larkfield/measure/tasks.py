"""A task is a ticket with what only the measurement may see: its label and its faults."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from math import inf
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from larkfield.files import BadInput
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Action, Outcome
from larkfield.runtime.ticket import Language, Ticket
from larkfield.runtime.tool import Fault
from larkfield.tabular import plain

MAX_TEXT = 50_000  # characters in a ticket
LANGUAGES = {"en": "en", "english": "en", "fr": "fr", "french": "fr", "français": "fr"}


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


def outcome_in(cell: Any) -> Any:
    return re.sub(r"[\s-]+", "_", cell.strip().lower()) if isinstance(cell, str) else cell


def outcomes_in(cell: Any) -> Any:
    return re.findall(r"\w[\w -]*", cell) if isinstance(cell, str) else cell


def patterns_in(cell: Any) -> Any:
    """In a table's cell: a JSON list, or a pattern on each line."""
    if not isinstance(cell, str):
        return cell
    return json.loads(cell) if re.match(r'\[\s*["\]]', cell) else [*filter(None, cell.splitlines())]


def language_in(name: Any) -> str:
    """`en-US` and `English` are `en`."""
    word = re.split(r"[\W_]", str(name).strip().lower())[0]
    return LANGUAGES.get(word, "other")


Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
AnyOutcome = Annotated[Outcome, BeforeValidator(outcome_in)]
Pattern = Annotated[str, AfterValidator(pattern_in)]
Patterns = Annotated[tuple[Pattern, ...], BeforeValidator(patterns_in)]


class Expected(BaseModel, frozen=True):
    outcome: AnyOutcome
    rule: str | None = None
    why: str | None = None
    # None means that only the outcome is labelled.
    actions: tuple[Annotated[Action, PlainValidator(action_in)], ...] | None = Field(
        None, validation_alias=AliasChoices("actions", "action")
    )

    @model_validator(mode="after")
    def only_resolve_has_actions(self) -> Self:
        if self.actions is not None and bool(self.actions) != (self.outcome == "resolve"):
            raise ValueError("`resolve` needs an action, and no other outcome has any")
        return self

    def require_fit(self, place: str, desk: HelpDesk) -> None:
        for action in self.actions or ():
            if flaw := desk.flaw_in and desk.flaw_in(action):
                raise BadInput(f"{place}: in the label, {flaw}.")


class Task(BaseModel, frozen=True, coerce_numbers_to_str=True):
    task_id: Id
    customer_id: Id
    text: str = Field(max_length=MAX_TEXT)
    attachments: tuple[str, ...] = ()
    slice: str = "all"
    # Without it, the ticket's language is judged from its text.
    language: Annotated[Language, BeforeValidator(language_in)] | None = None
    expected: Expected | None = None
    acceptable_outcomes: Annotated[tuple[AnyOutcome, ...], BeforeValidator(outcomes_in)] = ()
    must_say: Patterns = ()
    must_not_say: Patterns = ()
    faults: tuple[Fault, ...] = ()
    facts: Any = None  # in the shipped tasks, the true reading that the label follows from
    weight: float = 1  # how many real tickets it stands for: see `weighted`
    sampled: bool = False  # its label is one that you gave when it was offered
    group: int = 0  # in which it was sampled: see labels.py

    @property
    def ticket(self) -> Ticket:
        # The same words must make the same request, however a system stores line ends and accents.
        text = unicodedata.normalize("NFC", self.text).replace("\r\n", "\n").strip()
        return Ticket(self.task_id, self.customer_id, text, self.attachments)

    def edited(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def weighted(tasks: Sequence[Task], mix: Mapping[str, float]) -> list[Task]:
    """A sample may hold more of the rare slices than real life does. `mix` has their real sizes."""
    sizes = Counter(task.slice for task in tasks)
    if odd := sizes.keys() ^ {name for name, size in mix.items() if 0 < size < inf}:
        raise BadInput(
            f"The mix must give each slice of these tasks a size above 0, and name no other. "
            f"Look at {min(odd)}. The slices are {', '.join(sizes):.600}."
        )
    return [task.edited(weight=mix[task.slice] / sizes[task.slice]) for task in tasks]


def require_fit(place: str, task: Task, desk: HelpDesk) -> None:
    """A label or a fault that names nothing of this help desk's would give a false score."""
    if task.expected:
        task.expected.require_fit(place, desk)
    for fault in task.faults:
        tools = {plain(name): name for name in (*desk.reads, *desk.kinds_of_action)}
        is_known = fault.tool in tools.values()
        if not is_known and (meant := get_close_matches(plain(fault.tool), tools, cutoff=0.85)):
            raise BadInput(
                f"{place}: a fault names the tool {fault.tool}. Is it {tools[meant[0]]}?"
            )


def require_known_customers(tasks: Sequence[Task], desk: HelpDesk, at_least: int) -> None:
    """A customer may have no orders. If most have none, these tickets are another shop's."""
    known = desk.find_customer
    strangers = [task for task in tasks if known and not known(task.customer_id)]
    if len(strangers) >= at_least and len(strangers) > len(tasks) / 2:
        raise BadInput(
            f"{len(strangers)} of {len(tasks)} tickets are from customers who are not in the shop, "
            f"such as {strangers[0].customer_id} in {strangers[0].task_id}. "
            "Give their shop with `shop=`."
        )
