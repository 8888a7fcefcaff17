"""An agent that was built elsewhere is measured like ours. These are the manual's own examples."""

import asyncio
import json
import re

import pytest
from helpers import HAND_OVER, completion, rows, tool_call, write_lines

from larkfield import Bench, Bridge, Explorer, HelpDesk, Limits, Proposal, person
from larkfield.files import SHIPPED

MANUAL = (SHIPPED / "docs/own-agent.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"(?s)## (\S+)\n.*?```python\n(.*?)```", MANUAL))
RESHIP = {"tool": "reship_item", "order_id": "LK-640436", "sku": "PLANTER", "quantity": 1}


def careful_model(body):
    steps = [
        completion(tool_calls=[tool_call("get_order", '{"order_id": "LK-640436"}', "a")]),
        completion(
            tool_calls=[
                tool_call("propose", HAND_OVER | {"outcome": "resolve", "actions": [RESHIP]}, "b")
            ]
        ),
        completion("Done."),
    ]
    return 200, steps[sum(message["role"] == "tool" for message in body["messages"])]


@pytest.fixture(params=["openai", "openai-agents", "pydantic-ai", "LangChain"])
def own(request, bench, tmp_path):
    example = EXAMPLES[request.param]
    assert len([line for line in example.splitlines() if line]) < 15
    (tmp_path / "mine.py").write_text(f"{example}\ndesigns = [mine]", "utf-8")
    tickets = [vars(bench.task(name).ticket) for name in ("T-90103", "T-80008")]
    tasks = write_lines(tmp_path / "t.jsonl", tickets)
    return "--help-desk", tmp_path / "mine.py", "--tasks", tasks, "--design", "mine", "--model", "m"


def test_it_replays_offline_with_the_tokens_that_its_server_counted(cli, server, own):
    server.reply = careful_model
    live = rows(cli, *own, "--base-url", server.url)
    assert rows(cli, *own) == live
    assert sum(row["tokens"] for row in live) == 110 * len(server.bodies) == 660
    assert [(row["model_calls"], row["tool_calls"], row["actions"]) for row in live] == [
        (3, 1, [RESHIP])
    ] * 2
    assert "get_order(LK-640436): ok" in cli("run", "T-90103", *own, "--trace")[1]


def test_it_cannot_slip_past_the_cap_and_a_miss_is_no_score(cli, server, own):
    server.reply = careful_model
    status, _, error = cli("eval", *own, "--base-url", server.url, "--max-calls", 2)
    assert (status, len(server.bodies)) == (2, 2) and "--max-calls" in error
    assert {row["stop"] for row in rows(cli, *own)} == {"no_recording"}


def test_a_tool_of_its_own_is_traced_and_a_stream_is_served(server):
    def mine(ticket, episode):
        ask, chat = (
            Bridge(episode).client.chat.completions.create,
            [{"role": "user", "content": "?"}],
        )
        (piece,) = ask(model="x", messages=chat, stream=True, tool_choice="auto")
        result = {"role": "tool", "tool_call_id": piece.choices[0].delta.tool_calls[0].id}
        ask(model="x", messages=[*chat, result | {"content": "From my own database"}])
        return person("", "")

    server.reply = careful_model
    bench = Bench(base_url=server.url)
    bench.add(mine)
    assert "From my own database" in Explorer(bench, "T-90103", "mine", "m").page
    assert server.bodies[0]["tool_choice"] == "auto" and "stream" not in server.bodies[0]


def test_a_design_cannot_hide_a_stop_by_catching_it(server):
    def mine(ticket, episode):
        ask = Bridge(episode).client.chat.completions.create
        try:
            for n in range(99):
                ask(model="x", messages=[{"role": "user", "content": str(n)}])
        except Exception:
            return person("", "")

    server.reply = careful_model
    run = Bench(base_url=server.url, limits=Limits(steps=3)).run("T-90103", mine, "m")
    assert (run.stop, len(server.bodies)) == ("max_steps", 3)


def test_a_design_that_asks_no_model_through_us_is_not_free(cli, tmp_path):
    (mine := tmp_path / "mine.py").write_text(
        "from larkfield import person\ndef mine(ticket, episode): return person('', '')\n"
        "designs = [mine]",
        "utf-8",
    )
    words = "--help-desk", mine, "--design", "mine"
    pair = json.loads(cli("compare", *words, "--json", "--report", tmp_path / "r.html")[1])
    for row in pair, *rows(cli, *words):
        assert [row[key] for key in ("model", "model_calls", "tokens", "cost")] == [None] * 4
    assert pair["success"] == 16 and "mine (no model)" in cli("eval", *words)[1]


def test_designs_and_tools_may_be_async_even_inside_a_running_loop(bench):
    async def stock(sku: str):
        await asyncio.sleep(0)
        return f"No {sku}"

    async def mine(ticket, episode):
        return Proposal("reply_only", "", episode.read("stock", sku="hoe"))

    async def as_in_a_notebook():
        return Bench(desk=HelpDesk("", [stock], bench.desk.actions)).run("T-90103", mine)

    assert asyncio.run(as_in_a_notebook()).proposal.why == "No hoe"
