"""A comparison as one page to hand on. It needs no other file, and runs no script."""

import base64
import html
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from larkfield.files import write_own
from larkfield.measure import frames, plots, tables
from larkfield.measure.comparison import Comparison, floor
from larkfield.measure.export import WHAT_IS_MASKED, masked
from larkfield.measure.markup import LOOKS, WRONG, chip, fold, panel, text
from larkfield.measure.scoring import Score
from larkfield.measure.text import event_text
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import Read

MOST_RUNS = 100  # shown in full, for each pair
OPENING = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Larkfield report</title>"""
HEAD = """<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body {font: 15px/1.5 system-ui, sans-serif; max-width: 1020px; margin: 2em auto; padding: 0 1em}
table {border-collapse: collapse; font-size: 13px; display: block; overflow-x: auto}
th, td {padding: 3px 8px; border-bottom: 1px solid #ddd; text-align: left; white-space: nowrap}
img {width: 768px; max-width: 100%} h2 {margin-top: 1.6em} details details {margin-left: 1.2em}
.words {white-space: pre-wrap; overflow-wrap: anywhere}
</style><h1>Which design suits these tickets?</h1>"""
Say = Callable[[object], str]  # turns anybody's words into HTML


def write_report(comparison: Comparison, path: Path | str, mask: bool = True) -> None:
    hide: Callable[[str], str] = masked if mask else str

    def say(words: object) -> str:
        return text(hide(str(words)))

    labelled = comparison.summaries[0]["labelled"]
    parts = [
        *(panel(say(warning), WRONG) for warning in comparison.warnings),
        f"<p>{len(comparison.tasks)} tickets, {labelled} of them labelled. "
        f"{WHAT_IS_MASKED if mask else '<b>Nothing is masked.</b>'}</p>",
        results(comparison),
        *(
            [pictures(comparison, hide), gaps(comparison), failures(comparison, say)]
            if labelled
            else []
        ),
        *([disagreements(comparison, say)] if labelled < len(comparison.tasks) else []),
        assumptions(comparison),
    ]
    write_own(Path(path), OPENING + HEAD + "\n".join(parts) + "</html>\n", OPENING)


def grid(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["".join(f"<th>{text(name)}</th>" for name in header)]
    lines += ["".join(f"<td>{text(cell)}</td>" for cell in row) for row in rows]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def results(comparison: Comparison) -> str:
    rows = [
        [pair, *tables.summary_cells(summary), tables.pass_k_text(summary)]
        for pair, summary in zip(comparison.repeats, comparison.summaries, strict=True)
    ]
    table = grid(["design and model", *tables.COLUMNS, "pass^k"], rows)
    more = "pass^k: the share of tasks that were right in every repeat."
    return f"<h2>Results</h2>{table}<p><small>{text(tables.LEGEND)} {more}</small></p>"


def pictures(comparison: Comparison, hide: Callable[[str], str]) -> str:
    scores = [s for run in comparison.complete.values() for s in run if s.task.expected]
    if not scores:
        return ""
    runs = frames.frame(scores).assign(repeat=1)
    runs["slice"] = runs["slice"].map(hide)
    drawn = [plots.success(runs, floor(comparison.tasks))]
    if 1 < runs["slice"].nunique() <= 16:
        drawn.append(plots.slices(runs))
    if runs["tokens"].notna().any():
        drawn.append(plots.success_against_tokens(runs))
    if runs["wrong_change"].notna().all():
        drawn.append(plots.harm(runs))
    return "".join(
        f'<p><img alt="{html.escape(picture.description)}" '
        f'src="data:image/png;base64,{base64.b64encode(picture.png()).decode()}"></p>'
        for picture in drawn
    )


def gaps(comparison: Comparison) -> str:
    rows = [
        [one, other, a, b, f"{p:.2g}", "could be chance" if p >= 0.05 else "larger than chance"]
        for one, other, a, b, p in comparison.paired_tests()
    ]
    header = "A", "B", "only A right", "only B right", "p", "the gap"
    return (
        "<h2>Are the gaps larger than chance?</h2><p>Each two are compared ticket by ticket, with "
        "McNemar's exact test. Among many such tests, about one in twenty passes by luck.</p>"
        + (grid(header, rows) if rows else "<p>That needs two designs with no run missing.</p>")
    )


def failures(comparison: Comparison, say: Say) -> str:
    parts = ["<h2>Failures</h2>"]
    for pair, scores in comparison.complete.items():
        failed = [score for score in scores if score.success is False]
        shown = [
            fold(text(f"{s.task.task_id}: {s.why_failed}"), ticket(s, say) + trace(s, say))
            for s in failed[:MOST_RUNS]
        ]
        parts.append(fold(f"<b>{text(pair)}</b>: {how_many(failed)}", "".join(shown)))
    return "".join(parts)


def disagreements(comparison: Comparison, say: Say) -> str:
    alone = len(comparison.complete) == 1
    differ = (
        [*zip(*comparison.complete.values(), strict=True)] if alone else comparison.disagreements()
    )
    parts = [
        f"<h2>{'Proposals' if alone else 'Where the designs disagree'}: {how_many(differ)}</h2>"
    ]
    for scores in differ[:MOST_RUNS]:
        runs = (
            fold(f"{text(pair)}: {say(s.run.proposal or s.run.stop)}", trace(s, say))
            for pair, s in zip(comparison.complete, scores, strict=True)
        )
        parts.append(fold(text(scores[0].task.task_id), ticket(scores[0], say) + "".join(runs)))
    return "".join(parts)


def how_many(tickets: Sequence[object]) -> str:
    return f"{len(tickets)}" + f", of which the first {MOST_RUNS} follow" * (
        len(tickets) > MOST_RUNS
    )


def ticket(score: Score, say: Say) -> str:
    words, label = f'<div class="words">{say(score.run.ticket)}</div>', score.task.expected
    if label:
        due = "; ".join([label.outcome, *map(str, label.actions or ())])
        words += f"<p><b>The label:</b> {say(due)}. {say(label.why or '')}</p>"
    return panel(words)


def trace(score: Score, say: Say) -> str:
    steps = []
    for event in score.run.events:
        line = f"{chip(event.by)} {say(event_text(event))}"
        if isinstance(event, Read):
            # In JSON a line break is two characters, which would hide a number that spans it.
            result = result_text(event.result).replace("\\n", "\n")
            line += fold("The result", f'<div class="words">{say(result)}</div>')
        steps.append(panel(line, LOOKS[event.by][0]))
    ending = f"Reply: {score.reply or 'none'}" if score.run.proposal else score.run.message
    return "".join(steps) + panel(f'<div class="words">{say(ending)}</div>')


def assumptions(comparison: Comparison) -> str:
    prices = {ask.request.model: ask.prices for s in comparison.scores for ask in s.run.asks}
    said = [
        "A run succeeds if it finishes with the label's outcome, and with its actions where the "
        "label gives them. A stopped run fails. A score is only as good as its labels.",
        "Figures are from each pair's first repeat. Ranges are 95% Wilson intervals. They hold "
        "for tickets like these, in this mix.",
        "Tokens and seconds are those recorded with each answer. No design changed any record.",
        *(price_of(model, prices[model]) for model in sorted(prices)),
        *tables.caveats(comparison),
    ]
    return f"<h2>Assumptions</h2><ul>{''.join(f'<li>{text(line)}</li>' for line in said)}</ul>"


def price_of(model: str, prices: tuple[float, float] | None) -> str:
    if prices is None:
        return f"{model} has no price, so no cost is shown."
    each = "${:.2f} in and ${:.2f} out".format(*prices)
    return f"{model} is priced at {each}, for a million tokens. That is no bill."
