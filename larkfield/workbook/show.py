"""Ways to look at things in a notebook: `show.ticket(task)`, `show.trace(run)` and so on."""

import inspect
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from IPython.display import Markdown

from larkfield.measure.comparison import Comparison
from larkfield.measure.markup import fold, panel, pre, text
from larkfield.measure.scoring import Score
from larkfield.measure.tables import disagreements_text, proposals_text, totals_text
from larkfield.measure.tasks import Task
from larkfield.measure.text import fields, run_text, task_text
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.trace import Run
from larkfield.workbook.run_view import steps_html, ticket_html
from larkfield.workbook.widgets import View


def ticket(task: Task) -> View:
    return View(f"Ticket {task.task_id}", ticket_html(task.ticket))


def policy(desk: HelpDesk) -> View:
    return View(
        "The policy", fold("The whole policy. Open it whenever you need it", pre(desk.policy))
    )


def label(task: Task) -> None:
    print(task_text(task, expected=True))


def case(run: Run) -> View:
    """The ticket and its trace, with the exact words behind each step."""
    shown = trace(run, exact=True)
    return View(shown.title, ticket_html(run.ticket) + shown.page)


def trace(run: Run, exact: bool = False) -> View:
    title = f"{run.ticket.task_id}, {run.who}"
    reply = run.proposal.reply if run.proposal else None
    ending = f"<b>Reply:</b> {text(reply or 'none')}"
    if not run.proposal:
        ending = f"<b>Stopped: {run.stop}.</b> {text(run.message)}"
    return View(title, f"<b>{text(title)}</b>{steps_html(run.events, exact)}{panel(ending)}")


def words(heading: str, long_text: str) -> None:
    print(heading, fields([("", long_text)], indent=4), sep="\n")


def result(score: Score) -> None:
    print(run_text(score))


def proposals(scores: Sequence[Score]) -> None:
    print(proposals_text(scores))


def changes(before: Sequence[Score], after: Sequence[Score]) -> None:
    print(changes_text(before, after))


def changes_text(before: Sequence[Score], after: Sequence[Score]) -> str:
    """The tickets that an edit gained and lost."""
    if missing := sum(score.missing for score in [*before, *after]):
        return f"{missing} runs have no recording, so there is no score."
    was = {score.task.task_id for score in before if score.success}
    now = {score.task.task_id for score in after if score.success}
    return (
        f"before: {len(was)}/{len(before)}   after: {len(now)}/{len(after)}\n"
        f"gained: {', '.join(sorted(now - was)) or 'none'}\n"
        f"lost:   {', '.join(sorted(was - now)) or 'none'}"
    )


def source(*functions: Any) -> Markdown:
    """The package's own code, so that a lesson never shows a stale copy."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    block = f'<div style="font-size:12px">\n\n```python\n{code}```\n\n</div>'
    return Markdown(block)


def disagreements(compared: Comparison) -> None:
    print(disagreements_text(compared))


def totals(measured: Mapping[str, Sequence[Score]]) -> None:
    print(totals_text(measured))
