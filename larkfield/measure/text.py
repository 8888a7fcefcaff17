"""Tasks and runs as plain text, for a terminal or a notebook's output."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import Any

from larkfield.measure.scoring import Score
from larkfield.measure.tasks import Task
from larkfield.models.chat import Json, as_text
from larkfield.runtime.tool import Failure
from larkfield.runtime.trace import Asked, Decided, Decision, Event, Read, Rejected, Run, Said

DECISIONS: dict[Decision, str] = {
    "request": "what is asked",
    "record": "which record",
    "facts": "which facts to read",
    "proposal": "what to propose",
    "reply": "the reply's words",
}
# Control characters could move the cursor or turn text around; a lone surrogate cannot be printed.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WIDTH = 96


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def figure(value: Any, form: str = ",.0f", unknown: str = "unknown") -> str:
    return unknown if value is None or value != value else format(value, form)  # NaN is unknown too


class Table(str):
    """A table as text. It keeps its cells, so that a page can draw it too."""

    cells: list[list[str]]  # the header, then the rows
    left: int


def table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> Table:
    """Columns of text. The first `left` are aligned left, and the figures after them right."""
    lines = [[" ".join(printable(str(cell)).split()) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    forms = [f"{'<' if n < left else '>'}{width}" for n, width in enumerate(widths)]
    aligned = ("  ".join(map(format, line, forms, strict=False)).rstrip() for line in lines)
    made = Table("\n".join(aligned))
    made.cells, made.left = lines, left
    return made


def fields(pairs: Iterable[tuple[str, object]], indent: int = 10) -> str:
    """Names on the left, and wrapped text beside each."""
    lines = []
    for name, value in pairs:
        paragraphs = printable(str(value)).split("\n")
        wrapped = [
            line
            for part in paragraphs
            for line in wrap(part, WIDTH - indent, break_on_hyphens=False) or [""]
        ]
        lines += [f"{'' if n else name:<{indent}}{line}".rstrip() for n, line in enumerate(wrapped)]
    return "\n".join(lines)


def task_text(task: Task, expected: bool = False) -> str:
    ticket = [
        ("ticket", f"{task.task_id}, from customer {task.customer_id}"),
        ("attached", ", ".join(task.attachments) or "nothing"),
        ("text", task.ticket.text or "(none)"),
    ]
    return fields([*ticket, *(label_fields(task) if expected else ())])


def label_fields(task: Task) -> Iterator[tuple[str, object]]:
    if not (label := task.expected):
        yield "expected", "this task has no label"
        return
    yield from (("fault", f"{f.tool}: {f.mode}, {f.times or 'all'} time(s)") for f in task.faults)
    yield "expected", label.outcome + (f" ({label.rule})" if label.rule else "")
    yield from (("action", action) for action in label.actions or ())
    yield "why", label.why or "no reason given"


def event_text(event: Event) -> str:
    match event:
        case Asked(answer=None):
            return f"a call to {event.request.model}, which got no answer"
        case Asked(answer=answer) if answer:
            tokens = f"{figure(answer.tokens_in)} tokens in, {figure(answer.tokens_out)} out"
            return f"a call to {event.request.model} ({tokens}) {answer.flaw}".strip()
        case Read(tool=tool, arguments=arguments, result=result):
            outcome = "answered" if isinstance(result, str) else "ok"  # words may tell of an error
            outcome = f"failed: {result.error}" if isinstance(result, Failure) else outcome
            return f"{tool}({', '.join(map(as_text, arguments.values()))}): {outcome}"
        case Rejected(why=why):
            return f"rejects the answer: {why}"
        case Decided(what=what) | Said(words=what):
            return str(what)
    return str(event)


def steps(run: Run) -> list[Json]:
    return [
        {
            "by": event.by,
            "decides": [DECISIONS[d] for d in event.decides],
            "what": event_text(event),
        }
        for event in run.events
    ]


def decides_text(event: Event) -> str:
    return f"decides {' and '.join(DECISIONS[decision] for decision in event.decides)}"


def trace_text(run: Run) -> str:
    """Each step, with who decided it."""
    lines = []
    for number, event in enumerate(run.events, 1):
        decides = f"{decides_text(event)}\n" if event.decides else ""
        lines.append((f"{number:>2} {event.by}", decides + event_text(event)))
    return fields([*lines, ("   stop", run.stop)])


def run_text(score: Score) -> str:
    success = "yes" if score.success else "no. " + " ".join(how for _, how in score.mismatches())
    return fields([*run_fields(score.run), *[("success", success)] * (score.success is not None)])


def run_fields(run: Run) -> Iterator[tuple[str, object]]:
    yield "run", f"{run.ticket.task_id}, {run.who}"
    if run.own_recordings:
        yield "answers", "from your own recordings"
    if proposal := run.proposal:
        yield "outcome", f"{proposal.outcome} ({proposal.rule})"
        yield from (("action", action) for action in proposal.actions)
        why_none = "not recorded" if run.unanswered else f"none. {run.message}".strip(". ")
        yield "reply", proposal.reply or why_none
    else:
        yield "stopped", f"{run.stop}. The ticket goes to a person.\n{run.message}"
    yield "calls", f"{len(run.asks)} to the model, {len(run.reads)} to tools"
    yield "tokens", f"{figure(run.tokens_in)} in, {figure(run.tokens_out)} out"
    yield "seconds", figure(run.seconds, ".1f", "not measured")
    if run.cost is not None:
        yield "cost", f"${run.cost:.5f} at example prices; this is no bill"
