"""Run the shipped notebooks' cells in this process."""

import ast
import io
import json
from contextlib import redirect_stdout
from unittest.mock import patch

from larkfield.files import NOTEBOOKS
from larkfield.workbook.widgets import View

CELLS = {
    path.name[:2]: [
        cell | {"source": "".join(cell["source"])}
        for cell in json.loads(path.read_text("utf-8"))["cells"]
    ]
    for path in sorted(NOTEBOOKS.glob("*.ipynb"))
}


def code_of(number):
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
