"""Plots that compare designs. Each takes the DataFrame of runs, and uses the first repeat."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import PercentFormatter

from larkfield.measure.frames import first_repeat, rate_of
from larkfield.measure.picture import GREY, ORANGE, Picture, canvas, colour
from larkfield.measure.text import table


def by_pair(runs: pd.DataFrame) -> pd.api.typing.DataFrameGroupBy:  # type: ignore[type-arg]
    """Grouped so that one model's designs stand together."""
    ordered = runs.sort_values("model", ascending=False, kind="stable")
    return ordered.groupby("pair", sort=False)


def bars(panel: Axes, values: pd.Series[float], labels: list[str] | None = None) -> None:
    pairs = list(values.index)
    drawn = panel.barh(pairs, values.astype(float), 0.65, color=[colour(pair) for pair in pairs])
    panel.bar_label(
        drawn, labels or [f"{v:,.0f}" if pd.notna(v) else "" for v in values], padding=3, fontsize=9
    )
    panel.set_ylim(len(pairs) - 0.5, -0.5)
    panel.margins(x=0.2)


def success(runs: pd.DataFrame, floor: int | None = None) -> Picture:
    if (runs["stop"] == "no_recording").all():
        first_repeat(runs)  # says what is missing
    runs = runs[runs["repeat"] == 1]
    rates = {str(pair): rate_of(part) for pair, part in by_pair(runs)}
    figure, (panel,) = canvas("Success, with 95% intervals")
    rows, partly = [], runs["success"].isna()
    for y, (pair, (count, estimate)) in enumerate(rates.items()):
        if not estimate:
            panel.text(0.015, y, f"{count}: no rate", va="center", fontsize=9)
            rows.append([pair, count, "no rate"])
            continue
        rate, low, high = estimate
        if partly[runs["pair"] == pair].any():
            count = f"about {rate:.0%}"
        panel.plot(
            [low, high], [y, y], color=colour(pair), linewidth=7, alpha=0.35, solid_capstyle="butt"
        )
        panel.plot(rate, y, "o", color=colour(pair), markersize=8)
        x, side = (low - 0.015, "right") if low > 0.15 else (high + 0.015, "left")
        panel.text(x, y, count, ha=side, va="center", fontsize=9)
        rows.append([pair, count, f"{low:.0%} to {high:.0%}"])
    if floor is not None and not partly.any():
        tasks = runs["task_id"].nunique()
        panel.axvline(floor / tasks, color=GREY, linestyle=":", zorder=0)
        panel.text(floor / tasks + 0.01, -0.55, "always hand over", color=GREY, fontsize=9)
    panel.set_yticks(range(len(rates)), list(rates))
    panel.set(xlim=(0, 1.02), ylim=(len(rates) - 0.5, -1))
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    about = "A dot for each pair's success rate, on a bar that spans its 95% interval."
    return Picture(figure, about, table(["pair", "success", "interval"], rows))


def slices(runs: pd.DataFrame) -> Picture:
    runs = first_repeat(runs)
    sizes = runs.groupby("slice", sort=False)["task_id"].nunique()
    right = pd.DataFrame(
        {pair: part.groupby("slice")["success"].sum() for pair, part in by_pair(runs)}
    )
    right = right.loc[sizes.index].T.astype(int)
    figure, (panel,) = canvas("Success in each slice", height=3.8)
    panel.imshow(right / sizes, cmap="Greys", vmin=0, vmax=1.25, aspect="auto")
    cells = [
        [f"{n}/{size}" for n, size in zip(row, sizes, strict=True)] for row in right.to_numpy()
    ]
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            dark = right.iloc[y].iloc[x] / sizes.iloc[x] > 0.65
            panel.text(x, y, cell, ha="center", va="center", fontsize=9, color="w" if dark else "k")
    panel.set_xticks(range(len(sizes)), sizes.index, rotation=30, ha="right")
    panel.set_yticks(range(len(right)), right.index)
    rows = [[pair, *row] for pair, row in zip(right.index, cells, strict=True)]
    about = "A heatmap of pairs against slices. Darker is better; each cell gives right/tasks."
    return Picture(figure, about, table(["pair", *(name[:6] for name in sizes.index)], rows))


