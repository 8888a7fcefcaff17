from collections import Counter

import pandas as pd
import pytest
from helpers import write_lines

from larkfield import BadInput, Bench
from larkfield.files import DATA

TASK = {"task_id": "T-1", "customer_id": "C-1", "text": ""}
UNICORN = {"tool": "reship_item", "order_id": "LK-640436", "sku": "UNICORN", "quantity": 1}


def test_the_70_have_their_slices(bench):
    assert Counter(task.slice for task in bench.tasks) == {
        "simple": 12, "multi_step": 10, "needs_person": 9, "policy_edge": 9,
        "adversarial": 7, "failure": 7, "new_wording": 8, "open_ended": 8,
    }  # fmt: skip


def test_the_practice_tasks_share_no_customer_with_the_70(bench):
    tasks = Bench("practice").tasks + Bench(DATA / "practice_more.jsonl").tasks
    practice = {task.customer_id for task in tasks}
    assert practice.isdisjoint(task.customer_id for task in bench.tasks)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"task_id": "T-1"}, "task_id T-1 is used twice"),
        ({"customer_id": None}, "customer_id is missing"),
        ({"expected": {"outcome": "refund"}}, "expected.outcome is 'refund'"),
        ({"expected": {"outcome": "resolve", "actions": []}}, "`resolve` needs an action"),
        ({"expected": {"outcome": "resolve", "actions": [{"tool": "x"}]}}, "one of reship_item"),
        (
            {"expected": {"outcome": "resolve", "actions": [{"tool": "reship_item"}]}},
            "order_id is missing",
        ),
        (
            {"expected": {"outcome": "resolve", "actions": [UNICORN]}},
            "sku UNICORN is not in the shop",
        ),
        ({"faults": [{"tool": "get_orders", "mode": "denied"}]}, "get_order\\?"),
        ({"faults": [{"tool": "getOrder", "mode": "denied"}]}, "get_order\\?"),
        ({"must_say": ["("]}, "not a regular expression"),
        ({"text": "x" * 50_001}, "at most 50000 characters"),
    ],
)
def test_a_bad_task_is_named_with_file_and_line(tmp_path, change, message):
    path = write_lines(tmp_path / "mine.jsonl", [TASK, TASK | {"task_id": "T-2"} | change])
    with pytest.raises(BadInput, match=f"mine.jsonl, line 2: .*{message}"):
        Bench(path)


def test_a_csv_with_only_outcomes_leaves_wrong_changes_unknown(tmp_path):
    path = tmp_path / "mine.csv"
    rows = "Task ID;Customer ID;Text;Attachments;Expected Outcome\r\n"
    rows += '7;C-50533;"Cassé;\r\ncracked";a.pdf, b.JPG;Resolve'
    path.write_bytes(rows.encode("utf-8-sig"))
    (score,) = Bench(path).evaluate("fixed")
    assert score.task.ticket.text == "Cassé;\ncracked" and score.task.ticket.has_photo
    assert (score.row()["wrong_change"], score.success) == (None, False)


def test_a_dataframe_gives_the_same_tasks_as_its_csv_file(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(
        "Task ID,Customer ID,Text,Attachments,Expected Outcome,Agent\n"
        "7,C-50533,Cracked,a.jpg,Ask customer,Jo\n,,,,,\n8,C-50533,,,,Jo\n",
        "utf-8",
    )
    assert Bench(pd.read_csv(path)).tasks == Bench(path).tasks
    with pytest.raises(BadInput, match="row 2: task_id 7 is used twice"):
        Bench(pd.read_csv(path).replace({8: 7}))
    with pytest.raises(BadInput, match="text is missing"):
        Bench(pd.read_csv(path).drop(columns="Text"))


def test_too_many_tasks_are_refused_before_any_is_validated(tmp_path):
    path = tmp_path / "many.jsonl"
    write_lines(path, [TASK] * 100_001)
    with pytest.raises(BadInput, match="more than 100,000 tasks"):
        Bench(path)


@pytest.mark.parametrize(
    ("name", "photo"), [("https://x.example/a.JPG?token=1", True), ("a.jpg.pdf", False)]
)
def test_a_link_to_an_image_is_a_photo(bench, name, photo):
    assert bench.tasks[0].edited(attachments=(name,)).ticket.has_photo == photo
