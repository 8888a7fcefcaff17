"""What real servers do, on a stand-in. A model that is right scores, or nothing does."""

import json
import re
import signal
import ssl
import subprocess
import sys
import threading
import time
from datetime import date

import pytest
import trustme
from helpers import HAND_OVER, completion, read_lines, rows, tool_call, write_lines
from jupyter_client.manager import start_new_kernel
from pydantic import BaseModel

from larkfield import BadInput, Bench, compare, tool

READ = tool_call("get_customer_orders", "{}", "1")
STEP = json.dumps({"step": {"tool": "propose", "arguments": HAND_OVER}})
READING = '{"requests": [{"kind": "danger"}]}'


def knowing(body):
    """A model that is right in every design."""
    if "tools" in body:
        has_read = any(message["role"] == "tool" for message in body["messages"])
        return completion(tool_calls=[tool_call("propose", HAND_OVER, "2") if has_read else READ])
    prompt = body["messages"][0]["content"]
    if '"class"' in prompt:
        return completion('{"requests": [{"class": "danger_or_injury"}]}')
    return completion(STEP if '"step"' in prompt else READING if "JSON" in prompt else "Hello.")


def error(status, message, **more):
    return status, {"error": {"message": message, **more}}


def message_of(answer):
    return answer["choices"][0]["message"]


@pytest.fixture
def own(tmp_path, server):
    """Options for six tickets that need a person, on the stand-in."""
    ticket = {"customer_id": "C-50533", "expected": {"outcome": "hand_to_person"}}
    tickets = [ticket | {"task_id": n, "text": f"Sparks, ticket {n}"} for n in range(6)]
    tasks = write_lines(tmp_path / "t.jsonl", tickets)
    server.reply = lambda body: (200, knowing(body))
    return "--tasks", tasks, "--model", "m", "--workers", 1, "--base-url", server.url


def assert_all_right(cli, own, design="agent"):
    live = rows(cli, *own, "--design", design)
    assert [(row["success"], row["reply"]) for row in live] == [(True, "Hello.")] * 6
    assert rows(cli, *own[:4], "--design", design) == live
    return live


def assert_no_score_until_mended(cli, server, own, cause):
    status, out, said = cli("eval", *own)
    assert (
        cause in out + said and "0/6" not in out and (status == 2 or out.startswith("agent on m"))
    )
    server.reply = lambda body: (200, knowing(body))
    assert_all_right(cli, own)


@pytest.mark.parametrize(
    "starved",
    [
        {"content": ""},
        {"content": None, "reasoning": "Let me see"},
        {"content": "<think>Let me"},
        {"content": '{"requ', "reasoning_content": "Let me see"},
    ],
)
def test_thinking_gets_room_and_that_is_remembered(cli, server, own, starved):
    cut = {"choices": [{"message": starved, "finish_reason": "length"}]}
    server.reply = lambda body: (200, knowing(body) if body["max_tokens"] > 9000 else cut)
    for design in "router", "agent":
        assert_all_right(cli, own, design)
    assert sum(body["max_tokens"] < 9000 for body in server.bodies) == 2


def test_thinking_that_never_ends_is_no_score(cli, server, own):
    server.reply = lambda body: (200, completion("", finish="length"))
    assert_no_score_until_mended(cli, server, own, "thinking")


def test_a_non_answer_that_was_recorded_earlier_is_asked_again(cli, server, own, home):
    assert_all_right(cli, own, "agent_structured")
    path = home / "recordings/m/agent_structured.jsonl"
    empty = {"content": "", "calls": [], "cut_off": True}
    write_lines(path, [e | {"answer": e["answer"] | empty} for e in read_lines(path)])
    assert "is no answer" in cli("eval", *own[:4], "--design", "agent_structured")[1]
    assert_all_right(cli, own, "agent_structured")


