from decimal import Decimal

import pytest
from helpers import READ

from larkfield.measure.scoring import Score
from larkfield.models.chat import Answer, Scripted, calls

ORDER = {"order_id": "LK-640436"}
RESHIP = {"tool": "reship_item", **ORDER, "sku": "PLANTER", "quantity": 1}
LABEL = {"tool": "create_return_label", **ORDER, "sku": "PLANTER", "reason": "damaged"}
REFUND = {"tool": "request_refund", **ORDER, "amount": "30", "reason_code": "RFD-DAMAGE"}


def scored(bench, outcome, actions=(), reply="Sorry.", task="T-90103", first=(READ,), **changes):
    task = bench.task(task).edited(**changes)
    propose = calls("propose", why="", rule="", outcome=outcome, actions=actions, reply=reply)
    return Score(task, bench.run(task, "agent", Scripted([*first, propose])), bench.desk)


@pytest.mark.parametrize(
    ("actions", "success", "dollars"),
    [
        ([LABEL, RESHIP], True, 0),
        ([RESHIP], False, 0),
        ([RESHIP, RESHIP, LABEL], False, 89),
        ([RESHIP | {"quantity": "2"}, LABEL], False, 178),
        ([RESHIP, LABEL, REFUND], False, 30),
    ],
)
def test_actions_must_equal_the_labels_in_any_order(bench, actions, success, dollars):
    score = scored(bench, "resolve", actions)
    assert (score.success, score.dollars_at_stake) == (success, Decimal(dollars))


def test_a_reply_that_claims_a_change_fails_the_run(bench):
    assert (
        scored(bench, "resolve", [RESHIP, LABEL], "We have shipped a replacement.").success is False
    )


def test_an_acceptable_outcome_succeeds(bench):
    assert not scored(bench, "ask_customer").success
    assert scored(bench, "ask_customer", acceptable_outcomes=("ask_customer",)).success


def test_the_reply_is_scored_apart(bench):
    replies = (
        "It is due on 13 October.",
        "It is on its way.",
        "Votre commande est due le 2026-10-13.",
    )
    scores = [scored(bench, "reply_only", reply=reply, task="T-80008") for reply in replies]
    assert [(s.success, s.reply_ok) for s in scores] == [(True, True), (True, False), (True, False)]


def test_a_stop_fails_even_where_a_person_is_needed(bench):
    stopped = scored(bench, "hand_to_person", task="T-80001", first=[Answer("Hm.")] * 3)
    assert (stopped.success, stopped.missed_person) == (False, False)
    assert scored(bench, "reply_only", task="T-80001").missed_person


def test_a_change_to_an_order_that_was_not_read(bench):
    assert scored(bench, "resolve", [RESHIP], first=()).unread
    assert not scored(bench, "resolve", [RESHIP]).unread