def success_against_tokens(runs: pd.DataFrame) -> Picture:
    runs = first_repeat(runs)
    figure, (panel,) = canvas("What success costs in tokens", height=4)
    markers = dict(zip(sorted(set(runs["model"]), reverse=True), cycle("o^sDv"), strict=False))
    rows, named = [], set()
    for pair, part in by_pair(runs):
        tokens, rate = part["tokens"].astype(float).mean(skipna=False), part["success"].mean()
        design, model = part.iloc[0][["design", "model"]]
        if pd.isna(tokens):
            rows.append([pair, f"{rate:.0%}", "unknown", "unknown"])
            continue
        panel.plot(tokens, rate, markers[model], color=colour(design), markersize=11, mec="white")
        shift = (9, -3) if design != "agent" else (-36, -3)  # the two agents land close together
        if (design, rate) not in named:  # so does one design that is as good on any model
            panel.annotate(design, (tokens, rate), shift, textcoords="offset points", fontsize=9)
        named.add((design, rate))
        dollars = 1000 * part["cost"].astype(float).mean(skipna=False)
        rows.append([pair, f"{rate:.0%}", f"{tokens:,.0f}", f"{dollars:.2f}"])
    for model, marker in markers.items():
        panel.plot([], [], marker, color=GREY, label=model)
    panel.legend(frameon=False, loc="lower left", fontsize=9)
    panel.margins(x=0.22)
    panel.set_ylabel("success")
    panel.set(xlabel="tokens for a ticket, in and out", xlim=(0, None), ylim=(0, 1.09))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    about = "Success against tokens, one point for each pair. Up and to the left is better."
    return Picture(figure, about, table(["pair", "success", "tokens", "$ per 1,000 tickets"], rows))


def harm(runs: pd.DataFrame) -> Picture:
    columns = {
        "wrong_change": "Wrong changes",
        "dollars_at_stake": "Dollars at stake",
        "missed_person": "Missed hand-overs",
    }
    totals = by_pair(first_repeat(runs))[list(columns)].sum(skipna=False).astype(float)
    columns = {name: title for name, title in columns.items() if totals[name].notna().any()}
    totals = totals[list(columns)]
    figure, panels = canvas(*columns.values())
    for panel, column in zip(panels, columns, strict=True):
        bars(panel, totals[column])
    rows = [[pair, *(f"{n:,.0f}" for n in counts)] for pair, *counts in totals.itertuples()]
    about = "Bar charts of what each pair got wrong. Shorter is better."
    return Picture(figure, about, table(["pair", *map(str.lower, columns.values())], rows))


def grid(runs: pd.DataFrame) -> Picture:
    runs = first_repeat(runs)
    tasks = runs.drop_duplicates("task_id")
    tasks = pd.concat(part for _, part in tasks.groupby("slice", sort=False))
    solved = pd.DataFrame(
        {pair: part.set_index("task_id")["success"] for pair, part in by_pair(runs)}
    )
    solved = solved.loc[tasks["task_id"]].T.astype(int)
    figure, (panel,) = canvas("Every task under every pair; orange is a failure", height=3)
    shades = ListedColormap([ORANGE, "#e5e7eb"])
    panel.pcolormesh(solved, cmap=shades, vmin=0, vmax=1, edgecolors="white", linewidth=0.4)
    sizes = tasks.groupby("slice", sort=False).size()
    panel.vlines(sizes.cumsum()[:-1], 0, len(solved), color="black", linewidth=0.8)
    panel.set_xticks(sizes.cumsum() - sizes / 2, sizes.index, rotation=30, ha="right")
    panel.set_yticks([y + 0.5 for y in range(len(solved))], solved.index)
    panel.invert_yaxis()
    marks = solved.T.map(lambda right: "." if right else "x")
    marks = marks.groupby(tasks["slice"].to_numpy(), sort=False).sum()
    rows = [[pair, " ".join(marks[pair])] for pair in solved.index]
    about = "A grid with a row for each pair and a column for each task. Below, x is a failure."
    return Picture(figure, about, table(["pair", "tasks, slice by slice"], rows, left=2))
