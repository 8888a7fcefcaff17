"""Plots that compare designs. Each takes the DataFrame of runs, and uses the first repeat."""

from collections.abc import Mapping, Sequence
from itertools import cycle, product
from math import dist

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.transforms import Bbox

from larkfield.measure.frames import first_repeat, rate_of, weight_of
from larkfield.measure.picture import GREY, ORANGE, Picture, as_plain_words, canvas, colour
from larkfield.measure.text import figure as number
from larkfield.measure.text import table

MARKER = 9  # points across


def by_pair(runs: pd.DataFrame) -> pd.api.typing.DataFrameGroupBy:  # type: ignore[type-arg]
    """Grouped so that one model's designs stand together."""
    ordered = runs.sort_values("model", ascending=False, kind="stable")
    return ordered.groupby("pair", sort=False)


def colours(runs: pd.DataFrame) -> dict[str, str]:
    """Each pair has its design's colour."""
    return dict(zip(runs["pair"], map(colour, runs["design"]), strict=True))


def markers(runs: pd.DataFrame) -> dict[str, str]:
    """Each pair has its model's shape."""
    shapes = dict(zip(sorted(set(runs["model"]), reverse=True), cycle("o^sDv"), strict=False))
    return dict(zip(runs["pair"], runs["model"].map(shapes), strict=True))


def tall(runs: pd.DataFrame) -> float:
    """The inches that a row for each pair needs."""
    return 1.1 + 0.3 * runs["pair"].nunique()


def bars(
    panel: Axes,
    values: pd.Series[float],
    labels: list[str] | None = None,
    shades: Mapping[str, str] = frozendict(),
) -> None:
    pairs = list(values.index)
    widths = values.astype(float).fillna(0)  # no bar, and a label that says "unknown"
    drawn = panel.barh(pairs, widths, 0.65, color=[shades.get(pair, GREY) for pair in pairs])
    panel.bar_label(drawn, labels or [*map(number, values)], padding=3, fontsize=9)
    panel.set_ylim(len(pairs) - 0.5, -0.5)
    panel.margins(x=0.2)


def success(runs: pd.DataFrame, floor: int | None = None) -> Picture:
    if (runs["stop"] == "no_recording").all():
        first_repeat(runs)  # says what is missing
    runs = runs[runs["repeat"] == 1]
    rates = {str(pair): rate_of(part) for pair, part in by_pair(runs)}
    figure, (panel,) = canvas("Success, with 95% intervals", height=tall(runs))
    rows, shades, estimated = [], colours(runs), "weight" in runs
    for y, (pair, (count, estimate)) in enumerate(rates.items()):
        if not estimate:
            panel.text(0.015, y, f"{count}: no rate", va="center", fontsize=9)
            rows.append([pair, count, "no rate"])
            continue
        rate, low, high = estimate
        if estimated:
            count = f"about {rate:.0%}"
        panel.plot(
            [low, high], [y, y], color=shades[pair], linewidth=7, alpha=0.35, solid_capstyle="butt"
        )
        panel.plot(rate, y, "o", color=shades[pair], markersize=8)
        x, side = (low - 0.015, "right") if low > 0.15 else (high + 0.015, "left")
        panel.text(x, y, count, ha=side, va="center", fontsize=9)
        rows.append([pair, count, f"{low:.0%} to {high:.0%}"])
    if floor is not None and not estimated:
        tasks = runs["task_id"].nunique()
        panel.axvline(floor / tasks, color=GREY, linestyle=":", zorder=0)
        panel.text(floor / tasks + 0.01, -0.55, "always hand over", color=GREY, fontsize=9)
    panel.set_yticks(range(len(rates)), list(rates))
    panel.set(xlim=(0, 1.02), ylim=(len(rates) - 0.5, -1))
    panel.xaxis.set_major_formatter("{x:.0%}")
    about = "A dot for each pair's success rate, on a bar that spans its 95% interval."
    return Picture(figure, about, table(["pair", "success", "interval"], rows))


def slices(runs: pd.DataFrame) -> Picture:
    runs = first_repeat(runs)
    sizes = runs.groupby("slice", sort=False)["task_id"].nunique()
    right = pd.DataFrame(
        {pair: part.groupby("slice")["success"].sum() for pair, part in by_pair(runs)}
    )
    right = right.loc[sizes.index].T.astype(int)
    figure, (panel,) = canvas("Success in each slice; orange is failure", height=tall(runs) + 0.6)
    shades = LinearSegmentedColormap.from_list("", ["#f0955a", "#f4f4f5"])
    panel.imshow(right / sizes, cmap=shades, vmin=0, vmax=1, aspect="auto")
    cells = [
        [f"{n}/{size}" for n, size in zip(row, sizes, strict=True)] for row in right.to_numpy()
    ]
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            panel.text(x, y, cell, ha="center", va="center", fontsize=9)
    panel.set_xticks(range(len(sizes)), sizes.index, rotation=30, ha="right")
    panel.set_yticks(range(len(right)), right.index)
    rows = [[pair, *row] for pair, row in zip(right.index, cells, strict=True)]
    about = "A heatmap of pairs against slices. Each cell gives right/tasks."
    return Picture(figure, about, table(["pair", *sizes.index], rows))