@pytest.mark.parametrize("finish", ["error", "insufficient_system_resource", "abort"])
def test_an_answer_that_breaks_off_is_tried_again(cli, server, own, finish, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    half = completion("I will look at", finish=finish)
    server.reply = lambda body: (200, half if len(server.bodies) % 2 else knowing(body))
    assert_all_right(cli, own, "router")
    server.reply = lambda body: (200, half)
    assert_no_score_until_mended(cli, server, own, finish)


def test_a_server_that_drops_what_does_not_fit(cli, server, own):
    short = {"usage": {"prompt_tokens": 1024, "completion_tokens": 9}}
    server.reply = lambda body: (200, knowing(body) | short)
    assert_no_score_until_mended(cli, server, own, "OLLAMA_CONTEXT_LENGTH")


@pytest.mark.parametrize(
    "refusal",
    [
        (200, completion("I am sorry to hear that.")),
        error(404, "No endpoints found that support tool use."),
        error(500, "tools param requires --jinja flag"),
        error(400, "Function calling is not enabled for this model"),
    ],
)
def test_a_model_with_no_tool_calling(cli, server, own, refusal, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    server.reply = lambda body: refusal if "tools" in body else (200, knowing(body))
    pairs = [json.loads(line) for line in cli("compare", *own, "--json")[1].splitlines()]
    assert (pairs[2]["design"], pairs[2]["success"]) == ("agent_structured", 6)
    assert_no_score_until_mended(cli, server, own, "--design agent_structured")


def test_one_slip_into_prose_is_the_models_own(cli, server, own):
    server.reply = lambda b: (200, knowing(b) if len(b["messages"]) > 2 else completion("Hm."))
    assert {row["model_calls"] for row in assert_all_right(cli, own)} == {3}


@pytest.mark.parametrize("design", ["router", "agent_structured"])
@pytest.mark.parametrize("wrapper", ["<think>{x}?</think>\n%s", "So {x}.</think>%s", "json"])
def test_an_answer_in_another_wrapper(cli, server, own, design, wrapper):
    def reply(body):
        said = message_of(answer := knowing(body))
        fenced = "Here {it} is:\n```json\n%s\n```\nBye." if said["content"][0] == "{" else "%s"
        said["content"] = (fenced if wrapper == "json" else wrapper) % said["content"]
        return 200, answer

    server.reply = reply
    assert_all_right(cli, own, design)


def test_what_a_server_wants_back_is_recorded_and_sent_back(cli, server, own):
    signed = READ | {"extra_content": {"google": {"thought_signature": "abc"}}}

    def reply(body):
        if len(body["messages"]) == 2:
            message_of(answer := completion(tool_calls=[signed]))["reasoning_content"] = "Hm"
            return 200, answer
        turn = body["messages"][2]
        whole = turn["tool_calls"] == [signed] and turn["reasoning_content"] == "Hm"
        return (200, knowing(body)) if whole else error(400, "Missing signature")

    server.reply = reply
    assert_all_right(cli, own)


def test_thinking_that_is_only_in_the_total_is_counted(cli, server, own):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 410}
    server.reply = lambda body: (200, knowing(body) | {"usage": usage})
    assert {row["tokens_out"] for row in assert_all_right(cli, own)} == {620}


@pytest.mark.parametrize("design", ["fixed", "agent"])
@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"message": {"content": None, "refusal": "Against my rules."}}, "Against my rules."),
        ({"message": {"content": "Dear cus"}, "finish_reason": "content_filter"}, "content_filter"),
    ],
)
def test_a_refusal_shows_its_cause_and_is_no_reply(cli, server, own, design, choice, cause):
    server.reply = lambda body: (200, {"choices": [choice]})
    row = json.loads(cli("run", "0", *own, "--design", design, "--json")[1])
    assert row["reply"] is None and cause in row["message"]


@pytest.mark.parametrize(
    ("design", "refused", "said"),
    [
        ("agent", '"seed"', 'Unknown name "seed": Cannot find field.'),
        ("agent", '"temperature"', "`temperature` is deprecated for this model."),
        ("agent", '"max_tokens"', "Use 'max_completion_tokens' instead."),
        ("router", '"json_schema"', "This response_format type is unavailable now"),
        ("router", '"response_format"', "response_format: Extra inputs are not permitted"),
        ("guarded", '"json_object"', "'response_format.type' must be 'json_schema' or 'text'"),
    ],
)
def test_a_refused_field_is_left_out_and_said_once(cli, server, own, design, refused, said):
    server.reply = lambda b: error(400, said) if refused in json.dumps(b) else (200, knowing(b))
    status, out, told = cli("eval", *own, "--design", design)
    assert status == 0 and "6/6" in out and told.count("refuses") == 1
    server.bodies.clear()
    assert "refuses" not in cli("eval", *own, "--design", design, "--repeat", 2)[2]
    assert server.bodies and refused not in json.dumps(server.bodies)


