"""Notebooks are checked in an empty learner's folder, so nobody's own work changes an output."""

import os
import tempfile

import pytest
lazy import cells

HOME = tempfile.TemporaryDirectory()
os.environ["LARKFIELD_HOME"] = HOME.name


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb" and (reason := cells.why_it_cannot_run(item.path.name[:2])):
            item.parent.add_marker(pytest.mark.skip(reason=reason))


def pytest_sessionfinish(session):
    HOME.cleanup()
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--no-skips"):
        session.exitstatus = 1
