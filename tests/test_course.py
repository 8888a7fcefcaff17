"""The course as teaching: fair predictions, exercises that tell right from wrong, true claims."""

import inspect
import io
import json
import re
from collections import Counter
from contextlib import redirect_stdout

import pytest

from larkfield.files import NOTEBOOKS, RECORDINGS
from larkfield.lessons.course import EXERCISES, QUESTIONS, bench
from larkfield.lessons.nb06_measure import every_run
from larkfield.measure.economics import Assumptions, monthly_cost
from larkfield.models.recordings import Recordings, entries_in
from larkfield.workbook.predictions import Prediction

CELLS = {
    path.name[:2]: [
        cell | {"source": "".join(cell["source"])}
        for cell in json.loads(path.read_text("utf-8"))["cells"]
    ]
    for path in sorted(NOTEBOOKS.glob("*.ipynb"))
}
# For each exercise, one slip that a learner might really make in the solution.
SLIPS = {
    "01-count": [("made = set()", "made = []"), ("made.update", "made.extend")],
    "02-rule": [("> 30", ">= 30")],
    "02-keywords": [("['nick']", "['nick', 'photo']")],
    "03-second-opinion": [("model_kinds & keyword_kinds", "model_kinds == keyword_kinds")],
    "04-loop": [("[call, run_tool(call)]", "[run_tool(call)]")],
    "04-tool": [("sku not in STOCK", "not STOCK.get(sku)")],
    "05-fits": [("action.amount <=", "action.amount <")],
    "06-per-success": [("runs.groupby", 'runs[runs["success"]].groupby')],
    "07-pass-k": [("comb(sum(runs), k) / comb(len(runs), k)", "(sum(runs) / len(runs)) ** k")],
    "08-majority": [("> len(votes) / 2", ">= len(votes) / 2")],
    "09-past": [('sku="PLANTER"', 'sku="BENCH"')],
    "10-once": [("operation not in payments", "amount not in payments.values()")],
    "11-mark": [('replace("<", "&lt;")', 'replace("</data>", "")')],
    "12-forget": [("key[0] == customer_id", "key[0].startswith(customer_id)")],
    "13-tickets": [("n += 1", "n += 10")],
}


def run_notebook(number, **answers):
    """Run a notebook's cells here, with some exercises answered. Gives what each cell printed."""
    names, printed = {"__name__": "__main__"}, []
    for cell in CELLS[number]:
        if cell["cell_type"] == "code":
            with redirect_stdout(io.StringIO()) as out:
                exec(cell["source"], names)
            for tag in cell["metadata"].get("tags", []):
                exec(answers.get(tag.removeprefix("exercise:"), ""), names)
            printed.append((cell["source"], out.getvalue()))
    return printed


@pytest.mark.parametrize("name", EXERCISES)
def test_only_the_solution_passes_and_no_attempt_breaks_the_notebook(name):
    def verdict(answer):
        printed = run_notebook(name[:2], **{name: answer})
        (said,) = (out for source, out in printed if f'check("{name}"' in source)
        return said

    solution = slip = inspect.cleandoc(EXERCISES[name].solution)
    for right, wrong in SLIPS[name]:
        assert right in slip
        slip = slip.replace(right, wrong)
    assert verdict(solution).startswith("✓ Passed")
    for attempt in "", slip:
        said = verdict(attempt)
        assert said.startswith("✗ Not yet") and "raised" not in said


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
        for number in CELLS:
            run_notebook(number)
    return asked, shown


@pytest.mark.parametrize("last", ["07", "13"])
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
        assert entries.keys() <= asked
        lines = sum(path.read_bytes().count(b"\n") for path in (RECORDINGS / model).glob("*"))
        assert lines == len(entries)
    assert sum(path.stat().st_size for path in RECORDINGS.rglob("*")) < 10_000_000


def test_the_slider_settings_in_notebook_07_change_the_winner():
    def winner(**given):
        return monthly_cost(every_run(), Assumptions(**given)).index[0]

    mix = Counter(task.slice for task in bench.tasks)
    assert winner().startswith("agent") and winner(tickets=100) == winner()
    assert winner(mix={**mix, "open_ended": 0, "policy_edge": 0}) == "router on chat-strong"
    assert winner(mistake=0, hand_over=0).startswith("fixed")
