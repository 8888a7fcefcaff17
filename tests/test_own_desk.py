"""A learner's own help desk, own design and unlabelled tickets."""

import json
import sys
from dataclasses import replace
from functools import partial

import nbformat
import pandas as pd
import pytest
from helpers import LIBRARY, PROPOSE, Reader, librarian, write_lines

from larkfield import Bench, Proposal, Stuck
from larkfield.designs.routes import router
from larkfield.files import NOTEBOOKS, BadInput
from larkfield.lessons import predict
from larkfield.measure.comparison import compare
from larkfield.models.chat import Scripted, calls
from larkfield.runtime.loop import ToolCalls, loop
from larkfield.runtime.tool import result_text, tool
from larkfield.shop.fixed import fixed
from larkfield.workbook.explorer import Explorer


def test_a_help_desk_in_a_file_is_measured_and_reported(cli, server, tmp_path):
    (tmp_path / "library.py").write_text(LIBRARY, "utf-8")
    (tmp_path / "t.csv").write_text(
        "task_id;customer_id;text;expected_outcome;expected_actions\n"
        '1;R;More time for Emma?;resolve;[{"tool": "renew", "book": "Emma"}]\n',
        "utf-8",
    )
    own = "--help-desk", tmp_path / "library.py", "--tasks", tmp_path / "t.csv"
    server.reply = librarian
    assert cli("eval", *own, "--design", "router", "--model", "m", "--base-url", server.url)[0] == 0
    status, out, _ = cli("compare", *own, "--json", "--report", tmp_path / "r.html")
    pairs = [json.loads(line) for line in out.splitlines()]
    assert {p["design"]: p["success"] for p in pairs} == {"router": 1, "never": 0}
    assert status == 0 and "renew(book=Emma)" in (tmp_path / "r.html").read_text("utf-8")
    assert "Choose from router, agent" in cli("eval", *own, "--design", "fixed")[2]


def test_a_function_is_compared_and_explored_like_a_shipped_design():
    bench = Bench()

    @bench.add
    def mine(ticket, episode):
        return router(ticket, episode)

    compared = compare(bench)
    scores = {
        pair: summary["success"]
        for pair, summary in zip(compared.repeats, compared.summaries, strict=True)
    }
    for model in "chat-strong", "chat-small":
        assert scores[f"mine on {model}"] == scores[f"router on {model}"]
    assert "reship_item" in Explorer(bench, "T-90103", "mine", "chat-strong").page


def test_a_design_that_raises_shows_its_traceback_and_the_ticket():
    bench = Bench()

    @bench.add
    def fragile(ticket, episode):
        return Proposal("reply_only", "", str(1 / ("Helen" not in ticket.text)))

    with pytest.raises(ZeroDivisionError) as raised:
        bench.evaluate("fragile")
    assert "T-90103" in raised.value.__notes__[0] and "cedar planter" in raised.value.__notes__[0]
    explorer = Explorer(bench, "T-80008", "fragile", "chat-strong")
    explorer.task.value = "T-90103"
    assert all(words in explorer.ending.value for words in ("Traceback", "fragile", "T-90103"))


def test_with_no_labels_the_proposals_and_disagreements_are_shown(cli, bench, tmp_path):
    tickets = [vars(bench.task(name).ticket) for name in ("T-90103", "T-91592")]
    own = "--tasks", write_lines(tmp_path / "t.jsonl", tickets)
    assert "reship_item(LK-640436" in cli("eval", *own)[1]
    chosen = "--design", "fixed", "--design", "agent", "--model", "chat-strong"
    out = cli("compare", *own, *chosen, "--report", tmp_path / "r.html")[1]
    assert "no labels" in out and "disagree on 1 of 2" in out
    assert "T-91592" in out and "T-90103" not in out
    assert "Where the designs disagree: 1" in (tmp_path / "r.html").read_text("utf-8")


