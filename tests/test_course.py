"""The course as teaching: fair predictions, cells that can be run again, true claims."""

import json
import re
from collections import Counter
from itertools import filterfalse
from random import Random

import pytest
from cells import CELLS, code_of, run_notebook, shown_by, why_it_cannot_run

from larkfield.files import RECORDINGS
from larkfield.lessons.course import EXERCISES, QUESTIONS, bench, solved
from larkfield.lessons.nb06_measure import every_run
from larkfield.measure.comparison import summarise
from larkfield.measure.economics import Assumptions, monthly_cost
from larkfield.models.recordings import Recordings, entries_in
from larkfield.workbook.predictions import Prediction


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    """Run every notebook. Gives the keys of the requests made, and the predictions shown."""
    asked, shown, find, show = set(), [], Recordings.find, Prediction.__init__
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LARKFIELD_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setattr(Recordings, "find", lambda self, r: asked.add(r.key) or find(self, r))
        patch.setattr(Prediction, "__init__", lambda self, *a: shown.append(self) or show(self, *a))
        for recorded in bench.recorded():
            bench.evaluate(*recorded)
        for number in filterfalse(why_it_cannot_run, CELLS):
            run_notebook(number)
    return asked, shown


@pytest.mark.parametrize("last", ["07", "13", "15"])
def test_no_lazy_strategy_does_well_on_the_predictions(whole_course, last):
    wins, shown = Counter(), [p for p in whole_course[1] if p.question.name[:2] <= last]
    for prediction in shown:
        options, answer = list(prediction.question.options), prediction.answer
        wins[options.index(answer)] += 1
        wins["last"] += answer == options[-1]
        wins["longest"] += len(answer) == max(map(len, options))
        wins["shortest"] += len(answer) == min(map(len, options))
        assert len(set(prediction.question.options.values())) == len(options) >= 3
    assert max(wins.values()) < 0.45 * len(shown), wins


@pytest.mark.parametrize("number", CELLS)
def test_a_notebook_has_every_part_and_no_exempt_cell(number):
    text = "\n".join(cell["source"] for cell in CELLS[number])
    for part in "You will be able to", "You need", "Time:", "Our answer", "## Recap", "Next:":
        assert part in text
    asked = re.findall(r'predict\("(.*?)"', text)
    assert sorted(asked) == sorted(name for name in QUESTIONS if name.startswith(number))
    assert len(asked) >= (1 if number == "00" else 3)
    assert number == "00" or any(name.startswith(number) for name in EXERCISES)
    saved = json.dumps(CELLS[number])
    assert "nbval" not in saved.lower() and "vnd.jupyter.widget" not in saved
    assert all(cell["execution_count"] for cell in CELLS[number] if cell["cell_type"] == "code")


def test_every_shipped_recording_is_used(whole_course):
    asked, _ = whole_course
    for model in "chat-small", "chat-strong":
        entries = entries_in(RECORDINGS / model)
        unused = {entry["task_id"] for key, entry in entries.items() if key not in asked}
        assert not {name for name in unused if not (name[:2] == "SD" and why_it_cannot_run("15"))}
        lines = sum(path.read_bytes().count(b"\n") for path in (RECORDINGS / model).glob("*"))
        assert lines == len(entries)
    assert sum(path.stat().st_size for path in RECORDINGS.rglob("*")) < 10_000_000


@pytest.mark.parametrize("number", CELLS)
def test_a_cell_that_is_run_again_shows_what_it_showed_before(number):
    names, cells = {"__name__": "__main__"}, [cell["source"] for cell in code_of(number)]
    first = {source: shown_by(source, names) for source in cells}
    for source in *cells[::-1], *Random(1).sample(cells, len(cells)):
        assert shown_by(source, names) == first[source], source


def test_what_notebooks_06_and_07_say_of_the_winner():
    def winner(**given):
        return monthly_cost(every_run(), Assumptions(**given)).index[0]

    mix = Counter(task.slice for task in bench.tasks)
    assert winner().startswith("agent") and winner(tickets=100) == winner()
    assert winner(mistake=0, hand_over=0).startswith("fixed")
    assert winner(mix={**mix, "open_ended": 0}) == winner()
    assert winner(mix={**mix, "open_ended": 0, "policy_edge": 0}) == "router on chat-strong"
    cost = every_run().groupby("pair")["cost"].mean()
    extra = cost["agent on chat-strong"] - cost["router on chat-strong"]
    assert (round(20 / extra, -3), round(4 / extra, -3)) == (5_000, 1_000)


def test_what_notebook_08_says_of_the_chain_and_the_votes():
    names = run_notebook("08")
    one, chain, voting = (names[name] for name in ("one_reading", "chain", "voting"))
    names["majority"] = solved("08-majority", Counter=Counter, NO_MAJORITY=names["NO_MAJORITY"])
    wrong = [
        {s.task.task_id for s in names["wording"].evaluate(way, "chat-small") if s.wrong_changes}
        for way in (one, chain)
    ]
    assert wrong == [{"T-88252"}, {"T-88252", "T-84908"}]
    totals = [summarise(bench.evaluate(way, "chat-small")) for way in (one, voting)]
    figures = [(t["success"], t["wrong_change"], t["missed_person"]) for t in totals]
    assert figures == [(43, 3, 4), (45, 2, 2)]
    felix = [bench.run("T-88252", way, "chat-small").proposal for way in (one, chain, voting)]
    assert [proposal.actions[0].quantity for proposal in felix] == [1, 1, 1]
