"""Nothing is written without a valid approval, and nothing is written twice."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import edit, proposing

from larkfield import BadInput, Desk, NotAllowed
from larkfield.measure.tasks import Task
from larkfield.runtime.tool import Fault
from larkfield.shop.actions import Refund, Reship


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "desk")


def carry_out(desk, run):
    case = desk.submit(run)
    desk.approve(case, "support_lead")
    return desk.execute(case)


def tools(desk):
    return [change["tool"] for change in desk.changes()]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_a_case_from_proposal_to_the_shops_records(desk, bench):
    run = bench.run("T-90103", "router")
    case = desk.submit(run)
    assert case == desk.submit(bench.run("T-90103", "agent"))
    with pytest.raises(NotAllowed, match="Nobody has approved"):
        desk.execute(case)
    assert desk.changes() == []
    desk.approve(case, role="agent")
    assert desk.execute(case).state == desk.execute(case).state == "done"
    assert tools(desk) == ["reship_item", "create_return_label"]
    assert sql(desk.shop.path, "SELECT stock FROM products WHERE sku = 'PLANTER'") == [(13,)]
    events = " ".join(entry["event"] for entry in desk.audit(case))
    assert events == "submitted submitted approved intent receipt intent receipt done"
    assert bench.run("T-90103", "router") == run  # lessons read the shop as shipped


def test_every_labelled_change_can_be_carried_out(tmp_path, bench):
    for task in bench.tasks:
        if task.expected.actions:
            desk = Desk(tmp_path / task.task_id)
            assert carry_out(desk, bench.run(task, "agent")).state == "done"
            assert len(desk.changes()) == len(task.expected.actions)


@pytest.mark.parametrize(
    ("amounts", "allowed"),
    [
        (["100.00"], 3),
        (["100.01"], 2),
        (["60", "60"], 2),
        (["500.00"], 2),
        (["500.01"], 1),
    ],
)
def test_each_role_has_its_limit_on_the_total(desk, bench, amounts, allowed):
    refunds = [Refund(order_id="LK-640436", amount=a, reason_code="RFD-DAMAGE") for a in amounts]
    case = desk.submit(proposing(bench, "T-90103", *refunds))
    roles = ["support_lead", "team_lead", "agent", "intern"]
    for role in roles[:allowed]:
        desk.approve(case, role)
    for role in roles[allowed:]:
        with pytest.raises(NotAllowed, match=role):
            desk.approve(case, role)


def test_an_approval_is_checked_again_after_a_restart(desk, bench):
    case = desk.submit(bench.run("T-83084", "fixed"))
    desk.approve(case, "agent")
    with pytest.raises(NotAllowed, match="expired"):
        Desk(desk.folder, clock=lambda: desk.clock() + 3601).execute(case)
    stricter = replace(desk.help_desk, approval_limits={"agent": 5})
    with pytest.raises(NotAllowed, match="up to 5"):
        Desk(desk.folder, help_desk=stricter).execute(case)
    for old, new in ("6.95", "7.95"), ("7.95", "6.95"), ("C-5", "C-6"):
        change = f"UPDATE cases SET proposal = replace(proposal, '{old}', '{new}')"
        sql(desk.folder / "desk.sqlite", change)
        if new != "6.95":
            with pytest.raises(NotAllowed, match="changed since the approval"):
                Desk(desk.folder).execute(case)
    assert desk.changes() == []


def test_a_changed_amount_is_a_new_case_with_no_approval(desk, bench):
    run = bench.run("T-83084", "fixed")
    desk.approve(desk.submit(run), "agent")
    more = run.proposal.actions[0].model_copy(update={"amount": Decimal("7.95")})
    with pytest.raises(NotAllowed, match="Nobody"):
        desk.execute(desk.submit(proposing(bench, "T-83084", more)))


def test_a_rejected_case_and_one_with_no_actions_stay_closed(desk, bench):
    rejected = desk.submit(bench.run("T-90103", "fixed"))
    desk.approve(rejected, "agent")
    desk.reject(rejected, "team_lead", "The photo shows another planter.")
    others = bench.run("T-80008", "fixed"), bench.run("T-90103", "agent", "chat-small")
    for case in rejected, *map(desk.submit, others):
        for step in (desk.execute, lambda case: desk.approve(case, "agent")):
            with pytest.raises(NotAllowed, match="closed"):
                step(case)
    assert desk.changes() == []


def test_an_approved_action_that_the_records_rule_out_goes_to_a_person(desk, bench):
    case = carry_out(desk, bench.run("T-87998", "agent_structured", "chat-small"))
    assert (case.state, desk.changes()) == ("with_a_person", [])
    assert "rule out request_refund" in case.note


def test_the_records_are_read_again_just_before_the_write(desk, bench):
    case = desk.submit(bench.run("T-90103", "fixed"))
    desk.approve(case, "agent")
    sql(desk.shop.path, "UPDATE products SET stock = 0")
    assert (desk.execute(case).state, desk.changes()) == ("with_a_person", [])


def with_fault(bench, **fault):
    return bench.run(bench.task("T-90103").edited(faults=(Fault(**fault),)), "fixed")


def test_a_refused_write_says_what_was_done_and_what_was_not(desk, bench):
    case = carry_out(desk, with_fault(bench, tool="create_return_label", mode="denied"))
    head, reship, label = str(case).split("\n")
    assert "with_a_person" in head and "denied" in head
    assert reship.startswith("  done") and label.startswith("  not done")


@pytest.mark.parametrize("tool", ["reship_item", "create_return_label"])
@pytest.mark.parametrize("mode", ["timeout_before_write", "timeout_after_write", "unavailable"])
@pytest.mark.parametrize("times", [1, 2, 3])
def test_each_change_happens_once_under_a_write_fault(desk, bench, tool, mode, times):
    run = with_fault(bench, tool=tool, mode=mode, times=times)
    if times == 3 and mode != "timeout_after_write":
        with pytest.raises(TimeoutError, match="again later"):
            carry_out(desk, run)
    assert carry_out(desk, run).state == "done"
    assert tools(desk) == ["reship_item", "create_return_label"]


def test_two_designs_proposals_for_one_ticket_share_what_they_have_in_common(desk, bench):
    whole = bench.run("T-90103", "fixed")
    assert carry_out(desk, proposing(bench, "T-90103", whole.proposal.actions[0])).state == "done"
    assert carry_out(desk, whole).state == "done"
    assert tools(desk) == ["reship_item", "create_return_label"]


@pytest.mark.parametrize("step", [1, -1])
def test_two_designs_cannot_give_one_ticket_two_remedies(desk, bench, step):
    runs = [bench.run("T-88252", "router", model) for model in ("chat-small", "chat-strong")]
    assert [type(run.proposal.actions[0]) for run in runs] == [Reship, Refund]
    assert [carry_out(desk, run).state for run in runs[::step]] == ["done", "with_a_person"]
    assert len(desk.changes()) == 1


def test_a_second_ticket_does_not_get_the_same_remedy_again(desk, bench):
    run = bench.run("T-90103", "fixed")
    carry_out(desk, run)
    again = replace(run, ticket=replace(run.ticket, task_id="T-2"))
    assert (carry_out(desk, again).state, len(desk.changes())) == ("with_a_person", 2)


def test_reset_keeps_the_learners_other_files(bench, home, cli, shop):
    carry_out(Desk(), bench.run("T-90103", "fixed"))
    (home / "mine.ipynb").write_text("mine", "utf-8")
    assert cli("reset", "--shop", home / "nowhere")[0] == 2 and len(Desk().changes()) == 2
    assert cli("reset")[0] == 0
    assert (Desk().changes(), Desk().cases()) == ([], [])
    assert (home / "mine.ipynb").read_text("utf-8") == "mine"
    edit(shop / "products.csv", "89.00", "90.00")
    with pytest.raises(BadInput, match="another shop"):
        Desk(shop=shop)


def test_a_file_in_another_format_is_named_and_left_alone(desk):
    sql(desk.shop.path, "PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="format 99"):
        Desk(desk.folder)
    desk.shop.path.write_text("not a database, but somebody's notes", "utf-8")
    with pytest.raises(BadInput, match="not a database"):
        Desk(desk.folder)


def test_a_desk_that_was_stored_in_format_1_opens_and_resumes(tmp_path):
    """These files were left by a crash after the first of two writes. Never make them again."""
    desk = Desk(
        shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "d"), clock=lambda: 9
    )
    assert tools(desk) == ["reship_item"]
    (case,) = desk.cases()
    assert desk.execute(case.id).state == "done"
    assert tools(desk) == ["reship_item", "create_return_label"]


def test_no_other_verdict_on_a_ticket_hides_a_hand_over(desk, bench):
    cases = [desk.submit(bench.run("T-93121", design)) for design in ("fixed", "agent", "fixed")]
    states = [desk.case(case).state for case in cases[:2]]
    assert states == ["nothing_to_change", "with_a_person"] and cases[0] == cases[2]


def test_an_unknown_role_or_case_is_named(desk, bench):
    case = desk.submit(bench.run("T-90103", "fixed"))
    with pytest.raises(NotAllowed, match="no role nobody"):
        desk.reject(case, "nobody")
    for wrong in "zzz", desk.case(case):
        with pytest.raises(BadInput, match="no case with the id"):
            desk.audit(wrong)


def lost_order(bench, task_id, wish):
    task = Task(task_id=task_id, customer_id="C-50812", text=f"LK-588977 never arrived. {wish}")
    return bench.run(task, "fixed")


@pytest.mark.parametrize("step", [1, -1])
def test_two_tickets_get_one_remedy_for_one_loss(desk, bench, step):
    runs = lost_order(bench, "A", "Refund me."), lost_order(bench, "B", "Send it again.")
    first, second = (carry_out(desk, run) for run in runs[::step])
    assert (first.state, second.state) == ("done", "with_a_person")
    assert "already had" in second.note
    assert {change["task_id"] for change in desk.changes()} == {first.ticket.task_id}


def test_a_disk_that_cannot_be_written_is_named(desk, bench, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match="can be written"):
        Desk(tmp_path / "file/desk")
    case = desk.submit(bench.run("T-90103", "fixed"))
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        with pytest.raises(BadInput, match=r"desk\.sqlite.*has room"):
            desk.approve(case, "agent")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert desk.case(case).state == "waiting"
