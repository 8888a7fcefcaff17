"""The case studies say what their data shows, and keep that data out of the project."""

import json
import os
import re
import socket
import subprocess
import sys

from cells import CASE_STUDIES, CELLS, run_notebook

from larkfield.files import RECORDINGS
from larkfield.lessons import download
from larkfield.lessons.course import solved


def test_what_notebook_14_says():
    names = run_notebook("14")
    runs, due, rewarded = names["runs"], names["due"], names["rewarded"]
    assert [run.repeat - 1 for run in runs] == [row["trial"] for row in names["rows"]]
    ours = [round(names["pass_k"](names["rewards"].values(), k), 3) for k in names["PUBLISHED"]]
    assert ours == [*names["PUBLISHED"].values()]

    scorer = solved("14-scorer", WRITES=names["WRITES"])
    differ = [run for run in runs if scorer(run, due[run.ticket.task_id]) != rewarded(run)]
    found = [(run.ticket.task_id, run.repeat, rewarded(run)) for run in differ]
    assert found == [("2", 2, 0), ("5", 2, 1), ("44", 2, 0), ("44", 4, 0), ("46", 4, 0)]
    unasked = {run.ticket.task_id for run in runs if rewarded(run) and names["did_not_ask"](run)}
    assert unasked == {"2", "13", "20"}

    made = [[w for w in writes if w["kind"] != "refused"] for writes in names["all_writes"]]
    assert (sum(map(len, made)), sum(map(bool, made))) == (177, 113)
    held_up = [
        run.ticket.task_id
        for run, writes in zip(runs, made, strict=True)
        for write in writes
        if write["kind"] == "right" and names["breaks_a_rule"](write)
    ]
    assert sum(task in ("26", "27", "34") for task in held_up) == len(held_up) - 1 == 11


def test_what_notebook_15_says():
    names = run_notebook("15")
    assert [summary["success"] for summary in names["counted"].summaries] == [193, 258, 256, 174]
    real_rate = solved("15-weighted")
    for scores, summary in zip(
        names["real"].complete.values(), names["real"].summaries, strict=True
    ):
        by_hand = real_rate([(score.task.slice, score.success) for score in scores], names["MIX"])
        assert round(summary["rate"], 9) == round(by_hand, 9)
    assert min(names["sizes"].values()) == 12


def runs_of_words(text, length=8):
    words = re.findall(r"[a-z]+", text.lower())
    return {" ".join(words[n : n + length]) for n in range(len(words) - length + 1)}


def test_no_sentence_or_id_of_the_sources_is_saved_or_reported(home):
    chats = run_notebook("14")["rows"]
    run_notebook("15")
    files = (download(f"san-diego/{name}.jsonl").read_text("utf-8") for name in ("dev", "test"))
    requests = [json.loads(line) for file in files for line in file.splitlines()]
    theirs = [row["text"] for row in requests]
    theirs += [m["content"] for row in chats for m in row["traj"] if m["content"]]
    ours = [json.dumps([CELLS[number] for number in CASE_STUDIES])]
    ours += [path.read_text("utf-8") for path in RECORDINGS.glob("*/san-diego.jsonl")]
    ours = "\n".join([*ours, (home / "san_diego.html").read_text("utf-8")])
    assert not runs_of_words(ours) & {*runs_of_words(text) for text in set(theirs)}
    assert not set(re.findall(r"\b\d{7}\b", ours)) & {row["id"] for row in requests}


def test_with_no_network_their_tests_skip_and_say_why(request):
    with socket.socket() as nobody:  # a port of our own, on which nothing listens
        nobody.bind(("127.0.0.1", 0))
        env = os.environ | {"LARKFIELD_MIRROR": f"http://127.0.0.1:{nobody.getsockname()[1]}"}
        pytest = [sys.executable, "-m", "pytest", "-q", "notebooks/15_open_data.ipynb"]
        done = subprocess.run(
            pytest,
            cwd=request.config.rootpath,
            env=env | {"PYTEST_ADDOPTS": ""},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0 and "need the network" in done.stdout
    assert "passed" not in done.stdout and "skipped" in done.stdout