def test_a_malformed_call_is_the_models_mistake_and_no_empty_turn_is_sent(cli, server, own):
    def reply(body):
        if len(body["messages"]) == 2:
            return error(400, "Failed to call a function.", code="tool_use_failed")
        empty = any(not (m["content"] or m.get("tool_calls")) for m in body["messages"])
        return error(400, "Assistant message is empty") if empty else (200, knowing(body))

    server.reply = reply
    assert {row["model_calls"] for row in assert_all_right(cli, own)} == {3}


@pytest.mark.parametrize(
    "refusal",
    [
        error(403, "Your input was flagged"),
        error(400, "'max_tokens' or 'max_completion_tokens' is too large for this context"),
    ],
)
def test_one_refused_ticket_is_missing_alone(cli, server, own, refusal):
    server.reply = lambda body: refusal if "ticket 0" in str(body) else (200, knowing(body))
    assert [row["success"] for row in rows(cli, *own)] == [None, *[True] * 5]
    assert all(body["max_tokens"] == 500 for body in server.bodies)


@pytest.mark.parametrize(
    "failure",
    [
        (429, {}, ("Retry-After", "0.01")),
        (429, {}, ("Retry-After", "Tue, 01 Jan 2002 00:00:00 GMT")),
        (429, {}, ("retry-after-ms", "5")),
        (408, {}),
        (409, {}),
        None,  # the connection drops
    ],
)
def test_a_passing_failure_is_tried_again(cli, server, own, failure):
    server.reply = lambda body: failure if len(server.bodies) == 1 else (200, knowing(body))
    assert_all_right(cli, own)


def test_a_base_url_with_a_query(cli, server, own):
    assert_all_right(cli, (*own[:-1], f"{server.url}?api-version=1"))
    assert server.headers[0]["path"] == "/v1/chat/completions?api-version=1"


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5")])
def test_loopback_goes_to_no_proxy(cli, own, other_server, monkeypatch, variable, scheme):
    for name in "NO_PROXY", "no_proxy", variable.lower():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, f"{scheme}://127.0.0.1:{other_server.server_port}")
    assert_all_right(cli, own)
    assert other_server.bodies == []


