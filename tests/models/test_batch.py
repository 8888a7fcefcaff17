import json

import pytest
from helpers import HAND_OVER, completion, edit, read_lines, tool_call, write_lines

CHOICE = "--design", "agent", "--model", "mine", "--tasks", "practice"


def result(request, name, arguments):
    body = completion(tool_calls=[tool_call(name, json.dumps(arguments), "call_1")])
    return {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}}


@pytest.fixture
def files(cli, tmp_path):
    cli("batch", "export", tmp_path / "requests.jsonl", *CHOICE)
    return tmp_path / "requests.jsonl", tmp_path / "results.jsonl"


def test_export_and_import_repeat_until_nothing_is_left(cli, files):
    requests, results = files
    assert read_lines(requests)[0]["custom_id"].startswith("P-101:")
    for step in ("get_customer_orders", {}), ("propose", HAND_OVER):
        write_lines(results, [result(request, *step) for request in reversed(read_lines(requests))])
        assert cli("batch", "import", *files)[1].startswith("34 stored")
        said = cli("batch", "export", requests, *CHOICE)[1]
    assert "Nothing is left" in said
    runs = [json.loads(line) for line in cli("eval", "--json", *CHOICE)[1].splitlines()]
    assert {(run["stop"], run["tokens_in"], run["seconds"]) for run in runs} == {
        ("finished", 200, None)
    }


def test_failed_and_absent_results_are_asked_again(cli, files):
    a, b, c, d, *_ = read_lines(files[0])
    lines = [
        result(a, "propose", HAND_OVER),
        {"custom_id": b["custom_id"], "response": None, "error": "expired"},
        {"custom_id": c["custom_id"], "response": {"status_code": 500, "body": None}, "error": {}},
        {"custom_id": d["custom_id"], "response": {"status_code": 200, "body": {"choices": []}}},
    ]
    write_lines(files[1], lines)
    assert cli("batch", "import", *files)[1].splitlines() == [
        "1 stored, 0 already recorded, 3 failed, 30 absent.",
        "P-102 failed with: expired",
    ]
    assert "33 requests" in cli("batch", "export", files[0], *CHOICE)[1]


def test_an_edited_request_is_refused_and_nothing_is_stored(cli, files, home):
    write_lines(
        files[1], [result(request, "propose", HAND_OVER) for request in read_lines(files[0])]
    )
    edit(files[0], "Priyanka", "Somebody")
    status, _, error = cli("batch", "import", *files)
    assert status == 2 and "line 34: this request was changed" in error
    assert not home.exists()


@pytest.mark.parametrize("line", [{"task_id": "T-1"}, {"custom_id": "other-1", "body": {}}])
def test_export_never_overwrites_another_kind_of_file(cli, tmp_path, line):
    mine = write_lines(tmp_path / "mine.jsonl", [line])
    assert cli("batch", "export", mine, *CHOICE)[0] == 2
    assert read_lines(mine) == [line]


def test_an_export_that_still_waits_for_its_answers_is_kept(cli, files):
    waiting = files[0].read_bytes()
    status, _, error = cli("batch", "export", files[0], *CHOICE, "--design", "router")
    assert status == 2 and "34 other requests that have no answer yet" in error
    assert files[0].read_bytes() == waiting