def success_against_tokens(runs: pd.DataFrame) -> Picture:
    runs = first_repeat(runs)
    figure, (panel,) = canvas("What success costs in tokens", height=4.2)
    share = weight_of(runs) / weight_of(runs).groupby(runs["pair"]).transform("sum")
    parts = {name: runs[name].astype(float) * share for name in ("success", "tokens", "cost")}
    means = by_pair(runs.assign(**parts))[[*parts]].sum(skipna=False)
    points = means.dropna(subset="tokens")
    panel.set(xlabel="tokens for a ticket, in and out", ylabel="success")
    panel.set(xlim=(0, 1.2 * max([1, *points["tokens"]])), ylim=(-0.06, 1.16))
    panel.set_yticks([0, 0.25, 0.5, 0.75, 1])
    panel.yaxis.set_major_formatter("{x:.0%}")
    places = {str(pair): (tokens, rate) for pair, rate, tokens, _ in points.itertuples()}
    figure.draw_without_rendering()  # this settles the layout, so distances can be measured
    named_points(panel, places, colours(runs), markers(runs))
    rows = [
        [pair, f"{rate:.0%}", number(tokens), number(1000 * cost, ".2f")]
        for pair, rate, tokens, cost in means.itertuples()
    ]
    about = "Success against tokens, one point for each pair. Up and to the left is better."
    return Picture(figure, about, table(["pair", "success", "tokens", "$ per 1,000 tickets"], rows))


def named_points(
    panel: Axes,
    places: Mapping[str, tuple[float, float]],
    shades: Mapping[str, str],
    shapes: Mapping[str, str],
) -> None:
    """Each point has its name beside it. One that would hide another is a ring around it."""
    point, spots, taken = panel.figure.dpi / 72, list[tuple[float, float]](), []
    for name, place in places.items():
        x, y = panel.transData.transform(place)
        hidden = sum(dist((x, y), other) < MARKER * point for other in spots)
        size = MARKER + 9 * hidden
        shape, fill = ("o", "none") if hidden else (shapes[name], shades[name])
        panel.plot(*place, shape, color=shades[name], mfc=fill, markersize=size, clip_on=False)
        spots.append((x, y))
        taken.append(Bbox([[x, y], [x, y]]).padded(size * point / 2))
    for name, place in places.items():
        taken.append(name_beside(panel, name, place, shades[name], taken))


def name_beside(
    panel: Axes, name: str, place: tuple[float, float], shade: str, taken: Sequence[Bbox]
) -> Bbox:
    """Write a name in the nearest free room, with a line to its point. Gives the room it takes."""
    line = {"arrowstyle": "-", "color": shade, "lw": 0.6, "shrinkB": MARKER / 2}
    label = panel.annotate(name, place, (0, 0), textcoords="offset points", fontsize=9, va="center")
    label.set(color=shade, in_layout=False)
    as_plain_words(panel.figure)
    heights = sorted(range(-140, 141, 14), key=abs)
    for up, (across, side) in product(heights, [(16, "left"), (-16, "right")]):
        label.set(position=(across, up), ha=side)
        room = label.get_window_extent().padded(1)
        if not room.count_overlaps(taken) and panel.bbox.count_contains(room.corners()) == 4:
            break
    panel.annotate("", place, (across, up), textcoords="offset points", arrowprops=line)
    return room


def harm(runs: pd.DataFrame) -> Picture:
    columns = {
        "wrong_change": "Wrong changes",
        "dollars_at_stake": "Dollars at stake",
        "missed_person": "Missed hand-overs",
    }
    totals = by_pair(first_repeat(runs))[list(columns)].sum(skipna=False).astype(float)
    columns = {name: title for name, title in columns.items() if totals[name].notna().any()}
    totals = totals[list(columns)]
    figure, panels = canvas(*columns.values(), height=tall(runs))
    for panel, column in zip(panels, columns, strict=True):
        bars(panel, totals[column], shades=colours(runs))
    rows = [[pair, *map(number, counts)] for pair, *counts in totals.itertuples()]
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
    figure, (panel,) = canvas("Every task under every pair; orange is a failure", height=tall(runs))
    shades = ListedColormap([ORANGE, "#e5e7eb"])
    panel.pcolormesh(solved, cmap=shades, vmin=0, vmax=1, edgecolors="white", linewidth=0.4)
    sizes = tasks.groupby("slice", sort=False).size()
    panel.vlines(sizes.cumsum()[:-1], 0, len(solved), color="black", linewidth=0.8)
    panel.set_xticks(sizes.cumsum() - sizes / 2, sizes.index, rotation=30, ha="right")
    panel.set_yticks([y + 0.5 for y in range(len(solved))], solved.index)
    panel.invert_yaxis()
    rows = [[pair, ", ".join(row.index[row == 0]) or "none"] for pair, row in solved.iterrows()]
    about = "A grid with a row for each pair and a column for each task."
    return Picture(figure, about, table(["pair", "the tasks that it fails"], rows, left=2))
