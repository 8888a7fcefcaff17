"""Time the workbook, beside three agent frameworks. Run it on a quiet Linux or macOS machine.

Usage: pip install -e ".[test]" && python -m benchmarks
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.loads import as_an_export, as_logs, enlarged, slow_server
from benchmarks.peers import RUNNERS, recorded
from larkfield.files import NOTEBOOKS
from larkfield.measure.text import table

# A child's peak memory counts its parent's, so a small process goes in between.
USAGE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)"""
A_SECOND_DESIGN = """from larkfield import person
def hand_over(ticket, episode): return person("none", "Just in case.")
designs = [hand_over]"""


def timed(work, times=7, clock=time.perf_counter):
    """The median of several tries, in seconds."""
    took = []
    for _ in range(times):
        start = clock()
        work()
        took.append(clock() - start)
    return median(took)


def python(*words):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def larkfield(*words, times=7):
    return timed(lambda: python("-m", "larkfield", *words), times)


def against_peers():
    rows = []
    for name, (build, first_line) in RUNNERS.items():
        run_all = build()
        assert run_all() == [run.proposal for run in recorded], f"{name} proposes something else"
        cpu = timed(run_all, clock=time.process_time) / len(recorded)
        rows.append([name, cpu, timed(lambda line=first_line: python("-c", line))])
    shown = [[name, f"{1000 * cpu:.2f}", f"{start:.2f}"] for name, cpu, start in rows]
    print(table(["70 agent episodes, the same proposals", "CPU ms each", "import s"], shown))
    _, episodes, imports = zip(*rows, strict=True)
    yield "CPU an episode", f"{min(episodes[1:]) / episodes[0]:.1f} times less than the best peer"
    for words in ["run", "T-90103"], ["compare"]:
        took = larkfield(*words)
        ratio = f"{took / min(imports[1:]):.2f} times the best peer's import"
        yield f"larkfield {' '.join(words)}", f"{took:.2f} s, {ratio}"


def live():
    with slow_server() as url:
        for calls in 1, 2:
            words = "eval", "--base-url", url, "--model"
            one, eight = (
                larkfield(*words, f"{calls}-{n}", "--workers", n, times=1) for n in (1, 8)
            )
            took = f"{one:.1f} s, or {eight:.1f} s with 8 workers: {one / eight:.1f} times faster"
            yield f"70 live tasks, {calls} x 200 ms each", took


def at_scale(scratch):
    for times in 100, 1000:
        shop = enlarged(scratch / f"shop{times}", times)
        words = "eval", "--design", "fixed", "--shop", shop, "--tasks", shop / "tasks.jsonl"
        cpu, peak = python("-c", USAGE, sys.executable, "-m", "larkfield", *words).split()
        megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
        used = f"{float(cpu):.1f} s of CPU, in {megabytes:,.0f} MB"
        yield f"{70 * times:,} tasks, fixed, {times:,} shops' records", used


def own_data(folder, times):
    """Seconds for each step from an export to a report, on 70 tickets so many times over."""
    from larkfield import Bench, Board, Labeller, LogExplorer, compare, read_logs, recommend

    shop = enlarged(folder, times)
    export, logs = as_an_export(shop), as_logs(shop)
    (shop / "mine.py").write_text(A_SECOND_DESIGN, "utf-8")
    both = "--help-desk", shop / "mine.py", "--design", "fixed", "--design", "hand_over"
    labelled = "--shop", shop, "--tasks", shop / "tasks.jsonl"
    evaluate = "eval", "--design", "fixed", *labelled
    (shop / "before.jsonl").write_text(python("-m", "larkfield", *evaluate, "--json"), "utf-8")
    for name, words in {
        "tasks, from an Excel export": ("tasks", "--tasks", export),
        "label export": (
            "label",
            "export",
            shop / "s.csv",
            *both,
            "--shop",
            shop,
            "--tasks",
            export,
        ),
        "compare --report --csv": (
            *("compare", *both, *labelled, "--report", shop / "r.html", "--csv", shop / "r.csv"),
        ),
        "eval --baseline": (*evaluate, "--baseline", shop / "before.jsonl"),
    }.items():
        yield name, larkfield(*words, times=1)

    bench, unlabelled = Bench(shop / "tasks.jsonl", shop), Bench(export, shop)
    with redirect_stderr(io.StringIO()):
        compared, to_label = (
            compare(b, [("fixed", "chat-strong", 1)]) for b in (bench, unlabelled)
        )
    labeller, runs = Labeller(to_label), read_logs(logs)
    for name, work in {
        "recommend()": lambda: repr(recommend(compared)),
        "read_logs(), ten messages each": lambda: read_logs(logs),
        "Board(), opening": lambda: Board(bench, "fixed", "chat-strong"),
        "LogExplorer(), opening": lambda: LogExplorer(runs),
        "Labeller(), opening": lambda: Labeller(to_label),
        "Labeller, a click": lambda: labeller.accept({"outcome": "reply_only"}),
    }.items():
        yield name, timed(work, times=3)


def notebooks():
    import nbformat
    from nbclient import NotebookClient

    took = {
        path.stem: timed(NotebookClient(nbformat.read(path, as_version=4)).execute, times=1)
        for path in sorted(NOTEBOOKS.glob("*.ipynb"))
    }
    slowest = max(took, key=took.get)
    yield (
        "Run All, with a new kernel",
        f"median {median(took.values()):.1f} s, worst {took[slowest]:.1f} s ({slowest[:2]})",
    )


def clicks():
    from larkfield.lessons import bench
    from larkfield.measure.frames import results
    from larkfield.workbook.calculator import Calculator
    from larkfield.workbook.explorer import Board

    board, calculator = Board(bench, "router", "chat-strong"), Calculator(results(bench))
    designs, costs = cycle(["agent", "guarded"]), cycle("12")
    callbacks = {
        "opening a run": lambda: board.load(),
        "redrawing the board": lambda: setattr(board.design, "value", next(designs)),
        "the calculator": lambda: setattr(calculator.fields["simple"], "value", next(costs)),
    }
    took = (f"{name} {1000 * timed(click):.0f} ms" for name, click in callbacks.items())
    yield "A click, in the kernel", ", ".join(took)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LARKFIELD_HOME"] = scratch
        figures = [*against_peers(), *live(), *at_scale(Path(scratch))]
        os.environ["LARKFIELD_HOME"] = f"{scratch}/empty"
        print(f"\n{table(['what', 'measured'], [*figures, *notebooks(), *clicks()], left=2)}")
        small, large = (dict(own_data(Path(scratch, f"own{n}"), n)) for n in (1, 100))
        rows = [[name, f"{small[name]:.3f}", f"{large[name]:.3f}"] for name in small]
        print(f"\n{table(['seconds', '70 tickets', '7,000'], rows)}")
