"""Plots of how runs vary: from ticket to ticket, from repeat to repeat, and from call to call."""

import pandas as pd

from larkfield.files import BadInput
from larkfield.measure.frames import first_repeat, scored
from larkfield.measure.picture import BLUE, GREY, ORANGE, Picture, canvas
from larkfield.measure.plots import by_pair, colours, markers, tall
from larkfield.measure.statistics import pass_k
from larkfield.measure.text import figure as number
from larkfield.measure.text import table
from larkfield.runtime.trace import Run


def spread(runs: pd.DataFrame) -> Picture:
    figure, (calls, times) = canvas(
        "Model calls for a ticket", "Seconds for a ticket", height=tall(runs)
    )
    rows, shades = [], colours(runs)
    for y, (pair, part) in enumerate(by_pair(first_repeat(runs))):
        shade = shades[str(pair)]
        counts, seconds = part["model_calls"].value_counts(), part["seconds"].dropna().astype(float)
        calls.scatter(counts.index, [y] * len(counts), 14 + 200 * counts / len(part), shade)
        took = "not measured"
        if len(seconds):
            times.plot(seconds, [y] * len(seconds), "|", color=shade, markersize=12)
            took = f"{seconds.median():.0f}, {seconds.quantile(0.9):.0f}, {seconds.max():.0f}"
        else:
            at_left = times.get_yaxis_transform()
            times.text(0.02, y, took, color=GREY, va="center", fontsize=9, transform=at_left)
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
    repeated = [(str(pair), part) for pair, part in by_pair(scored(runs)) if is_repeated(part)]
    rows, shades, shapes = [], colours(runs), markers(runs)
    for n, (pair, part) in enumerate(repeated):
        tries = part.groupby("task_id")["success"].agg(list).tolist()
        ks = range(1, len(tries[0]) + 1)
        rates = [pass_k(tries, k) for k in ks]
        aside = 0.06 * (n - (len(repeated) - 1) / 2)  # so that equal rates do not hide each other
        panel.plot(
            [k + aside for k in ks], rates, color=shades[pair], marker=shapes[pair], label=pair
        )
        rows.append([pair, ", ".join(f"{rate:.1%}" for rate in rates)])
    panel.set(xlabel="k", xticks=range(1, runs["repeat"].nunique() + 1), ylim=(-0.05, 1.05))
    panel.yaxis.set_major_formatter("{x:.0%}")
    figure.legend(loc="outside right center", fontsize=9)
    about = "A line for each pair that has repeats. A flat line means the same result every time."
    if once := sorted(set(runs["pair"]) - {pair for pair, _ in repeated}):
        about += f" Recorded once, and so not drawn: {', '.join(once)}."
    return Picture(figure, about, table(["pair", "pass^1, pass^2, ..."], rows, left=2))


def is_repeated(runs: pd.DataFrame) -> bool:
    return runs["repeat"].nunique() > 1


def compounding(runs: pd.DataFrame, step: float = 0.95) -> Picture:
    pairs = {str(pair): part for pair, part in by_pair(scored(runs))}
    figure, panels = canvas(*pairs, height=2.6, across=2)
    steps, rows, shades = range(1, 11), [], colours(runs)
    for panel, (pair, part) in zip(panels, pairs.items(), strict=True):
        panel.plot(steps, [step**n for n in steps], ":", color=GREY)
        theory = f"in theory, {step} a step"
        panel.text(10, step**10 - 0.05, theory, color=GREY, ha="right", va="top", fontsize=9)
        rates = part.groupby("model_calls")["success"].agg(["sum", "size"]).astype(int)
        dots = 20 + 200 * rates["size"] / len(part)
        panel.scatter(rates.index, rates["sum"] / rates["size"], dots, shades[pair])
        panel.set(xlabel="model calls in a run", ylabel="success", xticks=steps, ylim=(-0.1, 1.1))
        panel.yaxis.set_major_formatter("{x:.0%}")
        rows += [
            [pair, n, f"{right}/{of}", f"{step**n:.0%}"] for n, right, of in rates.itertuples()
        ]
    about = (
        "A falling curve for the theory, and dots for what was measured. Larger dots are more runs."
    )
    return Picture(figure, about, table(["pair", "calls", "runs right", "in theory"], rows))


def history(run: Run) -> Picture:
    if run.tokens_in is None:
        raise BadInput(f"The tokens of {run.who} on {run.ticket.task_id} are unknown.")
    sent = [ask.answer.tokens_in or 0 for ask in run.asks if ask.answer]
    again = [0, *sent[:-1]]  # each request begins with the whole of the one before
    new = [now - before for now, before in zip(sent, again, strict=True)]
    calls = [f"call {n + 1}" for n in range(len(sent))]
    figure, (panel,) = canvas(f"Input tokens of each call, {run.ticket.task_id}", height=2.4)
    panel.barh(calls, again, color="white", edgecolor=ORANGE, hatch="///", label="sent before")
    panel.barh(calls, new, left=again, color=BLUE, label="new")
    panel.invert_yaxis()
    figure.legend(loc="outside right center", fontsize=9)
    rows = [[call, *map(number, row)] for call, *row in zip(calls, sent, again, new, strict=True)]
    about = "A bar for each call. The hatched part had already been sent in the call before."
    return Picture(figure, about, table(["", "tokens in", "sent before", "new"], rows))
