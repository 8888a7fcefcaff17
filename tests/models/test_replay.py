import pytest
from helpers import edit, write_lines

from larkfield import BadInput, Bench
from larkfield.models.chat import Answer, ChatRequest, user
from larkfield.models.recordings import Recordings


@pytest.mark.parametrize(
    ("asked", "told"),
    [
        (("agent", "chat-small"), "never recorded on chat-small. The design agent_structured"),
        (("router", "unheard-of"), "never recorded on unheard-of"),
        (("agent", "chat-strong", 9), "Repeat 9 of agent was never recorded"),
    ],
)
def test_a_miss_says_what_was_never_recorded(bench, asked, told):
    run = bench.run("T-90103", *asked)
    assert run.stop == "no_recording"
    assert told in run.message and "`base_url=`" in run.message


def test_a_changed_request_never_gets_an_old_answer(shop):
    edit(shop / "order_items.csv", "LK-640436,PLANTER,1,89.00", "LK-640436,PLANTER,1,88.00")
    run = Bench(shop=shop).run("T-90103", "agent")
    assert run.stop == "no_recording" and "request has changed" in run.message


def test_a_line_cut_off_by_a_crash_loses_no_finished_answer(tmp_path):
    requests = [ChatRequest("m", [user(word)], design="d") for word in ("one", "two", "three")]
    for request in requests[:2]:
        Recordings("m", tmp_path).add(request, Answer("yes"))
    file = tmp_path / "m" / "d.jsonl"
    file.write_bytes(file.read_bytes()[:-20])
    Recordings("m", tmp_path).add(requests[2], Answer("yes"))
    assert [bool(Recordings("m", tmp_path).find(request)) for request in requests] == [
        True,
        False,
        True,
    ]


def test_a_later_format_is_refused_by_name(tmp_path):
    (tmp_path / "m").mkdir()
    write_lines(tmp_path / "m" / "d.jsonl", [{"format": 99}])
    with pytest.raises(BadInput, match=r"d\.jsonl, line 1: not an entry in format 1"):
        Recordings("m", tmp_path)


def test_a_models_name_cannot_lead_out_of_the_folder(tmp_path):
    Recordings("..", tmp_path / "mine").add(ChatRequest("..", [], design="../d"), Answer("yes"))
    (file,) = tmp_path.rglob("*.jsonl")
    assert file.parent.parent == tmp_path / "mine"
