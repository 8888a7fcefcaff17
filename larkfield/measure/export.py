"""Files for a spreadsheet: the results, and a sheet of tickets to label and bring back."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from pydantic import BaseModel
from pydantic import Json as InJson

from larkfield.files import BadInput, checked, write_whole
from larkfield.measure import labels
from larkfield.measure.comparison import Comparison
from larkfield.measure.masking import masker
from larkfield.measure.scoring import Score
from larkfield.measure.text import printable
from larkfield.models.chat import Json, as_text
from larkfield.runtime.help_desk import HelpDesk
from larkfield.tabular import csv_rows, records


def write_csv(comparison: Comparison, path: Path | str, mask: bool = True) -> None:
    rows = [masked_row(score) if mask else score.row() for score in comparison.scores]
    if has_other_cells(Path(path), [*rows[0]]):
        raise BadInput(f"{path} exists and holds more than our results. Choose another name.")
    write_whole(Path(path), as_csv(rows))


def masked_row(score: Score) -> Json:
    """It must still lead back to its task and model, so their names stay as they are."""
    row, mask = score.row(), masker(score)
    for name in "slice", "message", "rule", "actions", "reply":
        row[name] = row[name] and mask(as_text(row[name]))
    return row


def has_other_cells(path: Path, header: list[str]) -> bool:
    """Is there another kind of file here, or our results with a column that somebody added?"""
    if not path.is_file() or not path.stat().st_size:
        return False
    text = path.read_text("utf-8-sig", "replace")
    rows = [cells for _, cells in csv_rows(path, text, ",", strict=False)]
    return rows[:1] != [header] or any(any(cells[len(header) :]) for cells in rows)


def as_csv(rows: Sequence[Json]) -> str:
    writer = csv.writer(file := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([rows[0], *(map(cell, row.values()) for row in rows)])
    return "\ufeff" + file.getvalue()  # the byte-order mark tells Excel that this is UTF-8


def cell(value: object) -> object:
    if not isinstance(value, str | list):
        return value
    words = printable(as_text(value))
    # A spreadsheet would run a cell that starts like a formula.
    return f"'{words}" if words.lstrip().startswith(("=", "+", "-", "@")) else words


def write_sheet(
    comparison: Comparison, path: Path | str, count: int = labels.FROM_EACH_GROUP
) -> int:
    """Write the tickets to label, with their proposals. Gives how many there are."""
    runs = comparison.complete.values()
    if not (offered := labels.offers(runs, count)):
        cause = "Every ticket has a label" if runs else "Each design has runs missing"
        raise BadInput(f"{cause}, so there is no sheet to write.")
    letters = ascii_uppercase[: max(len(offer.proposals) for offer in offered)]
    rows = []
    for offer in offered:
        ticket, proposals = offer.task.ticket, dict(zip(letters, offer.proposals, strict=False))
        # The row carries what each letter means, so no later run can change that.
        meaning = {letter: labels.label_of(proposal) for letter, proposal in proposals.items()}
        rows.append(
            {"ticket": ticket.task_id, "what they wrote": str(ticket)}
            | dict.fromkeys(letters, "")
            | {letter: labels.in_short(proposal) for letter, proposal in proposals.items()}
            | {"right": "", "expected_actions": ""}
            | {"keep": json.dumps({"key": labels.key_of(offer.task), "proposals": meaning})}
        )
    sheet, path = as_csv(rows), Path(path)
    if path.suffix.lower() != ".csv":
        raise BadInput(f"{path}: the sheet is written as CSV, so end its name in .csv.")
    if path.is_file() and path.read_bytes() not in (b"", sheet.encode()):
        raise BadInput(f"{path} exists, and may hold your answers. Choose another name.")
    write_whole(path, sheet)
    labels.note_groups(runs)
    return len(rows)


class Kept(BaseModel, defer_build=True):
    key: str
    proposals: dict[str, Json]


class SheetRow(BaseModel, defer_build=True):
    keep: InJson[Kept]
    right: str = ""
    expected_actions: InJson[list[Json]] | None = None


def read_sheet(path: Path | str, desk: HelpDesk) -> int:
    """Save the labels in a sheet that was filled in: all, or none. Gives how many there are."""
    given = {}
    for place, cells in records(Path(path), ["right", "keep"], ["expected_actions"]):
        row = checked(SheetRow, place, cells)
        if not (row.right or row.expected_actions):
            continue
        proposed = row.keep.proposals.get(row.right.upper())
        if (proposed and row.expected_actions) or not (proposed or len(row.right) > 1):
            letters = ", ".join(row.keep.proposals)
            raise BadInput(f"{place}: under right, give a letter alone ({letters}) or an outcome.")
        label = proposed or {"outcome": row.right, "actions": row.expected_actions}
        labels.checked_label(place, label, desk)
        given[row.keep.key] = label
    if not given:
        raise BadInput(f"{path}: no row has an answer under right.")
    for key, label in given.items():
        labels.save_label(key, label)
    return len(given)
