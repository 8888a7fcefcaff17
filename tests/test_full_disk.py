"""No file is ever half written."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")


def on_a_full_disk(*words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    command = [sys.executable, "-B", "-m", "larkfield", *map(str, words)]
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    return done.stderr


def test_a_good_results_file_survives(cli, tmp_path):
    words = "compare", "--design", "fixed", "--csv", (path := tmp_path / "out/r.csv")
    cli(*words)
    good = path.read_bytes()
    assert str(path) in on_a_full_disk(*words)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [good]


def test_no_broken_notebook_is_left(home):
    assert "00_setup.ipynb" in on_a_full_disk("lab", "--", "--version")
    assert [path.name for path in home.iterdir() if path.stat().st_size] == []
