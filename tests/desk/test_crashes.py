"""Real processes, killed at every step or racing each other."""

import multiprocessing
import os
import shutil
import sqlite3
from dataclasses import replace
from itertools import count

import nbformat
import pytest

from larkfield import Desk
from larkfield.files import NOTEBOOKS
from larkfield.runtime.tool import Fault

# Forking is many times quicker than a new interpreter, where the system has it.
PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def execute_and_die(folder, case, fatal):
    """Die, with no clean-up, just before the Nth statement that could change a file."""
    steps, connect = count(), sqlite3.connect

    def watch(statement):
        changes = statement.startswith(("INSERT", "UPDATE", "DELETE", "COMMIT"))
        if changes and next(steps) == fatal:
            os.kill(os.getpid(), 9)

    def watched(*args, **options):
        db = connect(*args, **options)
        db.set_trace_callback(watch)
        return db

    sqlite3.connect = watched
    Desk(folder).execute(case)


def approved(folder, run):
    desk = Desk(folder)
    case = desk.submit(run)
    desk.approve(case, "agent")
    return case


def assert_each_change_happened_once(folder, case):
    desk = Desk(folder)
    assert desk.execute(case).state == "done"
    for table in "reshipments", "return_labels":
        assert len(desk.shop.rows(f"SELECT 1 FROM {table} WHERE order_id = 'LK-640436'")) == 1
    assert desk.shop.rows("SELECT stock FROM products WHERE sku = 'PLANTER'") == [(13,)]
    assert len(desk.changes()) == 2


@pytest.mark.parametrize("mode", [None, "timeout_before_write", "timeout_after_write"])
def test_a_process_killed_at_any_step_is_resumed(tmp_path, bench, mode):
    tools = ("reship_item", "create_return_label") if mode else ()
    faults = tuple(Fault(tool=tool, mode=mode, times=1) for tool in tools)
    case = approved(tmp_path / "start", bench.run(bench.task("T-90103").edited(faults=faults)))
    left_behind = set()
    for fatal in count():
        folder = shutil.copytree(tmp_path / "start", tmp_path / str(fatal))
        process = PROCESSES.Process(target=execute_and_die, args=(folder, case, fatal))
        process.start()
        process.join()
        receipts = sum(entry["event"] == "receipt" for entry in Desk(folder).audit(case))
        left_behind.add((len(Desk(folder).changes()), receipts))
        assert_each_change_happened_once(folder, case)
        if process.exitcode == 0:
            break
        assert abs(process.exitcode) == 9
    # The kills fell before, between and after the writes, and between each write and its receipt.
    assert left_behind == {(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)}


def race(folder, run, start):
    start.wait()
    Desk(folder).execute(approved(folder, run))


@pytest.mark.parametrize("round", range(4))
def test_several_processes_on_one_new_desk(tmp_path, bench, round):
    run, start = bench.run("T-90103"), PROCESSES.Barrier(3)
    processes = [PROCESSES.Process(target=race, args=(tmp_path, run, start)) for _ in range(3)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    assert_each_change_happened_once(tmp_path, Desk(tmp_path).submit(run))


def it_desk():
    """Notebook 13's help desk, guarded's run on its first ticket, and its log of changes."""
    (path,) = NOTEBOOKS.glob("13*.ipynb")
    cells = {cell.id: cell.source for cell in nbformat.read(path, as_version=4).cells}
    names = {"__name__": "__main__"}
    for name in "cell-02", "cell-04", "cell-06", "cell-08", "cell-10", "cell-12", "guard-2":
        exec(cells[name], names)
    return names["safe_desk"], names["safe"].run("IT-01", "guarded"), names["LOG"]


def die_in_a_write(case, after_the_change):
    help_desk = it_desk()[0]

    def fatal(*change):
        if after_the_change:
            help_desk.make_change(*change)
        os.kill(os.getpid(), 9)

    Desk(help_desk=replace(help_desk, make_change=fatal)).execute(case)


@pytest.mark.parametrize("after_the_change", [False, True])
def test_a_help_desk_of_your_own_makes_one_change_if_killed_in_a_write(after_the_change):
    help_desk, run, log = it_desk()
    desk = Desk(help_desk=help_desk)
    desk.approve(case := desk.submit(run), "approver")
    process = PROCESSES.Process(target=die_in_a_write, args=(case, after_the_change))
    process.start()
    process.join()
    assert abs(process.exitcode) == 9 and log.exists() == after_the_change
    assert desk.audit(case)[-1]["event"] == "intent"
    assert desk.execute(case).state == desk.execute(case).state == "done"
    (change,) = log.read_text("utf-8").splitlines()
    assert change.endswith("ana fix(what=reset_password)")
