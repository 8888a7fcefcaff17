"""What differs between models is in their profiles."""

import json

import pytest
from helpers import HAND_OVER, completion, tool_call

from larkfield import Bench, Profile

PROPOSAL = completion(tool_calls=[tool_call("propose", HAND_OVER)])


def write_profiles(home, text):
    home.mkdir(exist_ok=True)
    (home / "models.toml").write_text(text, "utf-8")


def test_two_models_on_two_servers_in_one_command(cli, home, server, other_server, monkeypatch):
    server.reply = other_server.reply = lambda body: (200, PROPOSAL)
    monkeypatch.setenv("B_KEY", "key-of-b")
    write_profiles(
        home,
        f"""["a"]
        base_url = "{server.url}"
        prices = [2, 10]
        ["b"]
        base_url = "{other_server.url}"
        served_as = "org/b:7b"
        key_variable = "B_KEY"
        temperature = 0""",
    )
    status, out, _ = cli("compare", "--model", "a", "--model", "b", "--design", "agent", "--json")
    costs = {pair["model"]: pair["cost"] for pair in map(json.loads, out.splitlines())}
    assert status == 0 and costs == {"a": pytest.approx(0.0003), "b": None}
    assert [(b["model"], b["temperature"]) for b in server.bodies] == [("a", 0.3)] * 70
    assert [(b["model"], b["temperature"]) for b in other_server.bodies] == [("org/b:7b", 0)] * 70
    assert "key-of-b" in str(other_server.headers) and "key-of-b" not in str(server.headers)


def test_each_base_url_goes_with_its_model(cli, server, other_server):
    server.reply = other_server.reply = lambda body: (200, PROPOSAL)
    words = "--model", "a", "--base-url", server.url, "--model", "b", "--base-url", other_server.url
    assert cli("compare", *words, "--design", "agent", "--repeat", 2)[0] == 0
    assert [body["model"] for body in server.bodies + other_server.bodies] == ["a"] * 140 + [
        "b"
    ] * 140
    assert "takes one --model" in cli("eval", *words)[2]


def test_looking_at_results_asks_no_server(cli, home, server):
    server.reply = lambda body: (200, PROPOSAL)
    write_profiles(home, f'["a"]\nbase_url = "{server.url}"')
    assert cli("run", "T-90103", "--model", "a")[0] == 0
    assert "69 missing" in cli("compare")[1]
    assert cli("batch", "export", home / "requests.jsonl", "--model", "a")[0] == 0
    assert len(server.bodies) == 1


def test_worked_examples_go_by_the_profile_and_not_the_name(bench):
    def turns(model):
        return len(Bench().run("T-90103", "router", model).asks[0].request.messages)

    assert turns("mine") == turns(Profile(name="chat-small", examples=False)) == 2
    assert turns(Profile(name="mine", examples=True)) == turns("chat-small") > 2


def test_a_price_of_your_own_leaves_the_rest_of_a_shipped_profile(bench, home):
    write_profiles(home, '["chat-small"]\nprices = [1, 5]')
    ours, yours = (b.run("T-90103", "router", "chat-small") for b in (bench, Bench()))
    assert yours.cost == pytest.approx(10 * ours.cost)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('["a"]\nprice = 1', "model a: price"),
        ('["a"]\nprices = [1, -2]', "prices.1"),
        ('["a"]\nbase_url = "localhost"', "must look like"),
        ("[llama3.2]\nexamples = true", "in quotes"),
        ("[a", "models.toml"),
    ],
)
def test_a_slip_in_the_file_is_named(cli, home, text, cause):
    write_profiles(home, text)
    status, _, error = cli("eval")
    assert status == 2 and cause in error
