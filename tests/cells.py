"""Run the shipped notebooks' cells in this process."""

import ast
import io
import json
import os
import tempfile
from contextlib import redirect_stdout
from functools import cache
from unittest.mock import patch

import pytest

from larkfield.files import NOTEBOOKS, BadInput
from larkfield.lessons.cases import FILES, download
from larkfield.workbook.widgets import View

CASE_STUDIES, DOWNLOADS = ("14", "15"), tempfile.TemporaryDirectory()
CELLS = {
    path.name[:2]: [
        cell | {"source": "".join(cell["source"])}
        for cell in json.loads(path.read_text("utf-8"))["cells"]
    ]
    for path in sorted(NOTEBOOKS.glob("*.ipynb"))
}


@cache
def why_no_data():
    """Download the case studies' data once. All the tests' homes then copy it from there."""
    try:
        with patch.dict(os.environ, LARKFIELD_HOME=DOWNLOADS.name):
            for name in FILES:
                download(name)
    except BadInput as error:
        return f"the case studies need the network, or LARKFIELD_MIRROR: {error}".splitlines()[0]
    os.environ["LARKFIELD_MIRROR"] = f"{DOWNLOADS.name}/cases"
    return ""


def why_it_cannot_run(number):
    return number in CASE_STUDIES and why_no_data()


def code_of(number):
    if reason := why_it_cannot_run(number):
        pytest.skip(reason)
    return [cell for cell in CELLS[number] if cell["cell_type"] == "code"]


def printed_by(source, names):
    with redirect_stdout(io.StringIO()) as out:
        exec(source, names)
    return out.getvalue()


def run_notebook(number, **answers):
    """Run every cell, with some exercises answered. Gives the names that they have defined."""
    names = {"__name__": "__main__"}
    for cell in code_of(number):
        printed_by(cell["source"], names)
        for tag in cell["metadata"].get("tags", []):
            exec(answers.get(tag.removeprefix("exercise:"), ""), names)
    return names


def shown_by(source, names):
    """All that a cell shows: what it prints, each page, and the value of its last line."""
    *statements, last = ast.parse(source).body
    with patch.object(View, "__repr__", lambda view: view.page):
        if isinstance(last, ast.Expr):
            last = ast.parse(f"_ = {ast.unparse(last)}; print(getattr(_, 'numbers', _))")
        return printed_by("\n".join(map(ast.unparse, [*statements, last])), names)
