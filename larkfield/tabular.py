"""Tables as spreadsheets save them. A cell that could mean two things is refused."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo
lazy import chardet
lazy import python_calamine as calamine

from larkfield.files import BadInput, Placed, read_bytes

WORKBOOKS = ".xlsx", ".xls", ".ods"
TABLE_FILES = ".csv", ".tsv", *WORKBOOKS
# With more to choose from, the one accent in an English file would be taken for Czech.
UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"
ENCODINGS = *UNICODE, "cp1252", "cp1251", "cp932"
HEADER_WITHIN = 20  # rows; a spreadsheet may have a title above its header
TIME_OF_DAY = re.compile(
    r"(?i)[T ]\d\d?:\d\d(:\d\d(\.\d+)?)?\s?([AP]M)?\s?(Z|UTC|GMT|[+-]\d\d:?\d\d)?$"
)
DAY_FIRST, MONTH_FIRST = "%d %m %Y", "%m %d %Y"
DATE_FORMS = "%Y %m %d", DAY_FIRST, MONTH_FIRST, "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"
MARKS = re.compile(r"[\W_]+")
AMOUNT = re.compile(r"(\d+|\d{1,3}(?:[,.'\s]\d{3})+(?=[.,]\d\d?$))(?:[.,](\d\d?))?")

type Rows = Iterator[tuple[int, list[str]]]  # each row, after its number


@dataclass(frozen=True)
class Table:
    place: str  # of its header
    header: list[str]
    rows: Iterator[tuple[str, list[Any]]]  # each row's place, and a cell for each column


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without its spelling: Task ID, task_id and taskId are all taskid."""
    return MARKS.sub("", name.casefold())


def records(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Placed:
    """These columns of each row. Empty cells are left out."""
    table, positions = read_table(path, [*map(plain, required)]), {}
    for name in *required, *optional:
        found = [n for n, title in enumerate(table.header) if is_named(title, name)]
        exact = [n for n in found if plain(table.header[n]) == plain(name)]
        if len(found := exact or found) > 1:
            raise BadInput(f"{table.place}: two columns are named {name}.")
        if found:
            positions[name] = found[0]
        elif name in required:
            raise BadInput(f"{path}: found no header with the column {name}.")
    for place, cells in table.rows:
        yield place, {name: cells[n] for name, n in positions.items() if cells[n]}


def is_named(title: str, name: str) -> bool:
    return plain(title).removesuffix("s") == plain(name).removesuffix("s")


def read_table(path: Path, wanted: Sequence[str]) -> Table:
    """The header is the row that has most of what is wanted: a pattern for each column's name.

    It also tells which sheet or separator is meant, with no guessing.
    """

    def fit(cells: list[str]) -> tuple[int, int]:
        names = [plain(cell[:100]) for cell in cells if cell]
        found = sum(any(re.fullmatch(pattern, name) for name in names) for pattern in wanted)
        return found, 0 if found else len(names)

    is_workbook = path.suffix.lower() in WORKBOOKS
    text = "" if is_workbook else decoded(path)
    ways = sheets(path) if is_workbook else {s: csv_rows(path, text, s, False) for s in ",;\t|"}
    tops = {way: list(islice(rows, HEADER_WITHIN)) for way, rows in ways.items()}
    headers = [(fit(cells), way, number, cells) for way in tops for number, cells in tops[way]]
    if not headers:
        raise BadInput(f"{path}: it is empty.")
    _, way, number, header = max(headers, key=lambda found: found[0])
    if len(whole := {way: 1 for (found, _), way, *_ in headers if found == len(wanted)}) > 1:
        raise BadInput(f"{path}: the sheets {' and '.join(whole)} have such columns. Keep one.")
    rows = iter([*tops[way], *ways[way]]) if is_workbook else csv_rows(path, text, way, True)
    return Table(f"{path}, row {number}", header, under(header, path, islice(rows, number, None)))


def under(header: list[str], path: Path, rows: Rows) -> Iterator[tuple[str, list[str]]]:
    names, file, too_wide, any_fits = [*map(plain, header)], str(path), "", False
    for number, cells in rows:
        place = f"{file}, row {number}"
        if not any(cells):
            continue
        # Where exports were pasted together, the header comes again.
        if plain(cells[0][:100]) in names and set(map(plain, cells)) == set(names):
            if [*map(plain, cells)] != names:
                raise BadInput(f"{place}: the header comes again, in another order.")
            continue
        # A stray separator pushes each cell along, which shows even if the last one is empty.
        if len(cells) > len(header):
            too_wide = place
        else:
            any_fits = True
        if (too_wide and any_fits) or any(cells[len(header) :]):
            raise BadInput(f"{too_wide}: more cells than columns. Put text with commas in quotes.")
        yield place, cells + [""] * (len(header) - len(cells))


def decoded(path: Path) -> str:
    data = read_bytes(path)
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding=None
    )
    if not found["encoding"]:
        raise BadInput(f"{path}: this is not text. Save it as CSV in UTF-8, or name it .xlsx.")
    return data.decode(found["encoding"], "replace")


