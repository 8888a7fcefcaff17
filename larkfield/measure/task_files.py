"""Tasks from JSON Lines, a CSV file or a DataFrame, checked against their help desk."""

import json
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from larkfield.files import BadInput, Placed, checked, json_lines
from larkfield.measure.tasks import Task
from larkfield.models.chat import Json
from larkfield.runtime.help_desk import HelpDesk
from larkfield.tabular import csv_rows, snake_case

MAX_TASKS = 100_000
REQUIRED = ["task_id", "customer_id", "text"]
CSV_COLUMNS = *REQUIRED, "attachments", "slice", "expected_outcome", "expected_actions"


def load_tasks(source: Any, desk: HelpDesk) -> list[Task]:
    """`source` is a Path or a DataFrame."""
    name = source if isinstance(source, Path) else "The DataFrame"
    # Counted before any is validated, so that a file that is too long is refused quickly.
    records = list(islice(records_in(source), MAX_TASKS + 1))
    if not 0 < len(records) <= MAX_TASKS:
        cause = f"more than {MAX_TASKS:,} tasks. Split it" if records else "there is no task in it"
        raise BadInput(f"{name}: {cause}.")
    actions = desk.kinds_of_action
    tasks: dict[str, Task] = {}
    for place, record in records:
        task = checked(Task, place, with_label(place, record), actions=actions)
        if tasks.setdefault(task.task_id, task) is not task:
            raise BadInput(f"{place}: task_id {task.task_id} is used twice.")
        for action in (task.expected and task.expected.actions) or ():
            if flaw := desk.flaw_in and desk.flaw_in(action):
                raise BadInput(f"{place}: in the label, {flaw}.")
        for name in {fault.tool for fault in task.faults} - {*desk.reads, *actions}:
            if meant := get_close_matches(name, [*desk.reads, *actions], cutoff=0.85):
                raise BadInput(f"{place}: a fault names the tool {name}. Is it {meant[0]}?")
    return list(tasks.values())


def records_in(source: Any) -> Placed:
    if not isinstance(source, Path):
        yield from frame_rows(source)
    elif source.suffix.lower() in (".csv", ".tsv"):
        for place, row in csv_rows(source, REQUIRED):
            yield place, {"text": ""} | {name: row[name] for name in CSV_COLUMNS if name in row}
    else:
        for place, record in json_lines(source):
            yield place, {key: value for key, value in record.items() if value is not None}


def frame_rows(frame: Any) -> Placed:
    names = [snake_case(str(name)) for name in frame.columns]
    if flawed := [name for name in REQUIRED if names.count(name) != 1]:
        raise BadInput(f"The DataFrame needs exactly one column named {flawed[0]}.")
    # One empty cell makes pandas turn a column's 7 into 7.0. `convert_dtypes` turns it back.
    rows = json.loads(frame.convert_dtypes().to_json(orient="values", default_handler=str))
    for index, cells in zip(frame.index, rows, strict=True):
        pairs = zip(names, cells, strict=True)
        if row := {name: cell for name, cell in pairs if cell not in (None, "")}:
            yield f"The DataFrame, row {index}", {"text": ""} | row


def with_label(place: str, record: Json) -> Json:
    """In a table, the label is in columns of its own."""
    outcome, actions = record.get("expected_outcome"), record.get("expected_actions")
    if "expected" in record or not (outcome or actions):
        return record
    try:
        actions = json.loads(actions) if isinstance(actions, str) else actions
    except ValueError:
        raise BadInput(f"{place}: expected_actions is not a JSON list.") from None
    return record | {"expected": {"outcome": snake_case(str(outcome)), "actions": actions}}


def require_known_customers(tasks: Sequence[Task], desk: HelpDesk, at_least: int) -> None:
    """A customer may have no orders. If most have none, these tickets are another shop's."""
    known = desk.knows_customer
    strangers = [task for task in tasks if known and not known(task.customer_id)]
    if len(strangers) >= at_least and len(strangers) > len(tasks) / 2:
        raise BadInput(
            f"{len(strangers)} of {len(tasks)} tickets are from customers who are not in the shop, "
            f"such as {strangers[0].customer_id} in {strangers[0].task_id}. "
            "Give their shop with `shop=`."
        )
