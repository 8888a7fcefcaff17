"""A month's cost, against sums worked out by hand."""

from collections import Counter

import pandas as pd
import pytest

from larkfield import BadInput, Bench
from larkfield.measure import frames
from larkfield.measure.economics import Assumptions, dials, monthly_cost, turning_points


@pytest.fixture
def runs(bench):
    """Three runs of `fixed`: one right, one handed over and one wrong."""
    tasks = [bench.task(name) for name in ("T-90103", "T-91592", "T-96636")]
    return frames.frame(Bench(tasks, desk=bench.desk).evaluate("fixed"))


def month(runs, **given):
    (row,) = monthly_cost(runs, Assumptions(100, 10, 3, **given)).to_dict("records")
    return row


def test_a_months_cost_by_hand(runs):
    cost = month(runs, mix={"simple": 2, "new_wording": 1, "open_ended": 1})
    assert (cost["hand-overs"], cost["mistakes"]) == (75, 250)
    assert cost["model calls"] == pytest.approx((runs["cost"] * [50, 25, 25]).sum())


def test_prices_are_dollars_for_a_million_tokens_of_the_named_model(runs):
    runs = runs.assign(tokens_in=2_000, tokens_out=100)
    assert month(runs, prices={"chat-strong": (3, 15)})["model calls"] == pytest.approx(0.75)
    assert month(runs, prices={"chat-strong": (0, 0)})["model calls"] == 0
    assert month(runs, prices={"another": (3, 15)}) == month(runs)


def test_weights_count_alone_and_within_each_slice_of_a_mix(runs):
    runs = runs.assign(weight=[6, 3, 1], slice=["a", "a", "b"])
    alone, mixed = month(runs), month(runs, mix={"a": 1, "b": 1})
    assert (alone["hand-overs"], alone["mistakes"]) == pytest.approx((90, 100))
    assert (mixed["hand-overs"], mixed["mistakes"]) == pytest.approx((50, 500))
    with pytest.raises(BadInput, match="no tickets"):
        month(runs.assign(weight=0))


def test_an_unknown_cost_stays_unknown_unless_the_mix_leaves_it_out(runs):
    runs.loc[2, ["cost", "tokens_in"]] = pd.NA
    assert pd.isna(month(runs)["total"])
    assert pd.isna(month(runs, prices={"chat-strong": (1, 1)})["total"])
    assert month(runs, mix={"simple": 1})["total"] == pytest.approx(100 * runs["cost"][0])


def test_a_turning_point_by_hand(runs):
    """One pair hands over the ticket that the other gets wrong, and their calls are free."""
    wrong = runs.assign(cost=0.0)
    careful = wrong.assign(pair="careful", outcome=["resolve", *["hand_to_person"] * 2])
    turns = turning_points(pd.concat([wrong, careful], ignore_index=True), Assumptions(9, 10, 3))
    assert [(turn.figure, turn.at, turn.winner) for turn in turns] == [
        ("a mistake", pytest.approx(3), "fixed on chat-strong"),
        ("a hand-over", pytest.approx(10), "fixed on chat-strong"),
    ]


@pytest.mark.parametrize("hard", [{}, {"open_ended": 0, "policy_edge": 0}])
def test_the_winner_changes_at_each_turning_point_and_not_before(bench, hard):
    runs = frames.results(bench, ["fixed", "router", "agent"])
    mix = dict(Counter(task.slice for task in bench.tasks)) | hard
    given = Assumptions(prices={"chat-strong": (1, 4)}, mix=mix)
    changed = {figure: change for figure, *_, change in dials(runs, given)}
    turns = [*turning_points(runs, given)]
    assert turns
    for turn in turns:
        near, past = (turn.now + times * (turn.at - turn.now) for times in (0.9999, 1.0001))
        winners = [monthly_cost(runs, changed[turn.figure](x)).index[0] for x in (near, past)]
        assert winners == [monthly_cost(runs, given).index[0], turn.winner]
