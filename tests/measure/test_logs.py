"""Somebody's own chat logs become runs."""

import json

import pytest
from helpers import tool_call, words_in, write_lines

from larkfield import BadInput, LogExplorer, Said, assistant, read_logs, show, system, user


def calling(*calls):
    return {"role": "assistant", "content": None, "tool_calls": list(calls)}


def call(name, arguments="{}", id="1"):
    return tool_call(name, arguments) | {"id": id}


def result(words, id="1"):
    return {"role": "tool", "tool_call_id": id, "content": words}


CHAT = [
    system("Be kind."),
    user([{"type": "text", "text": "Cancel <b>it</b>"}, {"type": "image_url", "image_url": {}}]),
    calling(call("look", '{"id": 7}', "a"), call("cancel", {"id": 7}, "b")),
    result("Error: too late", "b"),
    result({"open": True}, "a"),
    calling(call("cancel", '{"id": ', "a")),
    result("Done", "a"),
    assistant("It is cancelled."),
    calling(call("refund")),
]


def test_each_call_gets_its_own_result_and_nothing_unknown_is_made_up():
    (run,) = read_logs([CHAT])
    assert [(read.tool, read.arguments, read.result) for read in run.reads] == [
        ("cancel", {"id": 7}, "Error: too late"),
        ("look", {"id": 7}, '{"open":true}'),
        ("cancel", {"unreadable": '{"id": '}, "Done"),
        ("refund", {}, None),
    ]
    said = [(event.by, event.words) for event in run.events if isinstance(event, Said)]
    assert said == [("customer", run.ticket.text), ("model", "It is cancelled.")]
    assert run.ticket.text == "Cancel <b>it</b>\n[image_url]" and len(run.asks) == 4
    assert (run.tokens, run.cost, run.seconds) == (None, None, None)


def test_a_file_of_lines_an_array_and_one_bare_conversation_read_alike(tmp_path):
    logs = [{"id": n, "messages": CHAT, "model": "m"} for n in (0, 5, 0)]
    (array := tmp_path / "a.json").write_text(json.dumps(logs, indent=1), "utf-16")
    (bare := tmp_path / "b.json").write_text(json.dumps(CHAT), "utf-8-sig")
    runs = read_logs(write_lines(tmp_path / "l.jsonl", logs))
    assert [(run.ticket.task_id, run.repeat) for run in runs] == [("0", 1), ("5", 1), ("0", 2)]
    assert runs == read_logs(array) == read_logs(logs)
    assert read_logs(bare, model="m")[0].events == runs[0].events


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ({"chat": CHAT}, "line 1: messages is missing"),
        ({"messages": [user("Hi"), result("?")]}, "message 2: this result answers no call"),
        ({"messages": [assistant([{"type": "tool_use"}])]}, "message 1: type is 'tool_use'"),
        ({"messages": [assistant("") | {"function_call": {}}]}, "message 1: function_call is"),
    ],
)
def test_a_log_in_another_format_is_refused_and_never_read_as_no_calls(tmp_path, log, cause):
    with pytest.raises(BadInput, match=cause):
        read_logs(write_lines(tmp_path / "l.jsonl", [log]))


def test_the_explorer_shows_words_as_words_and_saves_none(capsys):
    runs = read_logs([CHAT, [user("Hello")]])
    explorer = LogExplorer(runs, lambda run: f"{1 / len(run.reads)} <i>")
    assert "Cancel <b>it</b>" in words_in(explorer.turns) and "Cancel" not in explorer.page
    assert words_in(explorer.note) == "0.25 <i>"
    explorer.only_calls.value = True
    assert "Cancel" not in words_in(explorer.turns) and "too late" in words_in(explorer.turns)
    explorer.choice.value = 1
    assert "ZeroDivisionError" in words_in(explorer.note)
    assert "no conversation" in words_in(LogExplorer([]).note)
    show.case(runs[0])
    assert "no. 1" in capsys.readouterr().out
