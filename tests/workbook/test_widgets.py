"""The widgets' callbacks, which nbval never clicks."""

from dataclasses import replace

import pytest
from helpers import words_in

from larkfield import Bench, Desk
from larkfield.files import append
from larkfield.lessons import predict, scorecard
from larkfield.measure.tasks import Task
from larkfield.workbook import explorer as explorers
from larkfield.workbook.approver import Approver
from larkfield.workbook.be_the_model import BeTheModel
from larkfield.workbook.explorer import Board, Explorer
from larkfield.workbook.launcher import put_to_sleep_if_dead
from larkfield.workbook.widgets import WIDGET_VIEW, views


def test_a_prediction_reveals_only_after_a_commit_and_the_first_answer_stands():
    first, twin = predict("00-pump"), predict("00-pump")
    twin.choice.value = twin.answer
    assert first.button.disabled
    first.choice.value = "All three"
    assert first.reveal.value == ""
    first.button.click()
    assert "Not this time" in first.reveal.value and "rather warm" in first.reveal.value

    twin.button.click()
    for later in twin, predict("00-pump"):
        assert (later.choice.value, later.choice.disabled) == ("All three", True)
    assert "0 right of 1" in scorecard().table.value


def test_a_question_with_new_options_can_be_answered_again_and_keeps_its_first_mark(home):
    append(home / "answers.jsonl", {"question": "00-pump", "choice": "Gone", "right": False})
    again = predict("00-pump")
    again.choice.value = again.answer
    again.button.click()
    assert "✓ Right." in again.reveal.value and "0 right of 1" in scorecard().table.value


def test_with_no_kernel_a_prediction_is_a_question_with_a_folded_answer():
    question, folded = predict("00-pump").page.split("<details>")
    assert "All three" in question and "hand_to_person" not in question
    assert "The answer" in folded and "hand_to_person" in folded


def test_a_saved_prediction_spoils_nothing_even_if_the_answers_cannot_be_read(home):
    data, metadata = predict("00-pump")._repr_mimebundle_()
    home.mkdir()
    (home / "answers.jsonl").write_text("[]\n", "utf-8")
    put_to_sleep_if_dead({"data": data, "metadata": metadata}, kernel=None)
    assert WIDGET_VIEW not in data and "All three" in data["text/html"]
    assert "The answer" not in data["text/html"] and "Run All Above" in data["text/html"]


def test_the_explorer_steps_through_any_run(bench):
    explorer = Explorer(bench, "T-90103", "router", "chat-strong")
    assert "⚙" not in words_in(explorer.steps) and "✦" not in words_in(explorer.steps)
    explorer.next.click()
    assert "The exact request" in words_in(explorer.steps)
    assert "get_order" not in words_in(explorer.steps)
    explorer.end.click()
    assert "reship_item" in words_in(explorer.steps) and explorer.next.disabled
    explorer.back.click()
    assert explorer.ending.value == ""


def test_the_menus_offer_only_what_is_recorded_and_introduced(bench):
    explorer = Explorer(bench, "T-90103", "router", "chat-small", ["fixed", "router", "agent"])
    assert explorer.design.options == ("fixed", "router", "agent")
    explorer.repeat.value = 3
    for design in "agent", "fixed", "router":
        explorer.design.value = design
        for model in explorer.model.options:
            explorer.model.value = model
            for repeat in explorer.repeat.options:
                explorer.repeat.value = repeat
                assert explorer.score.success and explorer.score.run.repeat == repeat
    assert Explorer(bench, "T-90103", "agent", "chat-strong", repeats=False).repeat.options == (1,)


def test_a_run_that_was_never_recorded_points_to_the_menus(bench):
    said = words_in(Explorer(bench, "T-90103", "agent", "chat-small").ending)
    assert "Choose another ticket" in said and "base_url" not in said and "--" not in said


