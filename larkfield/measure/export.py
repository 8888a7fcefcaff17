"""Results as a CSV file, with the personal details masked that a pattern can find."""

import csv
import io
import re
from pathlib import Path

from larkfield.files import write_own
from larkfield.measure.comparison import Comparison
from larkfield.measure.text import printable
from larkfield.models.chat import as_text

WHAT_IS_MASKED = (
    "E-mail addresses are masked, and so are phone and card numbers: any run of seven or more "
    "digits. Names, postal addresses, ticket and order ids, and whatever else people wrote are "
    "not masked. Read this before you pass it on."
)
# The first group is what merely looks like a long number: a date, an amount or an order id.
DETAILS = re.compile(
    r"""(?P<email>[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)+)
      | (?P<kept>\b(?:19|20)\d\d-[01]\d-[0-3]\d\b(?!-\d) | \b\d{1,6}\.\d\d\b(?![.\d]?\d)
          | \b\d\d?/\d\d?/20\d\d\b(?![/-]\d) | \b[A-Za-z]{1,4}-\d{5,6}\b(?![ /-]\d{3}))
      | \+?\(?\d(?:[\s.()/_\-\u200b\u2010-\u2015\u2022\u2212]{0,5}\d){6,}""",
    re.VERBOSE,
)


def masked(text: str) -> str:
    return DETAILS.sub(lambda m: m["kept"] or ("[e-mail]" if m["email"] else "[number]"), text)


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
