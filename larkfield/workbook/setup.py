"""Is this computer ready for the workbook? Each failed check says how to mend it."""

import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.util import find_spec

from larkfield.folders import RECORDINGS, home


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
