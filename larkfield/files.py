"""Read the files that people bring. Each complaint names the file, the place and the cause."""

import csv
import io
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic import BaseModel, ValidationError

Placed = Iterator[tuple[str, dict[str, Any]]]  # each record, after its place: "a.csv, row 3"

HEADER_WITHIN = 20  # rows; a spreadsheet may have a title above its header


class BadInput(ValueError):
    """Something that the user gave cannot be used. The message says what to mend."""


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise BadInput(f"{path}: this is a spreadsheet. Save it as CSV, in UTF-8.") from None
        line = error.object[: error.start].count(b"\n") + 1
        raise BadInput(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None


def write_own(path: Path, text: str, opening: str) -> None:
    """Replace only a file that opens as ours do, so that a slip costs nobody their tickets."""
    if path.is_file() and path.stat().st_size and opening.encode() not in path.read_bytes()[:200]:
        raise BadInput(f"{path} exists and holds something else. Choose another name.")
    write_whole(path, text)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside the file, then rename. A full disk or a crash leaves the old file as it was."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        path.write_bytes(data)
        return
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def json_lines(path: Path) -> Placed:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise BadInput(f"{place}: not one JSON object a line ({cause}).") from None
        if not isinstance(record, dict):
            raise BadInput(f"{place}: not a JSON object.")
        yield place, record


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


def checked[Row: BaseModel](
    kind: type[Row], place: str, record: dict[str, Any], **context: Any
) -> Row:
    try:
        return kind.model_validate(record, context=context)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        if first["type"] == "missing":
            raise BadInput(f"{place}: {field} is missing.") from None
        cause = first["msg"].removeprefix("Value error, ")
        found = f"{field} is {first['input']!r:.60}: " if field else ""
        raise BadInput(f"{place}: {found}{cause}.") from None
