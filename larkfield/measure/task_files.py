"""Tasks from a help desk's export, a file in our own format, or a DataFrame."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from itertools import islice
from pathlib import Path
from textwrap import indent
from typing import Any

lazy import dateutil.parser

from larkfield.files import BadInput, Placed, checked, json_lines
from larkfield.measure.tasks import Task, require_fit
from larkfield.models.chat import Json
from larkfield.runtime.help_desk import HelpDesk
from larkfield.tabular import (
    DAY_FIRST,
    MONTH_FIRST,
    TABLE_FILES,
    Table,
    decoded,
    order_of,
    plain,
    read_table,
)

MAX_TASKS = 100_000
REQUIRED = "task_id", "customer_id", "text"
LABELS = "expected_outcome", "expected_actions", "acceptable_outcomes", "must_say", "must_not_say"
# What other systems call each field, in `plain` spelling. Our own name comes before these, and
# a later pattern counts only if no column fits an earlier one.
FIELDS: dict[str, tuple[str, ...]] = {
    "task_id": ("id|issuekey|(ticket|case|conversation)(id|number)", "ticket|key"),
    "customer_id": (
        "requester|reporter|contactid|customer",
        "(requester|reporter|user)id",
        "(requester|customer|contact)?email|from",
    ),
    "text": ("description|body|message|content", "comment"),
    "subject": ("summary|title",),
    "role": ("(author|sender)(role|type)", "author|sender|from"),
    "sent": ("(created|sent)(at)?|timestamp|date",),
    "attachments": (r"attachment(s|\d+|urls?|names?)?",),
    "comments": (r"comment\d*",),
    "reporter_id": (),
    "messages": (),
    "slice": (),
    "language": (),
    "expected": (),
    "expected_outcome": (),
    "expected_actions": ("expectedaction",),
    "acceptable_outcomes": ("acceptableoutcome",),
    "must_say": (),
    "must_not_say": (),
    "faults": (),
    "facts": (),
}
REPEATED = "attachments", "comments"  # Jira has a column for each one
JIRA_CELL = re.compile(r"(?s)[^;]*\d:\d\d[^;]*;([^;]*);(.*)")  # when; who; what
SIZE = re.compile(r"(?i) ?[(\[]\d[\d.,]* ?([kmg]i?[bo]|b|bytes)[)\]]")
NO_IDS = frozendict(task_id="", customer_id="")  # one message has its ticket's
STAFF = {"agent", "admin", "assistant", "bot", "staff", "support", "system"}

type Columns = Mapping[str, str]  # for a field, the column that holds it; "" for none


def load_tasks(source: Any, desk: HelpDesk, columns: Columns = frozendict()) -> list[Task]:
    """`source` is a Path or a DataFrame."""
    name = source if isinstance(source, Path) else "The DataFrame"
    if unknown := columns.keys() - FIELDS.keys():
        raise BadInput(f"There is no field {min(unknown)}. Choose from {', '.join(FIELDS)}.")
    # Counted before any is validated, so that a file that is too long is refused quickly.
    records = list(islice(records_in(source, columns), MAX_TASKS + 1))
    if not 0 < len(records) <= MAX_TASKS:
        cause = f"more than {MAX_TASKS:,} tasks. Split it" if records else "there is no task in it"
        raise BadInput(f"{name}: {cause}.")
    tasks, slices = [], dict[str, str]()
    for place, record in one_for_each_ticket(records):
        task = checked(Task, place, as_task(place, record), actions=desk.kinds_of_action)
        require_fit(place, task, desk)
        # One spelling of each name: the records' own for a customer, and the first for a slice.
        customer = desk.find_customer and desk.find_customer(task.customer_id)
        part = slices.setdefault(task.slice.strip().casefold(), task.slice.strip())
        if (customer or task.customer_id, part) != (task.customer_id, task.slice):
            task = task.edited(customer_id=customer or task.customer_id, slice=part)
        tasks.append(task)
    return tasks


def records_in(source: Any, columns: Columns) -> Placed:
    """Each row or object, with our names for its fields."""
    if not isinstance(source, Path):
        table = frame_table(source)
    elif source.suffix.lower() in TABLE_FILES or is_table(source):
        table = read_table(source, ["|".join(names_for(f, columns)) for f in REQUIRED])
    else:
        known: dict[tuple[str, ...], dict[str, list[int]]] = {}
        for place, record in json_lines(source):
            if (keys := tuple(record)) not in known:
                known[keys] = positions(place, keys, columns)
            yield place, fields_in([*record.values()], known[keys])
        return
    found = positions(table.place, table.header, columns)
    yield from ((place, fields_in(cells, found)) for place, cells in table.rows)


def is_table(path: Path) -> bool:
    """Excel's "Unicode Text" is a table in a .txt file, which may also hold JSON."""
    return path.suffix.lower() == ".txt" and not decoded(path).lstrip().startswith(("{", "["))