def csv_rows(path: Path, text: str, separator: str, strict: bool) -> Rows:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # a column may be huge
    lines, number = io.StringIO(text, newline=None), 0
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(rows, 1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise BadInput(f"{path}, row {number + 1}: {error}. Check its quotes.") from None


def sheets(path: Path) -> dict[str, Rows]:
    try:
        book = calamine.load_workbook(io.BytesIO(read_bytes(path)))
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except calamine.CalamineError as error:
        raise BadInput(f"{path}: not a workbook that can be read ({error}).") from None
    return {
        name: enumerate(([*map(as_typed, row)] for row in grid), 1) for name, grid in grids.items()
    }


def as_typed(cell: object) -> str:
    """A workbook holds 7 as 7.0, and may hold 0.3 as 0.30000000000000004."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()


@cache
def readings_of(cell: str) -> dict[str, date]:
    """Each form of date that fits, with the day that it gives."""
    with suppress(ValueError):
        return {"ISO": date.fromisoformat(cell)}
    parts, days = " ".join(re.findall(r"[^\W_]+", TIME_OF_DAY.sub("", cell))), {}
    for form in DATE_FORMS:
        with suppress(ValueError):
            days[form] = datetime.strptime(parts, form).date()
    return days


def order_of(dates: Iterable[str]) -> str | None:
    """Day first or month first? A 13/10/2026 settles it, unless there is also a 10/13/2026."""
    orders = {*days for days in map(readings_of, dates) if len(days) == 1}
    orders &= {DAY_FIRST, MONTH_FIRST}
    return orders.pop() if len(orders) == 1 else None


def day_in(cell: object, info: ValidationInfo) -> object:
    if not isinstance(cell, str):
        return cell
    days = readings_of(cell)
    if len(distinct := set(days.values())) == 1:
        return distinct.pop()
    # The context's `date_order()` looks through the file's other dates.
    if days and info.context and (order := info.context["date_order"]()) in days:
        return days[order]
    cause = "this date could be read two ways" if days else "this is not a full date"
    raise ValueError(f"{cause}. Write it as YYYY-MM-DD")


@lru_cache(maxsize=4096)
def amount_in(cell: str) -> Decimal:
    found = AMOUNT.fullmatch(cell.strip("$ \xa0"))
    if not found:
        raise ValueError("write an amount in dollars and cents, such as 1234.50")
    dollars, cents = re.sub(r"\D", "", found[1]), found[2] or ""
    return Decimal(f"{dollars}.{cents:0<2}")


def count_in(cell: str) -> str:
    if re.fullmatch(r"\d+[.,]\d{3}", cell):
        raise ValueError("this number could be read two ways. Write it with digits alone")
    return cell


Count = Annotated[int, Field(ge=0, le=10**9), BeforeValidator(count_in)]
Day = Annotated[date, Field(ge=date(1970, 1, 1), lt=date(2200, 1, 1)), BeforeValidator(day_in)]
Amount = Annotated[Decimal, Field(max_digits=12), BeforeValidator(amount_in)]
