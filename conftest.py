"""Notebooks are checked in an empty learner's folder, so nobody's own work changes an output."""

import os
import tempfile

HOME = tempfile.TemporaryDirectory()
os.environ["LARKFIELD_HOME"] = HOME.name


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_sessionfinish(session):
    HOME.cleanup()
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--no-skips"):
        session.exitstatus = 1
