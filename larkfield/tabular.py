"""Tables as spreadsheets save them. A cell that could mean two things is refused."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from larkfield.files import BadInput, Placed, read_text

HEADER_WITHIN = 20  # rows; a spreadsheet may have a title above its header
TIME_OF_DAY = re.compile(
    r"(?i)[T ]\d\d?:\d\d(:\d\d(\.\d+)?)?\s?([AP]M)?\s?(Z|UTC|GMT|[+-]\d\d:?\d\d)?$"
)
DATE_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
AMOUNT = re.compile(r"(\d+|\d{1,3}(?:[,.'\s]\d{3})+(?=[.,]\d\d?$))(?:[.,](\d\d?))?")


def csv_rows(path: Path, columns: list[str]) -> Placed:
    """The rows under the header that names these columns. Empty cells are left out."""
    rows, header = table_in(path, columns)
    for number, cells in rows:
        place = f"{path}, row {number}"
        if not any(cells):
            continue
        if any(cells[len(header) :]):
            raise BadInput(f"{place}: more cells than columns. Put text with commas in quotes.")
        yield place, {name: cell for name, cell in zip(header, cells, strict=False) if cell}


def table_in(path: Path, columns: list[str]) -> tuple[Iterator[tuple[int, list[str]]], list[str]]:
    """Find the header. It also tells which separator the file uses, with no guessing."""
    text, missing = read_text(path), columns
    for separator in ",;\t|":
        rows = numbered_rows(path, text, separator, strict=False)
        for (number, cells), _ in zip(rows, range(HEADER_WITHIN), strict=False):
            header = [snake_case(cell) for cell in cells]
            missing = min(missing, [name for name in columns if name not in header], key=len)
            if missing:
                continue
            if twice := [name for name in header if name and header.count(name) > 1]:
                raise BadInput(f"{path}, row {number}: two columns are named {twice[0]}.")
            rows = numbered_rows(path, text, separator, strict=True)
            return (row for row in rows if row[0] > number), header
    raise BadInput(f"{path}: found no header with the column {', '.join(missing)}.")


def snake_case(words: str) -> str:
    return re.sub(r"[\s-]+", "_", words.strip().lower())


def numbered_rows(
    path: Path, text: str, separator: str, strict: bool
) -> Iterator[tuple[int, list[str]]]:
    number = 0
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(rows, 1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise BadInput(
            f"{path}, row {number + 1}: {error}. Check its quotes and its length."
        ) from None


def day_in(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    with suppress(ValueError):
        return date.fromisoformat(cell)
    parts = " ".join(re.findall(r"[^\W_]+", TIME_OF_DAY.sub("", cell)))
    days = set()
    for form in DATE_FORMS:
        with suppress(ValueError):
            days.add(datetime.strptime(parts, form).date())
    if len(days) != 1:
        cause = "this date could be read two ways" if days else "this is not a full date"
        raise ValueError(f"{cause}. Write it as YYYY-MM-DD")
    return days.pop()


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
