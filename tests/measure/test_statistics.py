"""Our few lines of statistics, against SciPy's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from larkfield.measure.statistics import paired_p, pass_k, wilson


@given(st.integers(0, 70), st.integers(0, 70))
def test_wilson_and_the_paired_test(wins, losses):
    if wins + losses == 0:
        assert paired_p(0, 0) == 1
        return
    test = stats.binomtest(wins, wins + losses)
    interval = tuple(test.proportion_ci(method="wilson"))
    assert wilson(wins, wins + losses) == pytest.approx(interval, abs=1e-12)
    assert paired_p(wins, losses) == pytest.approx(test.pvalue)


@given(st.lists(st.lists(st.booleans(), min_size=3, max_size=3), min_size=1), st.integers(1, 3))
def test_pass_k_is_the_chance_of_drawing_only_successes(tries, k):
    chances = [stats.hypergeom.pmf(k, 3, sum(runs), k) for runs in tries]
    assert pass_k(tries, k) == pytest.approx(sum(chances) / len(tries))
