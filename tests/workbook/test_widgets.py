"""The widgets' callbacks, which nbval never clicks."""

from larkfield import Bench, Desk
from larkfield.lessons import predict, scorecard
from larkfield.lessons.nb06_measure import every_run
from larkfield.measure.tasks import Task
from larkfield.workbook.approver import Approver
from larkfield.workbook.be_the_model import BeTheModel
from larkfield.workbook.explorer import Board, Explorer
from larkfield.workbook.sliders import Sliders


def test_a_prediction_reveals_only_after_a_commit_and_the_first_answer_stands():
    first, twin = predict("00-pump"), predict("00-pump")
    assert first.button.disabled
    first.choice.value = "All three"
    assert first.reveal.value == ""
    first.button.click()
    assert "Not this time" in first.reveal.value and "rather warm" in first.reveal.value

    twin.choice.value = twin.answer
    twin.button.click()
    for later in twin, predict("00-pump"):
        assert (later.choice.value, later.choice.disabled) == ("All three", True)
    assert "0 right of 1" in scorecard().table.value


def test_with_no_kernel_a_prediction_is_a_question_with_a_folded_answer():
    question, folded = predict("00-pump").page.split("<details>")
    assert "All three" in question and "hand_to_person" not in question
    assert "The answer" in folded and "hand_to_person" in folded


def test_the_explorer_steps_through_any_run(bench):
    explorer = Explorer(bench, "T-90103", "router", "chat-strong")
    assert "⚙" not in explorer.steps.value and "✦" not in explorer.steps.value
    explorer.next.click()
    assert "The exact request" in explorer.steps.value and "get_order" not in explorer.steps.value
    explorer.end.click()
    assert "reship_item" in explorer.steps.value and explorer.next.disabled
    explorer.design.value, explorer.model.value = "agent", "chat-small"
    assert "no_recording" in explorer.steps.value


def test_a_tickets_markup_stays_text(bench):
    task = Task(task_id="<u>", customer_id="C", text="<script>x</script> $5 and $6 is broken")
    explorer = Explorer(Bench([task], desk=bench.desk), "<u>", "fixed", "chat-strong")
    assert not any(raw in explorer.page for raw in ("<script>", "<u>", "$5"))


def test_being_the_model_shows_a_slip_and_can_end_in_success(bench):
    seat = BeTheModel(bench, "T-83084")
    seat.form.fields["order_id"].value = "LK-569494"
    seat.send.click()
    assert "Compost bin" in seat.so_far.value
    seat.tool.label = "propose"
    seat.send.click()
    assert "needs at least one action" in seat.so_far.value
    seat.form.adders[2].click()
    (refund,) = seat.form.lists["actions"]
    refund.fields["order_id"].value, refund.fields["amount"].value = "LK-569494", "6.95"
    seat.send.click()
    assert bench.score(seat.run).success and seat.send.disabled
    seat.again.click()
    assert not seat.send.disabled and not seat.run.reads


def test_the_board_marks_failures_and_opens_a_run(bench):
    board = Board(bench, "router", "chat-strong")
    assert board.tiles["T-88142"].description == "✗"
    board.tiles["T-88142"].click()
    assert "ask_customer" in board.explorer.steps.value
    board.explorer.design.value = "agent"
    assert board.tiles["T-88142"].description == "✓"


def test_sliders_change_the_cheapest_design():
    sliders = Sliders(every_run())
    assert "Cheapest: agent" in sliders.chart.value
    sliders.mistake.value = sliders.hand_over.value = 0
    assert "Cheapest: fixed" in sliders.chart.value
    for slider in sliders.mix.values():
        slider.value = 0
    assert "no tickets" in sliders.chart.value


def test_the_approver_is_held_to_their_role_and_a_rejection_writes_nothing(bench, tmp_path):
    desk = Desk(tmp_path)
    view, other = (Approver(desk, desk.submit(bench.run(t))) for t in ("T-89822", "T-90103"))
    assert "193.50" in view.about.value and "PAY-747393: 193.50, captured" in view.about.value
    view.approve.click()
    other.reject.click()
    assert "needs team_lead" in view.result.value and desk.changes() == []
    view.role.value = "team_lead"
    view.approve.click()
    assert len(desk.changes()) == 1 and view.approve.disabled and other.approve.disabled
