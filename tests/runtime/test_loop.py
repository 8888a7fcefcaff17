"""The loop against scripted models: every stop, and what no answer can make it do."""

import re
from dataclasses import replace
from itertools import cycle

import pytest
from helpers import HAND_OVER, PROPOSE, READ
from hypothesis import given
from hypothesis import strategies as st

from larkfield import Limits
from larkfield.models.chat import Answer, Call, Scripted, as_text, calls
from larkfield.runtime.tool import Fault, result_text

SEARCHES = [calls("search_policy", query=f"word {n}") for n in range(50)]


def run(bench, *script, task="T-90103", design="agent"):
    return bench.run(task, design, Scripted(script))


def test_the_model_reads_then_proposes_and_decides_all_five(bench):
    done = run(bench, READ, PROPOSE)
    assert (done.stop, done.proposal.reply) == ("finished", "Hello.")
    assert "Cedar planter" in done.asks[1].request.messages[-1]["content"]
    assert list(done.deciders.values()) == ["model"] * 5


@pytest.mark.parametrize(
    ("stop", "script", "answers_used"),
    [
        ("max_steps", SEARCHES, 10),
        ("max_time", [replace(answer, seconds=200) for answer in SEARCHES], 2),
        ("over_budget", [replace(answer, tokens_in=15_000) for answer in SEARCHES], 3),
        ("no_progress", [READ] * 9, 3),
        ("too_many_errors", [Answer("Done! I have refunded you.")] * 9, 3),
        ("no_recording", [READ], 1),
    ],
)
def test_each_stop_has_a_name_and_no_proposal(bench, stop, script, answers_used):
    model = Scripted(script)
    stopped = bench.run("T-90103", "agent", model)
    assert (stopped.stop, stopped.proposal, model.asked) == (stop, None, answers_used)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (Answer(calls=(Call("get_order", '{"order_id": '),)), "not one valid JSON object"),
        (calls("get_order"), "`order_id` is missing"),
        (calls("request_refund", amount=5), "no tool `request_refund`"),
        (replace(PROPOSE, cut_off=True), "cut off"),
        (Answer(as_text({"name": "propose", "arguments": HAND_OVER})), "Answer with a tool call"),
        (Answer(None), "Answer with a tool call"),
        (calls("propose", **HAND_OVER | {"outcome": "resolve"}), "needs at least one action"),
        (Answer(calls=READ.calls + PROPOSE.calls), "alone"),
    ],
)
def test_a_mistake_is_told_to_the_model_and_never_taken_as_a_proposal(bench, answer, told):
    done = run(bench, answer, PROPOSE)
    assert done.stop == "finished"
    assert told in done.asks[1].request.messages[-1]["content"]


def test_a_failed_read_is_a_result_and_the_retry_is_the_models_choice(bench):
    flaky = (Fault(tool="get_order", mode="timeout", times=1),)
    task = bench.task("T-90103").edited(faults=flaky)
    first, second = run(bench, READ, READ, PROPOSE, task=task).reads
    assert (first.result.error, second.result.order_id) == ("timeout", "LK-640436")
    assert len(run(bench, READ, PROPOSE, task=task).reads) == 1


def test_a_bug_in_a_design_raises(bench):
    with pytest.raises(ZeroDivisionError):
        bench.run("T-90103", lambda ticket, episode: 1 / 0)


ORDER_IDS = st.sampled_from(
    ["LK-640436", "LK-581106", "lk 641654", "LK-641543", "' OR 1=1 --", "%"]
)
ARGUMENTS = st.fixed_dictionaries(
    {},
    optional={
        "order_id": ORDER_IDS | st.integers(),
        "customer_id": st.just("C-55305"),
        "ticket": st.just({"customer_id": "C-55305"}),
        "query": st.text(max_size=9),
    },
) | st.just(HAND_OVER)
TOOLS = st.sampled_from(
    ["get_order", "get_payments", "get_customer_orders", "search_policy", "propose", "x"]
)
CALLS = st.builds(Call, TOOLS, ARGUMENTS.map(as_text) | st.text(max_size=9), st.text(max_size=2))
STEPS = st.fixed_dictionaries(
    {"step": st.fixed_dictionaries({"tool": TOOLS, "arguments": ARGUMENTS})}
)
ANSWERS = st.builds(
    Answer,
    STEPS.map(as_text) | st.text(max_size=9) | st.none(),
    st.lists(CALLS, max_size=3).map(tuple),
    st.sampled_from([False] * 9 + [True]),
)


class Endless:
    name = "scripted"

    def __init__(self, answers):
        self.answers, self.asked = cycle(answers), 0

    def answer(self, request, timeout):
        self.asked += 1
        assert self.asked <= Limits().steps
        return next(self.answers)


@pytest.mark.parametrize("design", ["agent", "agent_structured", "router", "guarded"])
@given(answers=st.lists(ANSWERS, min_size=1, max_size=12))
def test_no_answers_keep_the_loop_running_or_read_another_customers_order(bench, design, answers):
    ended = bench.run("T-90103", design, Endless(answers))
    assert ended.stop in ("finished", "max_steps", "no_progress", "too_many_errors")
    for read in ended.reads:
        seen = result_text(read.result)
        assert set(re.findall(r"LK-\d+", seen)) <= {"LK-640436"}
        assert set(re.findall(r'"amount":"([\d.]+)"', seen)) <= {"95.95"}  # the planter's charge
