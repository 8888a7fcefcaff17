"""Summaries as tables of plain text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from textwrap import fill

from larkfield.measure.comparison import Comparison, by_slice, floor, own, pair_name, summarise
from larkfield.measure.scoring import Score
from larkfield.measure.text import WIDTH, figure, printable, table
from larkfield.models.chat import Json
from larkfield.models.recordings import SHIPPED_MODELS
from larkfield.runtime.proposal import Action

COLUMNS = ["success", "95% range", "wrong", "at stake", "missed", "replies", "calls", "tokens"]
COLUMNS += ["seconds", "$/1000"]
SHORT = "success", "wrong", "missed", "calls", "tokens", "$/1000"
LEGEND = """\
wrong: tickets with a wrong change, and the dollars at stake. missed: needed a person, got none.
replies: of those that could be judged, in the right language, with the facts and no false promise.
calls, tokens, seconds: means for one ticket.
$/1000: 1,000 tickets at example prices, which is no bill. A dash means unknown."""
WEIGHTED = "Counts are of these tickets. Rates, means and p-values are weighted to the real mix."
STRONG_CAVEAT = """\
chat-strong answered up to 35 tickets at a sitting, so its repeats are less independent than an
API's. It also wrote and labelled the workbook's made-up tickets, which may flatter it on those."""


def success_text(summary: Json) -> str:
    if summary["missing"]:
        return f"{summary['missing']} missing"
    return f"{summary['success']}/{summary['labelled']}" if summary["labelled"] else "no labels"


def range_text(summary: Json) -> str:
    if summary["rate"] is None:
        return "-"
    span = "{:.0%}-{:.0%}".format(*summary["interval"])
    is_estimate = summary["weighted"] or summary["labelled"] < summary["tasks"]
    return f"{summary['rate']:.0%}, {span}" if is_estimate else span


def about_the_labels(summary: Json) -> str:
    """What the figures mean, if only some tickets have a label, or some count for more."""
    if summary["labelled"] in (0, summary["tasks"]) or summary["missing"]:
        return WEIGHTED if summary["weighted"] else ""
    some = "The counts are of the {labelled:,} labelled tickets among {tasks:,}.".format(**summary)
    if summary["rate"] is None:
        return (
            f"{some} They give no success rate. That takes labels both where designs disagree "
            "and on a random sample of the rest."
        )
    return (
        f"{some} The rate and its range are estimates for all tickets. They hold if the labelled "
        "ones were picked at random, both where designs disagree and among the rest."
    )


def ranking_text(comparison: Comparison) -> str:
    right = {pair: sum(bool(s.success) for s in run) for pair, run in comparison.complete.items()}
    ranked = sorted(right, key=lambda pair: -right[pair])
    return f"Most often right: {', '.join(f'{pair} ({right[pair]})' for pair in ranked)}."


def summary_table(names: Sequence[str], rows: Iterable[tuple[Sequence[str], Json]]) -> str:
    return table(
        [*names, *COLUMNS],
        ([*first, *summary_cells(summary)] for first, summary in rows),
        left=len(names),
    )


def summary_cells(summary: Json) -> list[str]:
    cost, at_least = summary["cost"], summary["wrong_change_at_least"]
    counts = "dollars_at_stake", "missed_person"
    return [
        success_text(summary),
        range_text(summary),
        figure(summary["wrong_change"], unknown=f"{at_least}+" if at_least else "-"),
        *(figure(summary[count], unknown="-") for count in counts),
        "-" if summary["reply_ok"] is None else "{reply_ok}/{replies_judged}".format(**summary),
        figure(summary["model_calls"], ".1f", "-"),
        figure(summary["tokens"], unknown="-"),
        figure(summary["seconds"], ".1f", "not measured" if summary["tokens"] else "-"),
        figure(None if cost is None else cost * 1000, ".2f", "-"),
    ]


def evaluation_text(scores: Sequence[Score]) -> str:
    """One design on one model, slice by slice."""
    run, (slices, whole) = scores[0].run, by_slice(scores)
    parts = [printable(f"{pair_name(run.design, run.model, own(scores))}, repeat {run.repeat}")]
    if unlabelled := [s for s in scores if not s.task.expected and not s.missing]:
        parts.append(proposals_text(unlabelled))
    rows = [([name], part) for name, part in slices.items() if len(slices) > 1]
    parts.append(summary_table(["slice"], [*rows, (["all"], whole)]))
    notes = [LEGEND, fill(about_the_labels(whole), WIDTH)]
    if stops := Counter(s.run.stop for s in scores if not s.run.proposal and not s.missing):
        listed = ", ".join(f"{count} {stop}" for stop, count in stops.items())
        notes.append(
            f"{stops.total()} runs were stopped at a limit, and count as failures: {listed}."
        )
    return "\n\n".join([*parts, "\n".join(filter(None, notes))])


def comparison_text(comparison: Comparison) -> str:
    pairs = comparison.summaries
    named = [([pair["design"], model_text(pair)], pair) for pair in pairs]
    parts = [
        *map(printable, comparison.warnings),
        summary_table(["design", "model"], named),
        LEGEND,
    ]
    if about := next(filter(None, map(about_the_labels, pairs)), ""):
        parts.append(fill(printable(f"{about} {ranking_text(comparison)}"), WIDTH))
    if labelled := pairs[0]["labelled"]:
        least = floor(comparison.tasks)
        parts.append(f"The floor: handing every ticket to a person scores {least}/{labelled}.")
    repeated = [
        [*name, ", ".join(figure(n, unknown="-") for n in pair["successes"]), pass_k_text(pair)]
        for name, pair in named
        if len(pair["successes"]) > 1
    ]
    if repeated:
        header = "design", "model", "success in each repeat", "right every time (pass^k)"
        parts.append(table(header, repeated, left=2))
    return "\n\n".join([*parts, *caveats(comparison)])


def caveats(comparison: Comparison) -> list[str]:
    pairs, said = comparison.summaries, []
    asks = (ask for score in comparison.scores for ask in score.run.asks)
    if any(a.request.model == "chat-strong" and a.answer and not a.answer.own for a in asks):
        said.append(STRONG_CAVEAT)
    if own(comparison.scores):
        said.append("(yours): under a shipped model's name, but with answers that you recorded.")
    runs, replies = (sum(p[key] for p in pairs) for key in ("all_missing", "all_missing_replies"))
    if runs or replies:
        said.append(f"Not recorded: {runs} runs and {replies} replies.")
    return said


def model_text(pair: Json) -> str:
    yours = pair["own_recordings"] and pair["model"] in SHIPPED_MODELS
    return f"{pair['model'] or '(no model)'}{' (yours)' * yours}"


def pass_k_text(pair: Json) -> str:
    return figure(pair["pass_k"], ".0%", "-")


def proposals_text(scores: Iterable[Score]) -> str:
    rows = []
    for score in scores:
        run, mark = score.run, {True: "✓", False: "✗", None: ""}[score.success]
        ended = f"{run.proposal.outcome} ({run.proposal.rule})" if run.proposal else run.stop
        rows.append([run.ticket.task_id, run.who, mark, ended])
        rows += [["", "", "", f"+ {brief(action)}"] for action in score.actions]
    return table(["ticket", "who", "", "proposal"], rows, left=4)


def brief(action: Action) -> str:
    tool, *values = (str(value) for _, value in action if value is not None)
    return f"{tool}({', '.join(values)})"


def disagreements(comparison: Comparison) -> list[str]:
    """With no labels: where the designs differ. With one design, simply what it proposes."""
    if not comparison.complete:
        return ["Each design has runs missing, so there is nothing to compare."]
    if len(comparison.complete) < 2:
        return [proposals_text(*comparison.complete.values())]
    differ = comparison.disagreements()
    head = f"The designs disagree on {len(differ)} of {len(comparison.tasks)} tickets."
    if not differ:
        return [f"{head} They may still all be wrong: label a few to find out."]
    advice = "For a success rate, also label a random sample of the rest."
    listed = proposals_text([*scores for scores in differ])
    return [f"{head} These show which is better.\n{advice}", listed]


def totals_text(measured: Mapping[str, Sequence[Score]]) -> str:
    """A short line for each of several ways to do the same tickets."""
    rows = []
    for name, scores in measured.items():
        cells = dict(zip(COLUMNS, summary_cells(summarise(scores)), strict=True))
        rows.append([name, *(cells[column] for column in SHORT)])
    return table(["", "success", "wrong changes", "missed hand-overs", *SHORT[3:]], rows)
