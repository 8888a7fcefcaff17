"""An upgrade keeps a learner's work."""

import io
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from larkfield import Bench, Desk
from larkfield.lessons import scorecard
from larkfield.workbook import editions
from larkfield.workbook.editions import lay_out

# Made by version 0.1.0: every exercise solved, a note and a cell added, a recommendation written,
# two predictions, a stand-in's recording, one case done and one waiting. Never make it again.
RELEASED = Path(__file__).with_name("released_folder.zip")
LAB = [sys.executable, "-m", "larkfield", "lab", "--", "--version"]


def sources(path):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells]


def test_a_folder_of_the_first_release_opens_whole_and_its_notebooks_run(home):
    shutil.unpack_archive(RELEASED, home)
    before = {path.name: path.read_bytes() for path in home.glob("*.ipynb")}
    work = {name: [s for s in sources(home / name) if "# My answer" in s] for name in before}
    labs = [subprocess.Popen(LAB, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    said = "".join(lab.communicate()[0] for lab in labs)
    assert [lab.returncode for lab in labs] == [0, 0] and "has moved" not in said

    for name, content in before.items():
        changed = (home / name).read_bytes() != content
        kept = [path.read_bytes() for path in home.glob(f"earlier-editions/{name[:2]}*")]
        assert kept == [content] * changed and said.count(f"{name} is a new edition") == changed
        assert set(work[name]) <= set(sources(home / name))
        names = {"__name__": "__main__"}
        with redirect_stdout(io.StringIO()) as out:
            for cell in nbformat.read(home / name, as_version=4).cells:
                if cell.cell_type == "code":
                    exec(cell.source, names)
        assert out.getvalue().count("✓ Passed") == len(work[name]), name
    assert "My note: the first kind wins." in sources(home / "02_fixed_workflow.ipynb")
    assert "because it is cheap" in str(sources(home / "06_measure_70_tasks.ipynb"))
    assert "1 right of 2" in scorecard().table.value
    assert Bench().run("T-90103", "agent", "stand-in").proposal.rule == "H1"
    desk = Desk()
    done, waiting = desk.cases()
    assert (done.state, waiting.state, len(desk.changes())) == ("done", "waiting", 2)
    desk.approve(waiting.id, "team_lead")
    assert desk.execute(waiting.id).state == "done"


def test_a_new_learners_copy_has_no_outputs_and_is_then_left_alone(home):
    assert lay_out(home) == []
    copy = nbformat.read(path := home / "00_setup.ipynb", as_version=4)
    assert copy.cells and not any(cell.get("outputs") for cell in copy.cells)
    copy.cells[0].source = "Mine."
    nbformat.write(copy, path)
    assert lay_out(home) == [] and sources(path)[0] == "Mine."


@pytest.fixture
def ship(tmp_path, monkeypatch):
    """Ship one notebook, with these code cells by id."""
    monkeypatch.setattr(editions, "NOTEBOOKS", tmp_path)

    def ship(**cells):
        tags = {"exercise": {"tags": ["exercise:01-a"]}}
        made = [new_code_cell(s, id=name, metadata=tags.get(name, {})) for name, s in cells.items()]
        nbformat.write(new_notebook(cells=made), tmp_path / "01.ipynb")

    return ship


def test_each_kind_of_work_is_carried_over_or_named(ship, home):
    ship(imports="a = 1", same="b = 1", gone="c = 1", exercise="d = 0", plain="e = 1")
    lay_out(home)
    copy = nbformat.read(path := home / "01.ipynb", as_version=4)
    for cell, source in zip(copy.cells, ["a = 9", "b = 9", "c = 1", "d = 9"], strict=False):
        cell.source = source
    copy.cells.insert(3, new_markdown_cell("A note."))
    copy.cells.append(new_code_cell("from larkfield.nowhere import thing"))
    nbformat.write(copy, path)

    ship(imports="a = 2", same="b = 1", new="n = 1", exercise="d = None", plain="e = 2")
    said = "\n".join(lay_out(home))
    first, aside, *rest = sources(path)
    assert first == "a = 2" and "a = 9" in aside and 'Your edit of "a = 9"' in said
    assert rest == ["b = 9", "A note.", "n = 1", "d = 9", "e = 2", copy.cells[-1].source]
    assert "larkfield.nowhere.thing" in said and "01.1.ipynb" in said

    ship(imports="a = 3", same="b = 1", exercise="d = None")
    assert "01.2.ipynb" in lay_out(home)[-1]
    assert sources(path)[:5] == ["a = 3", aside, "b = 9", "A note.", "d = 9"]


@pytest.mark.parametrize("broken", [b"", b'{"cells": [{"cell_ty', b"[]", b"\xff"])
def test_a_broken_copy_is_kept_and_replaced(ship, home, broken):
    ship(only="a = 1")
    home.mkdir()
    (home / "01.ipynb").write_bytes(broken)
    assert "could not be read" in lay_out(home)[0]
    assert sources(home / "01.ipynb") == ["a = 1"]
    assert (home / "earlier-editions/01.1.ipynb").read_bytes() == broken
