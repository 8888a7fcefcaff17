"""In guarded and wary, a reply says nothing that its proposal lacks."""

from typing import Literal

import pytest

from larkfield import Action, Answer, Proposal, Scripted, in_plain_words, person, with_true_reply
from larkfield.designs.replies import false_promises, words_for
from larkfield.shop.actions import Refund

FEE = Refund(order_id="LK-640436", amount="6.95", reason_code="RFD-LATE")
LATE = Proposal("resolve", "W2", "Order LK-640436 is 7 business days late.", [FEE])


def reply_to(bench, proposal, *drafts):
    episode = bench.episode("T-90103", model=Scripted([*map(Answer, drafts)]))
    return with_true_reply(proposal, episode).reply


def test_a_true_draft_is_kept(bench):
    draft = "Sorry that it is 7 days late. Once it is approved, we will refund $6.95."
    assert reply_to(bench, LATE, draft) == draft


@pytest.mark.parametrize(
    "draft",
    [
        "We will refund $6.95 and send a new planter.",
        "We will refund $69.50.",
        "We will refund $6.95 within 3 days.",
        "Your $6.95 has been refunded.",
        "We've cancelled the order, and will refund $6.95.",
        "We cannot offer a refund.",
        "",
    ],
)
def test_an_untrue_draft_gives_way_to_a_plain_sentence(bench, draft):
    assert reply_to(bench, LATE, draft) == (
        "Order LK-640436 is 7 business days late. "
        "Once a colleague approves it, we will refund $6.95."
    )


def test_a_hand_over_asks_no_model_and_keeps_its_reason_from_the_customer(bench):
    proposal = person("H4", "It may be fraud.")
    assert reply_to(bench, proposal, "We will refund it.") == in_plain_words(proposal)
    assert "fraud" not in in_plain_words(proposal)


def test_an_action_of_your_own_is_known_by_its_name():
    class Credit(Action):
        tool: Literal["issue_credit"] = "issue_credit"

    nothing = Proposal("reply_only", "B1", "The invoice is right.")
    assert false_promises("Sorry for the issue. We will credit you.", nothing, [Credit]) == [
        "We will credit you."
    ]


@pytest.mark.parametrize("design", ["guarded", "wary"])
def test_no_shipped_reply_promises_what_its_proposal_lacks(bench, design):
    runs = [recorded for recorded in bench.recorded() if recorded[0] == design]
    scores = [score for recorded in runs for score in bench.evaluate(*recorded)]
    assert len(scores) >= 210 and all(score.reply for score in scores)
    assert [score.reply for score in scores if score.false_promises] == []
    for score in scores:
        if score.run.proposal.outcome == "hand_to_person":
            assert not any(words_for(kind).search(score.reply) for kind in bench.desk.actions)
