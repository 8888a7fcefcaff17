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


@pytest.mark.parametrize(
    "reply",
    [
        "We have processed your order for a refund of the full amount.",
        "We'll send you a replacement right away.",
        "We cannot refund it, but we will replace it at no cost.",
        "A return label is on its way.",
        "Nous allons vous rembourser.",
    ],
)
def test_a_promise_of_what_the_proposal_lacks_fails_the_reply(bench, reply):
    score = scored(bench, "hand_to_person", reply=reply, task="T-80001", language="other")
    assert (score.success, score.reply_ok) == (True, False)


@pytest.mark.parametrize(
    "reply",
    [
        "We will not be able to offer a refund.",
        "A colleague will look into your refund request.",
        "Would you prefer a refund, or shall we send another?",
    ],
)
def test_a_mention_is_no_promise(bench, reply):
    assert scored(bench, "hand_to_person", reply=reply, must_say=("refund",)).reply_ok


def test_a_proposed_action_may_be_promised_and_no_other(bench):
    reply = "We will send a replacement, and we will send a return label."
    assert scored(bench, "resolve", [RESHIP, LABEL], reply).reply_ok
    assert scored(bench, "resolve", [RESHIP], reply).false_promises == [
        "we will send a return label."
    ]


def test_with_nothing_to_check_a_reply_is_unknown(bench):
    assert scored(bench, "reply_only", must_say=(), must_not_say=()).reply_ok is None
