"""A comparison as a CSV file, with a row for each run."""

import csv
import io
from pathlib import Path

from larkfield.files import write_own
from larkfield.measure.comparison import Comparison
from larkfield.measure.masks import masked
from larkfield.measure.text import printable
from larkfield.models.chat import as_text


def write_csv(comparison: Comparison, path: Path | str, mask: bool = True) -> None:
    rows = [score.row() for score in comparison.scores]
    writer = csv.writer(file := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(rows[0])
    header = file.getvalue()
    writer.writerows([cell(name, value, mask) for name, value in row.items()] for row in rows)
    # The byte-order mark tells Excel that this is UTF-8.
    write_own(Path(path), "\ufeff" + file.getvalue(), header[:40])


def cell(name: str, value: object, mask: bool) -> object:
    if not isinstance(value, str | list):
        return value
    words = as_text(value)
    # A row must still lead back to its task and model, however many digits their names have.
    words = printable(masked(words) if mask and name not in ("task_id", "model") else words)
    # A spreadsheet would run a cell that starts like a formula.
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words
