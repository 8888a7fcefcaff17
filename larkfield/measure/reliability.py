"""Plots of how runs vary: from ticket to ticket, from repeat to repeat, and from call to call."""

import pandas as pd
from matplotlib.ticker import PercentFormatter

from larkfield.measure.frames import first_repeat, scored
from larkfield.measure.picture import BLUE, GREY, ORANGE, Picture, canvas, colour
from larkfield.measure.plots import by_pair
from larkfield.measure.statistics import pass_k
from larkfield.measure.text import figure as number
from larkfield.measure.text import table
from larkfield.runtime.trace import Run


def spread(runs: pd.DataFrame) -> Picture:
    figure, (calls, times) = canvas("Model calls for a ticket", "Seconds for a ticket")
    rows, pairs = [], by_pair(first_repeat(runs))
    for y, (pair, part) in enumerate(pairs):
        counts, seconds = part["model_calls"].value_counts(), part["seconds"].dropna().astype(float)
        calls.scatter(counts.index, [y] * len(counts), 14 + 3 * counts, color=colour(str(pair)))
        took = "not measured"
        if len(seconds):
            times.plot(seconds, [y] * len(seconds), "|", color=colour(str(pair)), markersize=12)
            took = f"{seconds.median():.0f}, {seconds.quantile(0.9):.0f}, {seconds.max():.0f}"
        else:
            times.text(2, y, took, color=GREY, va="center", fontsize=9)
        rows.append([pair, ", ".join(f"{n}: {counts[n]}" for n in sorted(counts.index)), took])
    calls.set_yticks(range(len(rows)), [str(row[0]) for row in rows])
    calls.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0.4, runs["model_calls"].max() + 0.6))
    calls.locator_params(axis="x", integer=True)
    times.set_xlim(left=0)
    about = "Left: a larger dot means more tickets with that many calls. Right: a tick a ticket."
    header = "pair", "calls: tickets", "seconds: median, 90%, worst"
    return Picture(figure, about, table(header, rows, left=3))


def every_time(runs: pd.DataFrame) -> Picture:
    figure, (panel,) = canvas("pass^k: the share of tasks that come out right k times in a row")
    rows = []
    for pair, part in by_pair(scored(runs)):
        tries = part.groupby("task_id")["success"].agg(list).tolist()
        if len(tries[0]) > 1:
            ks = range(1, len(tries[0]) + 1)
            rates = [pass_k(tries, k) for k in ks]
            style = "o-" if "strong" in str(pair) else "^--"
            panel.plot(ks, rates, style, color=colour(str(pair)), label=pair)
            panel.set_xticks(ks)
            rows.append([pair, ", ".join(f"{rate:.1%}" for rate in rates)])
    panel.set(xlabel="k", ylim=(0, 1.05))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    about = "A line for each pair that has repeats. A flat line means the same result every time."
    return Picture(figure, about, table(["pair", "pass^1, pass^2, ..."], rows))


def compounding(runs: pd.DataFrame, step: float = 0.95) -> Picture:
    figure, (panel,) = canvas("Success against the number of model calls in a run")
    steps = range(1, 11)
    panel.plot(steps, [step**n for n in steps], ":", color=GREY, label=f"in theory, {step} a step")
    rows = []
    for (pair, part), marker in zip(by_pair(scored(runs)), "o^sD", strict=False):
        rates = part.groupby("model_calls")["success"].agg(["sum", "size"]).astype(int)
        share, dots = rates["sum"] / rates["size"], 20 + rates["size"]
        panel.scatter(rates.index, share, dots, colour(str(pair)), marker=marker, label=pair)
        rows += [
            [pair, n, f"{right}/{of}", f"{step**n:.0%}"] for n, right, of in rates.itertuples()
        ]
    panel.set(xlabel="model calls", xticks=steps, ylim=(-0.08, 1.1))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.legend(frameon=False, fontsize=9, loc="lower right", markerscale=0.6)
    about = (
        "A falling curve for the theory, and dots for what was measured. Larger dots are more runs."
    )
    return Picture(figure, about, table(["pair", "calls", "runs right", "in theory"], rows))


def history(run: Run) -> Picture:
    sent = [ask.answer.tokens_in or 0 for ask in run.asks if ask.answer]
    again = [0, *sent[:-1]]  # each request begins with the whole of the one before
    new = [now - before for now, before in zip(sent, again, strict=True)]
    calls = [f"call {n + 1}" for n in range(len(sent))]
    figure, (panel,) = canvas(f"Input tokens of each call, {run.ticket.task_id}", height=2.4)
    panel.barh(calls, again, color="white", edgecolor=ORANGE, hatch="///", label="sent before")
    panel.barh(calls, new, left=again, color=BLUE, label="new")
    panel.invert_yaxis()
    figure.legend(loc="outside right center", frameon=False, fontsize=9)
    rows = [[call, *map(number, row)] for call, *row in zip(calls, sent, again, new, strict=True)]
    about = "A bar for each call. The hatched part had already been sent in the call before."
    return Picture(figure, about, table(["", "tokens in", "sent before", "new"], rows))
