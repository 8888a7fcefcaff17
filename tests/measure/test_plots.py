"""A plot shows every pair, hides none behind another, and carries its numbers."""

from itertools import combinations
from math import dist

import pytest
from matplotlib.text import Annotation

from larkfield import BadInput
from larkfield.lessons import reliability
from larkfield.measure import frames, plots


@pytest.fixture(scope="module")
def runs(bench):
    return frames.results(bench, ["fixed", "router", "agent", "agent_structured"])


@pytest.mark.parametrize(
    "plot",
    [
        *(plots.success, plots.slices, plots.success_against_tokens, plots.harm, plots.grid),
        *(reliability.spread, reliability.every_time, reliability.compounding),
    ],
)
def test_each_pair_is_drawn_or_named_as_left_out(runs, plot):
    picture = plot(runs)
    drawn = {row[0] for row in picture.numbers.cells}
    assert all(pair in drawn or pair in picture.description for pair in runs["pair"].unique())


def test_no_marker_or_name_hides_another(runs):
    picture = plots.success_against_tokens(runs)
    picture.figure.draw_without_rendering()
    (panel,), point = picture.figure.axes, picture.figure.dpi / 72
    spots = {mark: panel.transData.transform(mark.get_xydata()[0]) for mark in panel.lines}
    close = [(a, b) for a, b in combinations(spots, 2) if dist(spots[a], spots[b]) < 9 * point]
    assert close and all(b.get_mfc() == "none" and b.get_ms() > a.get_ms() for a, b in close)
    names = [n for n in panel.texts if isinstance(n, Annotation) and n.get_text()]
    rooms = [name.get_window_extent() for name in names]
    assert len(rooms) == len(spots) == runs["pair"].nunique() and panel.get_legend() is None
    assert not any(a.overlaps(b) for a, b in combinations(rooms, 2))


def test_unrecorded_runs_are_never_plotted_as_a_score(bench):
    with pytest.raises(BadInput, match="70 runs are missing"):
        plots.success(frames.frame(bench.evaluate("agent", "chat-small")))
