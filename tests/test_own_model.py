"""A learner measures their own model from the command line."""

import json
import os
import subprocess
import sys
import threading
import time

import pytest
from helpers import HAND_OVER, completion, rows, tool_call, write_lines

PROPOSAL = completion(tool_calls=[tool_call("propose", HAND_OVER)])
KEY = "sk-secret-0123456789"


def live(server, model="mine"):
    return "--model", model, "--base-url", server.url


def test_tasks_run_side_by_side_with_a_progress_bar_and_replay_offline(cli, server):
    together = threading.Barrier(7, timeout=30)  # 70 calls, answered only seven at a time
    server.reply = lambda body: (together.wait(), (200, PROPOSAL))[1]
    status, out, bar = cli("eval", *live(server), "--workers", 7)
    assert status == 0 and "16/70" in out and "70/70" in bar
    assert cli("eval", "--model", "mine")[1] == out and len(server.bodies) == 70
    assert "mine" in cli("compare")[1]


@pytest.mark.parametrize(("cap", "paid"), [(("--max-calls", 30), 30), (("--max-tokens", 500), 5)])
def test_a_cap_ends_the_measurement_and_it_resumes_without_paying_twice(cli, server, cap, paid):
    server.reply = lambda body: (200, PROPOSAL)
    workers = 8 if "--max-calls" in cap else 1
    status, out, error = cli("eval", *live(server), *cap, "--workers", workers)
    assert (status, out, len(server.bodies)) == (2, "", paid)
    assert f"Stopped with {paid} of 70" in error and "--max-calls" in error
    assert cli("eval", *live(server))[0] == 0 and len(server.bodies) == 70


def test_the_cap_is_on_by_default_and_holds_when_a_server_counts_no_tokens(cli, server, tmp_path):
    server.reply = lambda body: (200, completion("Hm.", usage=False))
    tasks = [{"task_id": n, "customer_id": "C-50533", "text": f"{n} " * 9000} for n in range(400)]
    words = "--design", "router", "--tasks", write_lines(tmp_path / "t", tasks)
    status, _, error = cli("eval", *live(server), *words)
    assert status == 2 and "2,000,000 tokens" in error and len(server.bodies) < 300


@pytest.mark.parametrize(
    ("status", "body", "cause", "most"),
    [
        (401, {}, "LARKFIELD_API_KEY", 8),
        (404, {}, "model's name", 8),
        (400, {"error": "it does not support tools"}, "agent_structured", 8),
        (200, "<html>", "--base-url", 13),
    ],
)
def test_a_server_that_cannot_be_used_ends_it_at_once(cli, server, status, body, cause, most):
    server.reply = lambda _: (status, body)
    code, _, error = cli("eval", *live(server))
    assert code == 2 and cause in error and len(server.bodies) <= most


def test_one_ticket_that_the_server_refuses_does_not_end_it(cli, server):
    server.reply = lambda body: (400, {}) if "Helen Marsh" in str(body) else (200, PROPOSAL)
    status, out, _ = cli("eval", *live(server))
    assert status == 0 and "1 of 70 runs are missing" in out


def test_the_key_reaches_no_file_and_no_message(cli, server, home, monkeypatch):
    monkeypatch.setenv("LARKFIELD_API_KEY", KEY)
    echo = completion(tool_calls=[tool_call("propose", HAND_OVER | {"reply": f"Bearer {KEY}"})])
    server.reply = lambda body: (400, f"{KEY}?") if "Helen Marsh" in str(body) else (200, echo)
    files = "--report", home / "r.html", "--csv", home / "r.csv", "--no-mask"
    said = cli("compare", "--design", "agent", *live(server), *files)
    said += cli("run", "T-90103", "--trace", *live(server))
    written = [path.read_text("utf-8") for path in home.rglob("*.*")]
    assert len(written) == 4 and "[key]" in str(written) and "[key]" in str(said)
    assert "secret" not in str(written) + str(said)


def test_own_answers_never_replace_shipped_ones_or_pass_for_them(cli, server):
    server.reply = lambda body: (200, PROPOSAL)
    shipped = rows(cli)
    assert rows(cli, *live(server, "chat-strong")) == shipped and not server.bodies
    assert all(row["own_recordings"] for row in rows(cli, *live(server, "chat-small")))
    marked = [line for line in cli("compare")[1].splitlines() if "(yours) " in line]
    assert [line.split()[:2] for line in marked] == [["agent", "chat-small"]]


def test_another_shops_tickets_are_refused_before_any_call(cli, server, tmp_path):
    tasks = write_lines(tmp_path / "t.jsonl", [{"task_id": "1", "customer_id": "Z", "text": "Hi"}])
    status, _, error = cli("eval", "--tasks", tasks, *live(server))
    assert (status, server.bodies) == (2, []) and "--shop" in error
    assert cli("show", "1", "--tasks", tasks)[0] == 0


def test_two_processes_record_at_once_and_one_is_killed(cli, server, home):
    server.reply = lambda body: time.sleep(0.02) or (200, PROPOSAL)
    command = [sys.executable, "-m", "larkfield", "eval", *live(server), "--workers", "2"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ}
    doomed, other = (subprocess.Popen([*command, "--repeat", n], **quiet) for n in "12")
    while sum(body["seed"] == 1 for body in list(server.bodies)) < 20:
        assert doomed.poll() is None
        time.sleep(0.005)
    doomed.kill()
    assert other.wait() == 0 and doomed.wait() != 0
    with (home / "recordings/mine/agent.jsonl").open("ab") as file:
        file.write(b'{"format":1,"key":"cut off')
    assert cli("eval", *live(server))[0] == 0
    assert len(server.bodies) <= 142  # at most the two calls in flight are paid again
    for repeat in 1, 2:
        assert {row["stop"] for row in rows(cli, "--model", "mine", "--repeat", repeat)} == {
            "finished"
        }


def test_old_refusals_do_not_block_a_resume(cli, server, tmp_path):
    texts = ["Rude" if n % 3 == 2 else "Polite" for n in range(30)]
    tasks = [{"task_id": n, "customer_id": "C-50533", "text": f"{texts[n]} {n}"} for n in range(30)]
    words = "eval", *live(server), "--tasks", write_lines(tmp_path / "t", tasks), "--workers", 1
    server.reply = lambda body: (400, "filtered") if "Rude" in str(body) else (200, PROPOSAL)
    assert cli(*words, "--max-calls", 20)[0] == 2
    status, out, _ = cli(*words)
    assert status == 0 and "10 of 30 runs are missing" in out and "such as 2: The server" in out


def test_compare_takes_the_other_agent_for_a_model_with_no_tool_calling(cli, server):
    server.reply = lambda b: (400, "does not support tools") if "tools" in b else (200, PROPOSAL)
    status, out, _ = cli("compare", *live(server), "--tasks", "practice", "--json")
    designs = [json.loads(line)["design"] for line in out.splitlines()]
    assert (status, designs) == (0, ["fixed", "router", "agent_structured", "guarded"])


def test_a_mistyped_design_costs_no_call(cli, server):
    assert cli("compare", *live(server), "--design", "agent", "--design", "typo")[0] == 2
    assert server.bodies == []
