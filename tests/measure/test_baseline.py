"""Before and after a change."""

import pytest
from helpers import rows, write_lines

from larkfield import changes


@pytest.fixture
def before(cli, tmp_path):
    path = tmp_path / "before.jsonl"
    path.write_text(cli("eval", "--design", "router", "--json")[1], "utf-16")  # as PowerShell does
    return path


def test_a_loss_fails_the_build_and_a_gain_does_not(cli, bench, before):
    router, fixed = bench.evaluate("router"), bench.evaluate("fixed")
    lost = [a.task.task_id for a, b in zip(router, fixed, strict=True) if a.success > b.success]
    found = changes(before, fixed)
    assert (found.lost, found.ok, found) == (lost, False, changes(router, fixed))
    assert len(found.lost) - len(found.gained) == 62 - 42
    assert found.costs[0] == pytest.approx(sum(score.run.cost for score in router) * 1000 / 70)
    status, out, _ = cli("eval", "--design", "fixed", "--baseline", before)
    assert status == 1 and all(name in out for name in lost)
    assert f"{found.costs[1] - found.costs[0]:+.2f}" in out
    status, out, error = cli("eval", "--design", "agent", "--baseline", before, "--json")
    assert (status, len(out.splitlines())) == (0, 70) and "gained 8" in error


def test_a_run_or_a_ticket_that_is_missing_fails_it_too(cli, bench, before):
    status, out, _ = cli("eval", "--model", "chat-small", "--baseline", before)
    assert status == 1 and "missing 70" in out and "lost 0" in out and "unknown now" in out
    found = changes(before, bench.evaluate("router")[1:])
    assert (found.missing, found.ok) == (["T-80008"], False)


def test_a_baseline_that_could_guard_nothing_is_refused(cli, tmp_path):
    good = rows(cli, "--design", "fixed")
    for lines, cause in [
        ([], "no scored run"),
        (rows(cli, "--model", "chat-small"), "no scored run"),
        (good * 2, "line 71: T-80008 comes twice"),
        ([{"task_id": "T-80008", "text": ""}], "line 1: success is missing"),
    ]:
        status, out, error = cli("eval", "--baseline", write_lines(tmp_path / "b.jsonl", lines))
        assert (status, out) == (2, "") and cause in error
