"""Install the workbook into .venv, then open it. With the word `test`, run the tests instead.

Usage: python3 start.py [-- JUPYTER_ARGS]
       python3 start.py test [PYTEST_ARGS]
"""

import os
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def made_by_this_python():
    """Libraries that were installed for another version of Python are of no use to this one."""
    settings = VENV / "pyvenv.cfg"
    version = r"(?m)^version(_info)? = {}\.{}\b".format(*sys.version_info)
    return PYTHON.exists() and settings.exists() and re.search(version, settings.read_text("utf-8"))


def install(project):
    """Install once, and again only when the dependencies change. Later starts need no network."""
    stamp = VENV / f"installed {project}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    usable = made_by_this_python()
    if usable and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv. This happens once, and takes a minute or two.", flush=True)
    venv.create(VENV, clear=not usable, with_pip=True, symlinks=os.name != "nt")
    command = [PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", project]
    if subprocess.call(command, cwd=ROOT):
        sys.exit("The installation failed. docs/setup.md lists the usual causes.")
    stamp.write_bytes(wanted)


if sys.version_info < (3, 15):
    sys.exit(f"The workbook needs Python 3.15 or later, and this is {sys.version.split()[0]}.")
testing = sys.argv[1:2] == ["test"]
install(".[test]" if testing else ".")
words = ["pytest", *sys.argv[2:]] if testing else ["larkfield", "lab", *sys.argv[1:]]
os.chdir(ROOT)
if os.name == "nt":  # Windows cannot hand this process over to another program
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(subprocess.call([PYTHON, "-m", *words]))
os.execv(PYTHON, [PYTHON, "-m", *words])
