"""Time the workbook, beside three agent frameworks. Run it on a quiet Linux or macOS machine.

Usage: pip install -e ".[peers]" && python -m benchmarks
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.loads import enlarged, slow_server
from benchmarks.peers import RUNNERS, recorded
from larkfield.files import NOTEBOOKS
from larkfield.measure.text import table

# A child's peak memory counts its parent's, so a small process goes in between.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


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
    took = []
    for times in 10, 100:
        shop = enlarged(scratch / f"shop{times}", times)
        words = "eval", "--design", "fixed", "--shop", shop, "--tasks", shop / "tasks.jsonl"
        took.append(larkfield(*words, times=3))
    peak = int(python("-c", PEAK, sys.executable, "-m", "larkfield", *words))
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    ratio = f"{took[1] / took[0]:.1f} times that of 700, in {megabytes:.0f} MB"
    yield "7,000 tasks, fixed, 100 shops' records", f"{took[1]:.1f} s, {ratio}"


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


with tempfile.TemporaryDirectory() as scratch:
    os.environ["LARKFIELD_HOME"] = scratch
    figures = [*against_peers(), *live(), *at_scale(Path(scratch))]
    os.environ["LARKFIELD_HOME"] = f"{scratch}/empty"
    print(f"\n{table(['what', 'measured'], [*figures, *notebooks(), *clicks()], left=2)}")
