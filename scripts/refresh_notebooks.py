"""Run notebooks and save their outputs as the known-good ones. Read the diff before you commit.

Usage: python scripts/refresh_notebooks.py [NOTEBOOK ...]
"""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from larkfield.files import NOTEBOOKS
from larkfield.workbook.widgets import WIDGET_VIEW

for path in [Path(name) for name in sys.argv[1:]] or sorted(NOTEBOOKS.glob("*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as home:  # no learner's answers or recordings
        os.environ["LARKFIELD_HOME"] = home
        NotebookClient(notebook, record_timing=False, coalesce_streams=True).execute()
    # A widget dies with its kernel, so only the plain page beside it is shipped.
    notebook.metadata.pop("widgets", None)
    for output in (*cell.get("outputs", []) for cell in notebook.cells):
        output.get("data", {}).pop(WIDGET_VIEW, None)
        output.get("metadata", {}).pop("larkfield", None)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)
    print(path.name)