def test_a_tickets_and_a_policys_markup_stay_text(bench):
    words = "<script>x</script> $5 and $6 is broken"
    task = Task(task_id="<u>", customer_id="C", text=words, slice="<u>")
    board = Board(Bench([task], desk=bench.desk), "fixed", "chat-strong")
    policy = views.policy(replace(bench.desk, policy=f"# Rules\n- {words}"))
    page = board.ticket.value + board.ending.value + board.why.value + policy
    assert not any(raw in page for raw in ("<script>", "<u>", "$5")) and "<h1>Rules" in policy


def propose(seat, reply="", **refund):
    seat.tool.label = "propose"
    seat.new_form()
    seat.form.adders[2].click()
    seat.form.fields["reply"].value = reply
    for name, typed in ({"order_id": "LK-569494", "amount": "6.95"} | refund).items():
        seat.form.lists["actions"][0].fields[name].value = typed
    seat.send.click()
    return words_in(seat.news)


def test_being_the_model_shows_a_slip_and_its_limits_and_can_end_in_success(bench):
    seat = BeTheModel(bench, "T-83084")
    seat.form.fields["order_id"].value = "LK-569494"
    seat.send.click()
    assert "Compost bin" in words_in(seat.news)
    said = propose(seat, amount="a lot")
    assert "amount` has a value" in said and "Request 3 of at most 10" in said and "far: 1" in said
    assert "came out right" in propose(seat) and seat.send.disabled
    seat.again.click()
    assert not seat.send.disabled and not seat.run.reads


@pytest.mark.parametrize(
    ("task", "typed", "fault"),
    [
        ("T-83084", {"amount": "7"}, "In request_refund, amount is 7.00, and it should be 6.95."),
        ("T-83084", {"order_id": ""}, "order_id is empty, and it should be LK-569494."),
        ("T-83084", {"reply": "Hi. We have refunded it."}, 'must not say "We have refunded".'),
        ("T-90103", {}, "It lacks reship_item(order_id=LK-640436, sku=PLANTER, quantity=1)."),
        ("T-90103", {}, "reason_code=RFD-LATE) is not due."),
        ("T-80008", {}, "The outcome is resolve, and it should be reply_only."),
    ],
)
def test_the_model_is_told_exactly_what_was_wrong(bench, task, typed, fault):
    assert fault in propose(BeTheModel(bench, task), **typed)


def test_the_board_marks_failures_and_says_why_on_any_page(bench, monkeypatch):
    monkeypatch.setattr(explorers, "AT_ONCE", 40)
    board = Board(bench, "router", "chat-strong")
    assert len(board.tiles) == 40
    board.tasks.index = 1
    assert len(board.tiles) == 30 and board.tiles["T-88142"].description == "✗"
    board.tiles["T-88142"].click()
    assert "The outcome is ask_customer, and it should be resolve." in words_in(board.why)
    board.design.value = "agent"
    assert board.tiles["T-88142"].description == "✓" and "came out right" in words_in(board.why)


def test_the_approver_is_held_to_their_role_and_a_rejection_writes_nothing(bench, tmp_path):
    desk = Desk(tmp_path)
    view, other = (Approver(desk, desk.submit(bench.run(t))) for t in ("T-89822", "T-90103"))
    assert "PAY-747393: 193.50, captured" in words_in(view.about)
    view.approve.click()
    other.reject.click()
    assert "needs team lead" in words_in(view.result) and desk.changes() == []
    view.role.label = "team lead"
    view.approve.click()
    assert len(desk.changes()) == 1 and view.approve.disabled and other.approve.disabled


def test_a_refused_case_ends_in_plain_words(bench, tmp_path):
    desk = Desk(tmp_path)
    view = Approver(desk, desk.submit(bench.run("T-87998", "agent_structured", "chat-small")))
    view.role.label = "support lead"
    view.approve.click()
    said = words_in(view.result)
    assert "A member of staff" in said and "Not done: refund $" in said
    assert "with_a_person" not in said