def test_a_help_desk_file_may_print_and_import_its_neighbours(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    (tmp_path / "my_library.py").write_text(LIBRARY, "utf-8")
    (mine := tmp_path / "mine.py").write_text("from my_library import designs\nprint(1)", "utf-8")
    words = "run", "T-90103", "--help-desk", mine, "--design", "never", "--json"
    assert json.loads(cli(*words)[1])["outcome"] == "hand_to_person"
    mine.write_text("from my_library import never as designs", "utf-8")
    assert "a list of functions" in cli(*words)[2]


def test_a_tool_may_give_what_pandas_gives():
    loans = pd.DataFrame({"book": ["Emma"], "days": [3]})
    result = [loans, loans["book"], loans["days"].sum()]
    assert json.loads(result_text(result)) == [[{"book": "Emma", "days": 3}], ["Emma"], 3]


def test_no_design_is_replaced_in_silence():
    bench = Bench()
    for part in bench, bench.only("simple"):
        with pytest.raises(BadInput, match="a design fixed already"):
            part.add(partial(fixed, keywords={}))
    bench.only("simple").add(partial(fixed, keywords={}), "deaf")
    assert "deaf" not in bench.designs and bench.designs["fixed"] is fixed


def test_the_garden_shop_keeps_its_designs_under_another_name(bench):
    assert Bench(desk=replace(bench.desk, name="Mine")).designs == bench.designs


def test_a_tool_with_a_default_is_read_once(bench):
    def get_order(ticket, order_id: str, verbose: bool = False):
        return bench.desk.reads["get_order"].run(ticket, {"order_id": order_id})

    run = Bench(desk=replace(bench.desk, tools=[get_order])).run("T-90103", "fixed")
    assert len(run.reads) == 1 and run.proposal.outcome == "resolve"


def test_the_loop_takes_tools_that_are_not_the_help_desks(bench):
    def weather(town: str):
        return f"Rain in {town}"

    def design(ticket, episode):
        return loop([], [tool(weather)], episode.help_desk.propose, episode, ToolCalls())

    run = bench.run("T-90103", design, Scripted([calls("weather", town="Ely"), PROPOSE]))
    assert [read.result for read in run.reads] == ["Rain in Ely"] and run.proposal


def library(**parts):
    names = {"__name__": "library"}
    exec(LIBRARY, names)
    return replace(names["desk"], **parts)


def guarded_on(desk, *requests, **answers):
    tickets = pd.DataFrame([{"task_id": "1", "customer_id": "R", "text": "More time, please."}])
    return Bench(tickets, desk=desk).run("1", "guarded", Reader(requests, **answers))


def test_a_help_desk_with_routes_gets_guarded_and_may_add_a_check():
    emma = {"class": "renewal", "book": "Emma"}
    assert str(guarded_on(library(), emma).proposal) == "resolve (R1); renew(book=Emma)"
    strict = library(check=lambda episode, actions: "Emma is reserved." if actions else "")
    refused = guarded_on(strict, emma).proposal
    assert (refused.outcome, refused.why) == ("hand_to_person", "Emma is reserved.")


def test_a_route_of_your_own_may_be_stuck_and_name_an_argument_as_it_likes():
    (renew,) = library().actions

    def renewal(kind: str = ""):
        if kind != "Emma":
            return Stuck("ask_customer", "R1", "Which book?")
        return Proposal("resolve", "R1", "It is theirs.", [renew(book=kind)])

    desk, vague = library(routes=[renewal], actions=[renew]), {"class": "renewal", "kind": "it"}
    run = guarded_on(desk, vague, found=[{"kind": "Emma"}], indirect=True)
    assert run.proposal.actions == (renew(book="Emma"),)


@pytest.mark.parametrize("label", ["", "resolve"])
def test_notebook_13_holds_with_an_export_and_no_server(tmp_path, home, label):
    rows = f"1,zoe,Help,I cannot log in,{label}\n2,zoe,Laptop,It is slow,"
    (export := tmp_path / "t.csv").write_text(
        f"Id,Requester,Subject,Description,Expected outcome\n{rows}", "utf-8"
    )
    notebook, names = nbformat.read(NOTEBOOKS / "13_your_own_case.ipynb", 4), {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source.replace("EXPORT = None", f"EXPORT = {str(export)!r}"), names)
    assert predict("13-chance", names["compared"]).answer == "No way to tell"
    assert "2 of 2 runs are missing" in (home / "report.html").read_text("utf-8")


def test_an_action_equals_itself_after_its_cell_is_run_again():
    (old,), (new,) = library().actions, library().actions
    assert old is not new and {old(book="Emma")} == {new(book="Emma")}
    assert old(book="Emma") != new(book="Persuasion")
