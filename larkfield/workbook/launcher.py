"""Open JupyterLab on the learner's own copy of the notebooks, and check that all is ready."""

import os
import re
import sqlite3
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy from jupyterlab.labapp import LabApp

from larkfield.files import RECORDINGS, home
lazy from larkfield.workbook.editions import lay_out

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
FIRST = "00_setup.ipynb"


def strip_widgets(model: dict[str, Any], **_: Any) -> None:
    """Before a save. A widget dies with its kernel, so keep only the plain view beside it."""
    if model["type"] == "notebook":
        model["content"]["metadata"].pop("widgets", None)
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET_VIEW, None)


def launch(jupyter_args: Sequence[str]) -> None:
    folder = home()
    for line in lay_out(folder):
        print(line)
    print(f"Your copy of the workbook is in {folder}. Start with {FIRST}.", flush=True)
    # Kernels inherit both. With this path, `!larkfield` and `!pip` are the workbook's own.
    os.environ["LARKFIELD_HOME"] = str(folder)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": folder,
        "ServerApp.allow_root": True,  # in a container, everybody is root
        "FileContentsManager.pre_save_hook": f"{__name__}.strip_widgets",
        "LabApp.default_url": f"/lab/tree/{FIRST}",
        # The workbook needs no network, so Lab should not reach for one.
        "LabApp.news_url": None,
        "LabApp.app_settings_dir": Path(__file__).with_name("lab_settings"),
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    given = " ".join(jupyter_args)  # Jupyter refuses a setting that comes twice; the learner's wins
    defaults = [
        f"--{name}={value}"
        for name, value in settings.items()
        if not re.search(rf"[-.]{name.split('.')[1].replace('_', '[-_]')}\b", given)
    ]
    LabApp.launch_instance([*defaults, *jupyter_args])  # type: ignore[no-untyped-call]


def can_search() -> bool:
    with closing(sqlite3.connect(":memory:")) as db:
        return ("ENABLE_FTS5",) in db.execute("PRAGMA compile_options").fetchall()


def can_save() -> bool:
    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError:
        return False
    return True


def check_setup() -> None:
    """Each failed check says how to mend it."""
    libraries = "ipywidgets", "matplotlib", "pandas"
    again = "Run `python3 start.py` again, in a fresh clone if need be."
    checks = [
        ("Python is 3.15 or later", sys.version_info >= (3, 15), "Install Python 3.15."),
        ("The libraries are installed", all(map(find_spec, libraries)), again),
        ("SQLite can search text", can_search(), "Use a Python from python.org or conda-forge."),
        ("The recordings are here", any(RECORDINGS.glob("*/*.jsonl")), again),
        ("Your folder can be written", can_save(), "Set LARKFIELD_HOME to a folder of your own."),
    ]
    for what, fine, fix in checks:
        print(f"✓ {what}" if fine else f"✗ Not so: {what}. {fix}")
