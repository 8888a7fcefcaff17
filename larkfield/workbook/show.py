"""Ways to look at things in a notebook: `show.ticket(task)`, `show.trace(run)` and so on."""

import inspect
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from IPython.display import Markdown, display

from larkfield.measure import comparison, tables, text
from larkfield.measure.comparison import Comparison
from larkfield.measure.markup import drawn
from larkfield.measure.scoring import Score
from larkfield.measure.tasks import Task
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.trace import Run
from larkfield.workbook.widgets import View, views


def ticket(task: Task) -> None:
    display(View(f"Ticket {task.task_id}", views.ticket(task.ticket)))


def label(task: Task) -> None:
    """The ticket with its right answer."""
    display(View(text.task_text(task, expected=True), views.label(task)))


def policy(desk: HelpDesk) -> None:
    display(View("The policy", views.policy(desk)))


def trace(run: Run, exact: bool = False) -> None:
    display(View(f"{run.ticket.task_id}, {run.who}", views.trace(run, exact)))


def case(run: Run) -> None:
    """The ticket and its trace, with the exact words behind each step."""
    page = views.ticket(run.ticket) + views.trace(run, exact=True)
    display(View(f"{run.ticket.task_id}, {run.who}", page))


def result(score: Score) -> None:
    display(View(text.run_text(score), views.judged(score)))


def words(heading: str, long_text: object) -> None:
    display(View(f"{heading}\n{long_text}", views.note(heading, long_text)))


def outcome(right: bool, headline: str, more: object = "") -> None:
    """A panel under a ✓ or a ✗."""
    plain = f"{'✓' if right else '✗'} {headline} {more}".strip()
    display(View(plain, views.outcome(right, headline, more)))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns hold words, and the rest figures."""
    page(text.table(header, rows, left))


def proposals(scores: Sequence[Score]) -> None:
    page(tables.proposals_text(scores))


def totals(measured: Mapping[str, Sequence[Score]]) -> None:
    page(tables.totals_text(measured))


def disagreements(compared: Comparison) -> None:
    page(*tables.disagreements(compared))


def changes(before: Sequence[Score], after: Sequence[Score], name: str = "") -> None:
    page(changes_text(before, after, name))


def changes_text(before: Sequence[Score], after: Sequence[Score], name: str = "") -> str:
    """The tickets that an edit gained and lost."""
    if missing := sum(score.missing for score in [*before, *after]):
        return f"{missing} runs have no recording, so there is no score."
    moved = comparison.changes(before, after)
    scores = (f"{sum(bool(s.success) for s in run)}/{len(run)}" for run in (before, after))
    row = name, *scores, *(", ".join(sorted(ids)) or "none" for ids in (moved.gained, moved.lost))
    return text.table(["", "before", "after", "gained", "lost"], [row], left=5)


def page(*parts: str) -> None:
    display(View("\n\n".join(parts), drawn(*parts)))


def source(*functions: Any) -> None:
    """The package's own code, so that a lesson never shows a stale copy."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    display(Markdown(f'<div style="font-size:12px">\n\n```python\n{code}```\n\n</div>'))
