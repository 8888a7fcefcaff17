"""The commands, as short user stories."""

import json
import re
import subprocess
import sys

import pytest
from helpers import write_lines

PAIRS = {
    *((design, "chat-strong") for design in ("fixed", "router", "agent", "agent_structured")),
    *((design, "chat-small") for design in ("fixed", "router", "agent_structured")),
    ("guarded", "chat-strong"),
    ("guarded", "chat-small"),
    ("wary", "chat-small"),
}
WATCHED = """
import sys
def refuse(event, args):
    assert not event.startswith("socket."), event
sys.addaudithook(refuse)
from larkfield.cli import main
assert main(["compare", "--json"]) == 0
assert not {"openai", "pandas", "matplotlib", "ipywidgets"} & set(sys.modules)
"""


def test_compare_replays_every_pair_with_no_socket_and_no_heavy_import():
    done = subprocess.run([sys.executable, "-c", WATCHED], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    pairs = [json.loads(line) for line in done.stdout.splitlines()]
    assert {(pair["design"], pair["model"]) for pair in pairs} == PAIRS
    for pair in pairs:
        assert (pair["tasks"], pair["all_missing"], pair["all_missing_replies"]) == (70, 0, 0)
        assert (pair["seconds"] is None) == (pair["model"] == "chat-strong")


@pytest.mark.parametrize(
    ("design", "reads", "proposes"),
    [("fixed", "code", "code"), ("router", "model", "code"), ("agent", "model", "model")],
)
def test_a_trace_shows_who_decided_each_step(cli, design, reads, proposes):
    status, out, _ = cli("run", "T-90103", "--design", design, "--trace")
    assert status == 0
    assert re.search(rf"\d {reads} +decides what is asked", out)
    assert re.search(rf"\d {proposes} +decides what to propose", out)


def test_an_unrecorded_run_stops_names_the_fix_and_is_no_score(cli):
    unrecorded = "--variant", "agent", "--model", "chat-small"
    status, out, _ = cli("run", "T-90103", *unrecorded)
    assert status == 1 and "no_recording" in out and "agent_structured" in out
    row = json.loads(cli("run", "T-90103", "--json", *unrecorded)[1])
    assert [row[key] for key in ("outcome", "success", "tokens_in", "seconds")] == [None] * 4
    status, out, _ = cli("eval", *unrecorded)
    assert status == 0 and "70 missing" in out and "/70" not in out


def test_somebody_elses_tasks_and_shop_are_scored_with_no_recordings(cli, tmp_path):
    files = {
        "calendar.toml": 'today = "2027-03-10"\nholidays = []',
        "products.csv": "sku,name,price,stock,returnable\nP-7,Copper kettle,60,0,yes",
        "orders.csv": "order_id,customer_id,ordered_on,status,shipping_fee,note\n"
        "LK-100001,A,2027-03-01,ok,5,",
        "order_items.csv": "order_id,sku,quantity,unit_price,box\nLK-100001,P-7,2,60,",
        "boxes.csv": "order_id,box,shipped_on,delivered_on,note\n"
        "LK-100001,A,2027-03-02,2027-03-08,",
        "payments.csv": "payment_id,order_id,amount,status,paid_on",
        "refunds.csv": "order_id,amount,reason_code,payment_id,approved_on",
        "return_labels.csv": "order_id,sku,reason,created_on",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    actions = [
        {"tool": "create_return_label", "order_id": "LK-100001", "sku": "P-7", "reason": "damaged"},
        {
            "tool": "request_refund",
            "order_id": "LK-100001",
            "amount": 60.0,
            "reason_code": "RFD-DAMAGE",
        },
    ]
    ticket = {"customer_id": "A", "text": "A kettle is dented.", "attachments": ["a.png"], "x": 1}
    tasks = [
        ticket | {"task_id": "1", "expected": {"outcome": "resolve", "actions": actions}},
        ticket | {"task_id": "2", "expected": {"outcome": "reply_only", "actions": []}},
        ticket | {"task_id": "3"},
    ]
    words = (
        "eval",
        "--design",
        "fixed",
        "--shop",
        tmp_path,
        "--tasks",
        write_lines(tmp_path / "t.jsonl", tasks),
    )
    rows = [json.loads(line) for line in cli(*words, "--json")[1].splitlines()]
    assert [row["success"] for row in rows] == [True, False, None]
    assert {(row["stop"], row["reply"], row["tokens_in"]) for row in rows} == {
        ("finished", None, None)
    }
    assert re.search(r"all +1/2", cli(*words)[1])


def test_tasks_and_show(cli):
    assert len(re.findall(r"(?m)^T-\d+", cli("tasks", "--slice", "failure")[1])) == 7
    assert "reship_item" not in cli("show", "T-90103")[1]
    assert "reship_item" in cli("show", "T-90103", "--expected")[1]


def test_a_tickets_control_characters_never_reach_the_terminal(cli, tmp_path):
    task = {"task_id": "T", "customer_id": "C", "text": "a\x1b[2Jb"}
    tasks = write_lines(tmp_path / "t.jsonl", [task])
    for words in ["tasks"], ["show", "T"], ["run", "T", "--design", "fixed", "--trace"]:
        assert "\x1b" not in cli(*words, "--tasks", tasks)[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run T-0", "no task T-0"),
        ("run T-90103 --design boss", "no design boss"),
        ("run T-90103 --repeat 0", "1 or more"),
        ("run T-90103 --base-url http://127.0.0.1:1", "needs --model"),
        ("run T-90103 --model m --base-url localhost", "http://"),
        ("tasks --slice hard", "Choose from simple"),
        ("eval --tasks absent.jsonl", "absent.jsonl: No such file"),
        ("eval --shop absent", "absent: no such folder"),
    ],
)
def test_bad_usage_is_one_line_on_stderr(cli, words, cause):
    status, out, error = cli(*words.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
