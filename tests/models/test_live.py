"""A live model, on a loopback server that behaves as real ones do."""

import json
import socket
import time

import pytest
from helpers import HAND_OVER, completion, tool_call

from larkfield import BadInput, Bench, Limits

PROPOSAL = completion(tool_calls=[tool_call("propose", HAND_OVER)])  # arguments as an object


def live_run(server, **setup):
    return Bench(base_url=server.url, **setup).run("T-90103", "agent", "org/mine:7b")


def test_a_live_answer_is_recorded_and_replays_with_no_server(server, home):
    server.reply = lambda body: (200, PROPOSAL)
    live = live_run(server)
    assert (live.stop, live.tokens) == ("finished", 110)
    assert Bench().run("T-90103", "agent", "org/mine:7b") == live
    assert live_run(server) == live
    assert len(server.bodies) == len(list(home.rglob("*.jsonl"))) == 1


def test_two_calls_with_no_ids_each_get_their_own_result(server):
    reads = [tool_call(name, '{"order_id": "LK-640436"}') for name in ("get_order", "get_payments")]
    answers = iter([completion(tool_calls=reads, usage=False), PROPOSAL])
    server.reply = lambda body: (200, next(answers))
    run = live_run(server)
    asked, order, payments = server.bodies[1]["messages"][-3:]
    ids = [call["id"] for call in asked["tool_calls"]]
    assert ids == [order["tool_call_id"], payments["tool_call_id"]] and len(set(ids)) == 2
    assert "Cedar" in order["content"] and "captured" in payments["content"]
    assert (run.stop, run.tokens) == ("finished", None)


@pytest.mark.parametrize(
    ("status", "body", "told"),
    [
        (200, {"error": {"message": "overloaded"}}, "overloaded"),
        (200, "<html>Sign in</html>", "`base_url=`"),
        (200, '{"choices": [', "no chat completion"),
        (401, {"error": {"message": "bad key sk-1234"}}, "LARKFIELD_API_KEY"),
        (402, {}, "credit"),
        (404, {}, "model's name"),
        (429, {}, "`workers=`"),
        (500, {}, "HTTP 500"),
        (400, {"error": {"message": "it does not support tools"}}, "agent_structured"),
        (400, {"error": {"message": "requires --enable-auto-tool-choice"}}, "agent_structured"),
    ],
)
def test_a_servers_failure_is_named_and_not_recorded(server, home, monkeypatch, status, body, told):
    monkeypatch.setenv("LARKFIELD_API_KEY", "sk-1234")
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    server.reply = lambda _: (status, body)
    run = live_run(server)
    assert run.stop == "provider_error"
    assert told in run.message and "sk-1234" not in run.message
    assert not home.exists()


def test_nothing_listening():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        bench = Bench(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        assert "Could not connect" in bench.run("T-90103", "agent", "mine").message


def test_the_time_limit_holds_when_a_server_hangs(server):
    server.reply = lambda body: time.sleep(1) or (200, PROPOSAL)
    assert "time limit" in live_run(server, limits=Limits(seconds=0.2)).message


def test_the_cap_on_an_answer_holds_for_a_model_that_refuses_max_tokens(server):
    refusal = {"error": {"message": "Use 'max_completion_tokens' instead."}}
    server.reply = lambda body: (400, refusal) if "max_tokens" in body else (200, PROPOSAL)
    assert live_run(server).stop == "finished"
    assert server.bodies[0]["max_tokens"] and server.bodies[1]["max_completion_tokens"]


def test_the_time_limit_holds_when_a_server_drips(server):
    def drip():
        for _ in range(40):
            time.sleep(0.05)
            yield b" "

    server.reply = lambda body: (200, drip())
    assert "time limit" in live_run(server, limits=Limits(seconds=0.3)).message


@pytest.mark.parametrize(
    "answer",
    [
        completion(tool_calls=[tool_call("propose", '{"why": ')]),
        completion(tool_calls=[tool_call("refund", "{}")]),
        completion(tool_calls=[tool_call("propose", HAND_OVER)], finish="length"),
        completion(None),
        completion("Half an emoji: \ud83d", [tool_call("refund", "{}")]),
        {"choices": [{"message": {"content": None, "refusal": "I cannot help with that."}}]},
    ],
)
def test_an_unusable_answer_is_told_to_the_model_and_is_never_a_proposal(server, answer):
    server.reply = lambda body: (200, answer)
    run = live_run(server)
    assert (run.stop, run.proposal, len(server.bodies)) == ("too_many_errors", None, 3)
    assert server.bodies[1]["messages"][-1]["content"].startswith("Error:")


def test_a_number_in_quotes_is_understood(server):
    reship = {"tool": "reship_item", "order_id": "LK-640436", "sku": "PLANTER", "quantity": "30"}
    arguments = HAND_OVER | {"outcome": "resolve", "actions": [reship]}
    server.reply = lambda body: (200, completion(tool_calls=[tool_call("propose", arguments)]))
    assert live_run(server).proposal.actions[0].quantity == 30


def test_with_no_usage_the_step_limit_still_holds(server):
    def search(body):
        query = {"query": str(len(body["messages"]))}
        return 200, completion(tool_calls=[tool_call("search_policy", query)], usage=False)

    server.reply = search
    run = live_run(server)
    assert (run.stop, run.tokens, len(server.bodies)) == ("max_steps", None, 10)


def test_a_ticket_that_is_too_long_does_not_change_later_calls(server):
    refusal = {"error": {"message": "'max_tokens' or 'max_completion_tokens' is too large"}}
    server.reply = lambda body: (400, refusal) if "Helen" in str(body) else (200, PROPOSAL)
    bench = Bench(base_url=server.url)
    stops = [bench.run(task, "agent", "mine").stop for task in ("T-90103", "T-80008")]
    assert stops == ["provider_error", "finished"] and "max_tokens" in server.bodies[-1]


def test_a_busy_server_gets_the_pause_that_it_asks_for(server, monkeypatch):
    monkeypatch.setattr("time.sleep", (pauses := []).append)
    answers = iter([(429, {}, ("Retry-After", "7")), (200, PROPOSAL)])
    server.reply = lambda body: next(answers)
    assert live_run(server).stop == "finished" and max(pauses) == 7


def test_json_in_a_markdown_fence_is_understood(server):
    step = json.dumps({"step": {"tool": "propose", "arguments": HAND_OVER}})
    server.reply = lambda body: (200, completion(f"```json\n{step}\n```\n"))
    assert Bench(base_url=server.url).run("T-90103", "agent_structured", "mine").proposal


@pytest.mark.parametrize("url", ["127.0.0.1:1/v1", "http://127.0.0.1:abc/v1", "http://[::1/v1"])
def test_a_mistyped_address_gets_a_message(url):
    with pytest.raises(BadInput, match="must look like"):
        Bench(base_url=url)