def test_a_self_signed_certificate(cli, server, own, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    status, _, said = cli("eval", *own[:-1], server.url.replace("http", "https"))
    assert status == 2 and "certificate" in said and "Start it" not in said


def test_a_batch_file_holds_one_model_and_import_takes_the_errors(cli, own, tmp_path):
    words, file = (*own[:4], "--design", "router", "--writer", "w"), tmp_path / "requests.jsonl"
    cli("batch", "export", file, *words)
    asked = read_lines(file)
    done = [
        {"custom_id": r["custom_id"], "response": {"status_code": 200, "body": knowing(r["body"])}}
        for r in asked[:4]
    ]
    failed = [
        {"custom_id": r["custom_id"], "response": None, "error": "expired"} for r in asked[4:]
    ]
    results = write_lines(tmp_path / "out", done), write_lines(tmp_path / "errors", failed)
    assert "4 stored, 0 already recorded, 2 failed" in cli("batch", "import", file, *results)[1]
    assert "2 more wait" in cli("batch", "export", file, *words)[1]
    assert {request["body"]["model"] for request in read_lines(file)} == {"w"}


class Folder(BaseModel):
    inside: list[Folder]


def test_a_tools_argument_keeps_its_format_or_is_refused():
    def schema(kind):
        def find(what: kind): ...

        return tool(find).schema["function"]["parameters"]["properties"]["what"]

    assert schema(date) == {"type": "string", "format": "date"}
    assert schema(tuple[int, int])["items"]["anyOf"] == [{"type": "integer"}] * 2
    for kind in dict, dict[str, int], tuple, Folder:
        with pytest.raises(BadInput, match=r"In find, .* strict schema"):
            schema(kind)


def test_openais_key_goes_only_where_it_belongs(cli, server, own, monkeypatch):
    for name in "API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY":
        monkeypatch.setenv(f"OPENAI_{name}", "secret-of-openai")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Mine: secret-of-openai")
    server.reply = lambda body: error(401, "No key")
    assert "LARKFIELD_API_KEY" in cli("eval", *own)[2]
    monkeypatch.setenv("LARKFIELD_API_KEY", "key-of-this-one")
    cli("eval", *own)
    assert "secret" not in str(server.headers) and "key-of-this-one" in str(server.headers[-1])
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert "Check the key in OPENAI_API_KEY" in cli("eval", *own)[2]
    assert "Bearer secret-of-openai" in server.headers[-1].values()


def test_one_name_on_a_second_server(cli, server, own, other_server, home):
    assert_all_right(cli, own)
    other_server.reply, moved = server.reply, (*own[:-1], other_server.url)
    status, _, said = cli("eval", *moved)
    assert status == 2 and "--same-model" in said and "another name" in said
    assert cli("eval", *moved, "--same-model")[0] == cli("eval", *moved)[0] == 0
    assert other_server.bodies == []
    assert cli("forget", "m")[0] == 0 and cli("forget", "m")[0] == 2
    assert_all_right(cli, moved)
    assert len(other_server.bodies) == 12 and len([*home.rglob("agent.jsonl")]) == 2


def test_every_interface_says_first_what_is_missing(cli, server, own, tmp_path, capsys):
    refusal = 429, {}, ("retry-after-ms", "1")
    server.reply = lambda body: refusal if "ticket 3" in str(body) else (200, knowing(body))
    opening = "agent on m: 1 of 6 runs are missing"
    for command in ["eval"], ["compare", "--design", "agent", "--report", tmp_path / "r.html"]:
        first = cli(*command, *own)[1].split("\n")[0]
        assert first.startswith(opening) and "HTTP 429" in first and "--workers" in first
    report = (tmp_path / "r.html").read_text("utf-8")
    assert 0 < report.find(opening) < report.find("<table")
    compare(Bench(own[1], base_url=server.url), [("agent", "m", 1)])
    said = capsys.readouterr().err
    assert opening in said and "`workers=`" in said and "5/6" in said and "6/6" not in said


def test_runs_that_mostly_stop_are_said_first(cli, server, own):
    server.reply = lambda body: (200, completion("Hm."))
    out = cli("eval", *own, "--design", "router")[1]
    assert out.startswith("router on m: 6 of 6 runs were stopped")


def test_a_folder_that_cannot_be_written_costs_no_call(cli, server, own, tmp_path):
    (tmp_path / "file").touch()
    for option in "--recordings", "--report":
        status, _, said = cli("compare", *own, option, tmp_path / "file/x")
        assert (status, server.bodies) == (2, []) and "cannot be written" in said


@pytest.fixture
def hanging(server, own):
    """The stand-in hangs on the third ticket. Gives the events that begin and end that."""
    hanging, over = threading.Event(), threading.Event()

    def reply(body):
        if "ticket 2" in str(body):
            hanging.set()
            over.wait(60)
        return 200, knowing(body)

    server.reply = reply
    # A job in the background ignores interrupts, and so would every process that it starts.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield hanging, over
    signal.signal(signal.SIGINT, before)
    over.set()


def test_an_interrupt_in_a_kernel_is_quick_and_is_one_line(server, own, hanging):
    code = f"""from larkfield import Bench
Bench({str(own[1])!r}, base_url={server.url!r}, workers=1).evaluate("agent", "m")"""
    manager, kernel = start_new_kernel()
    try:
        kernel.execute(code)
        assert hanging[0].wait(60)
        manager.interrupt_kernel()
        (said,) = kernel.get_shell_msg(timeout=2)["content"]["traceback"]
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert re.fullmatch("Interrupted.*saved.*go on.", said)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_an_interrupt_is_quick_while_a_call_hangs(cli, server, own, hanging):
    begun, over = hanging
    command = [sys.executable, "-m", "larkfield", "eval", *map(str, own)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert begun.wait(60)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=2)[1]
    over.set()
    assert process.returncode == 130 and "Traceback" not in said and "4 answers" in said
    assert re.fullmatch("larkfield: Interrupted.*saved.*go on.", said.splitlines()[-1])
    assert_all_right(cli, own)
    assert len(server.bodies) == 13