def frame_table(frame: Any) -> Table:
    header = [str(name) for name in frame.columns]
    # One empty cell makes pandas turn a column's 7 into 7.0. `convert_dtypes` turns it back.
    plain_values = frame.convert_dtypes().to_json(
        orient="values", date_format="iso", default_handler=str
    )
    rows = (
        (f"The DataFrame, row {index}", cells)
        for index, cells in zip(frame.index, json.loads(plain_values), strict=True)
        if cells != header and any(cell not in (None, "") for cell in cells)
    )
    return Table("The DataFrame", header, rows)


def names_for(field: str, columns: Columns) -> list[str]:
    if field in columns:
        return [plain(columns[field])] if columns[field] else []
    return ["|".join(FIELDS[field])] if field in REPEATED else [plain(field), *FIELDS[field]]


def positions(
    place: str, header: Sequence[str], columns: Columns, required: Sequence[str] = REQUIRED
) -> dict[str, list[int]]:
    """Which columns hold each field."""
    free = {n: plain(title) for n, title in enumerate(header)}
    listed = f"The columns are {', '.join(filter(None, dict.fromkeys(header))):.600}."
    # A file in our own format has its whole text in `text`.
    ours = set(free.values()) >= set(map(plain, REQUIRED))
    found = {}
    for field in dict.fromkeys([*columns, *FIELDS]):
        names = names_for(field, columns)
        fits = ([n for n in free if re.fullmatch(pattern, free[n])] for pattern in names)
        fit = next(filter(None, fits), [])
        fix = f"Name the right one with `columns={{'{field}': 'NAME'}}`."
        if len(fit) > 1 and field not in (*REPEATED, "sent", "role"):
            either = " or ".join(header[n] for n in fit)
            raise BadInput(f"{place}: {field} could be {either}. {fix} {listed}")
        is_thread = field == "text" and "messages" in free.values()
        if not fit and (columns.get(field) or field in required) and not is_thread:
            raise BadInput(f"{place}: {columns.get(field) or field} is missing. {fix} {listed}")
        if fit and (field in columns or not ours or field not in ("subject", "comments")):
            found[field] = fit
            free = {n: name for n, name in free.items() if n not in fit}
    for n, name in free.items():  # a label that is passed over would give a false score
        if (meant := label_like(name)) and meant not in (*found, *columns):
            raise BadInput(f"{place}: there is a column {header[n]}. Is it {meant}?")
    return found


@cache
def label_like(name: str) -> str | None:
    return next(iter(get_close_matches(name, LABELS, cutoff=0.85)), None)


def fields_in(cells: Sequence[Any], found: dict[str, list[int]]) -> Json:
    record = {}
    for field, columns in found.items():
        if filled := [cells[n] for n in columns if cells[n] not in (None, "")]:
            record[field] = filled if field in REPEATED else filled[0]
    return record


def one_for_each_ticket(records: list[tuple[str, Json]]) -> Placed:
    """Rows with one id are a thread, unless nothing but the id says so."""
    threads: dict[str, list[tuple[str, Json]]] = {}
    for place, record in records:
        threads.setdefault(str(record.get("task_id", place)).strip(), []).append((place, record))
    records.clear()  # each is let go once it is a task, which halves the memory of a large file
    for task_id in [*threads]:
        if len(thread := threads.pop(task_id)) == 1:
            yield thread[0]
            continue
        rows = in_order(thread[0][0], [row for _, row in thread])
        cells = {**row for row in reversed(sorted(rows, key=is_staff))}  # the customer's first win
        customers = {str(row["customer_id"]).casefold() for row in rows if "customer_id" in row}
        is_thread = "role" in cells or (len(customers) == 1 and cells.keys() & {"sent", "subject"})
        if not is_thread or rows[0] == rows[1]:
            raise BadInput(
                f"{thread[1][0]}: task_id {task_id} is used twice. "
                "If these rows are one thread, add a column `role`: customer or agent."
            )
        yield thread[0][0], cells | {"rows": rows}


