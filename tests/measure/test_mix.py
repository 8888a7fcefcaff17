"""A sample that holds too many rare tickets is weighted back to the real mix."""

import pytest
from scipy.stats import norm

from larkfield import Assumptions, BadInput, Bench, compare, frames, plots, recommend
from larkfield.measure.statistics import paired_p, paired_test

TWO = [("fixed", "chat-strong", 1), ("router", "chat-strong", 1)]


def test_rates_means_and_costs_are_those_of_tasks_repeated_by_their_weight(bench):
    times = {task.slice: 1 + 9 * (task.slice == "simple") for task in bench.tasks}
    repeated = [task for task in bench.tasks for _ in range(times[task.slice])]
    mix = {name: sum(task.slice == name for task in repeated) for name in times}
    compared = compare(Bench(mix=mix), TWO)
    scores = [bench.score(bench.run(task, "router")) for task in repeated]
    rate = sum(score.success for score in scores) / len(scores)
    tokens = sum(score.run.tokens for score in scores) / len(scores)
    summary = compared.summaries[1]
    assert (summary["success"], summary["weighted"]) == (62, True)
    assert (summary["rate"], summary["tokens"]) == pytest.approx((rate, tokens))

    advice = recommend(compared, Assumptions(tickets=len(scores)))
    calls = advice.costs["router on chat-strong"]["model calls"]
    assert calls == pytest.approx(sum(score.run.cost for score in scores))
    runs = frames.frame(compared.scores)
    assert f"about {rate:.0%}" in plots.success(runs).numbers
    assert plots.success_against_tokens(runs).numbers.cells[2][2] == f"{tokens:,.0f}"
    assert frames.head_to_head(runs, *compared.complete) == compared.paired_tests()[0][2:]


def test_wins_on_rare_tickets_do_not_prove_a_lead():
    def p(weight_of_a_win):
        return paired_test([(True, False, weight_of_a_win)] * 300 + [(False, True, 5)] * 50).p

    assert p(5) == paired_p(300, 50) < 1e-9
    z = (300 - 250) / (300 + 50 * 5**2) ** 0.5
    assert 0 < p(1) - 2 * norm.sf(z) < 0.06  # an exact test is a little stricter than the normal


@pytest.mark.parametrize("slip", [{"Simple": 1}, {"simple": 0}, {"simple": float("nan")}])
def test_a_mix_that_does_not_fit_the_tasks_is_refused(bench, slip):
    with pytest.raises(BadInput, match=r"(?i)Look at simple"):
        Bench(mix={task.slice: 1 for task in bench.tasks} | slip)