def as_task(place: str, record: Json) -> Json:
    """Subject, description and thread as one text, and the label's columns as one label."""
    messages = messages_in(place, record)
    parts = [str(record.get("subject", "")), *conversation(messages, record.get("customer_id"))]
    attached = [*names_in(place, cell) for m in messages for cell in m.get("attachments", ())]
    task = record | {"text": "\n\n".join(filter(None, parts)), "attachments": attached}
    for field in "expected", "expected_actions", "faults":
        if isinstance(cell := task.get(field), str):
            try:
                task[field] = json.loads(cell)
            except ValueError:
                if field != "expected":
                    raise BadInput(
                        f'{place}: {field} is not a JSON list, such as [{{"tool": "...", ...}}].'
                    ) from None
                task[field] = {"outcome": cell, "actions": None}
    if task.keys() & {"expected_outcome", "expected_actions"} and "expected" not in task:
        label = {"outcome": task.get("expected_outcome"), "actions": task.get("expected_actions")}
        task["expected"] = label
    return task


def messages_in(place: str, record: Json) -> list[Json]:
    messages = list(record.get("rows", [record]))
    if isinstance(thread := record.get("messages"), list):
        messages += in_order(place, [as_message(place, message) for message in thread])
    elif thread and "text" not in record:
        raise BadInput(f"{place}: messages is not a list.")
    for cell in record.get("comments", ()):  # the others are by staff, and often internal
        comment = JIRA_CELL.fullmatch(str(cell))
        if comment and comment[1] in (record.get("customer_id"), record.get("reporter_id")):
            messages.append({"text": comment[2]})
    for message in messages:
        if isinstance(message.get("text"), list | dict):
            raise BadInput(f"{place}: the text is a {type(message['text']).__name__}.")
    return messages


def as_message(place: str, given: Any) -> Json:
    if not isinstance(given, dict):
        return {"text": given or ""}
    found = positions(f"{place}, a message", [*given], NO_IDS, required=["text"])
    return fields_in([*given.values()], found)


def in_order(place: str, messages: list[Json]) -> list[Json]:
    """The oldest first. Many exports have the newest first, and that may be the staff's answer."""

    def sorted_with(day_first: bool) -> list[Json]:
        return sorted(messages, key=lambda message: moment(message["sent"], day_first))

    try:
        order = order_of(str(message["sent"]) for message in messages)
        one, other = sorted_with(order != MONTH_FIRST), sorted_with(order == DAY_FIRST)
    except KeyError, TypeError, ValueError, OverflowError:
        return messages  # with no times, the file's order stands
    if one != other:
        raise BadInput(f"{place}: this thread's dates could be read two ways. Use YYYY-MM-DD.")
    return one


def moment(cell: Any, day_first: bool) -> Any:
    with suppress(ValueError):
        return float(cell)  # seconds since 1970
    return dateutil.parser.parse(cell, dayfirst=day_first and not cell[:4].isdigit())


def is_staff(message: Json) -> bool:
    return role_in(message) in STAFF


def role_in(message: Json) -> str:
    return str(message.get("role", "")).casefold()


def conversation(messages: list[Json], customer_id: object) -> list[str]:
    """The customer's words, with other people's quoted in between as in an e-mail."""
    roles = [role_in(message) for message in messages if not is_staff(message)]
    own = str(customer_id).casefold()
    customer = {"", own if own in roles else next(filter(None, roles), "")}
    while roles and role_in(messages[-1]) not in customer:
        messages = messages[:-1]  # what others wrote last would give the answer away
    return [
        indent(f"{m['role']}: {m['text']}", "> ")
        if roles and role_in(m) not in customer
        else str(m["text"])
        for m in messages
        if "text" in m
    ]


def names_in(place: str, cell: Any) -> Iterator[Any]:
    """The files in a list, or in one cell. A size after a name would hide that it is a photo."""
    if isinstance(cell, list):
        yield from (SIZE.sub("", name) if isinstance(name, str) else name for name in cell)
    elif jira := JIRA_CELL.fullmatch(str(cell)):
        yield jira[2].partition(";")[0]
    else:
        for part in re.split(r"[,;|\n]", SIZE.sub("", str(cell))):
            name = part.strip(" []\"'")
            if " " in name and not re.search(r"\.\w{2,5}(\?\S*)?$", name):
                raise BadInput(
                    f"{place}: the attachment {name!r:.60} is no file's name. "
                    "Put text with commas in quotes."
                )
            yield from filter(None, [name])
