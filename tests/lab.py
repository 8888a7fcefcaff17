"""Drive real JupyterLab, as `larkfield lab` starts it."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

PANEL = "window.jupyterapp.shell.currentWidget"


@contextmanager
def lab_server(folder):
    """Start Lab on a free port. Gives its address, token and all."""
    log = folder / "lab.log"
    own = {
        f"JUPYTER{name}_DIR": str(folder / name)
        for name in ("_CONFIG", "_RUNTIME", "LAB_SETTINGS", "LAB_WORKSPACES")
    }
    # Lab draws only the cells in view. The tests want them all.
    settings = folder / "LAB_SETTINGS/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text('{"windowingMode": "none"}', "utf-8")
    env = os.environ | own | {"LARKFIELD_HOME": str(folder / "home")}
    words = ["lab", "--", "--no-browser", "--port=0", "--LabApp.expose_app_in_browser=True"]
    with log.open("wb") as out:
        server = subprocess.Popen(
            [sys.executable, "-m", "larkfield", *words], env=env, stdout=out, stderr=out
        )
    try:
        deadline = time.monotonic() + 120
        while not (
            found := re.search(
                r"(http://127.0.0.1:[1-9]\d*)/\S*token=(\w+)\s", log.read_text("utf-8")
            )
        ):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.2)
        yield found[1], found[2]
    finally:
        server.terminate()
        server.wait(60)


def open_notebook(page, address, name):
    base, token = address
    page.goto(f"{base}/lab/workspaces/w{time.time_ns()}/tree/{name}?token={token}")
    page.wait_for_function(
        """name => {
            const panel = window.jupyterapp?.shell.currentWidget;
            return panel?.context?.path === name
                && panel.sessionContext.kernelDisplayStatus === 'idle';
        }""",
        arg=name,
    )


def command(page, name, **arguments):
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def run_all(page):
    command(page, "notebook:run-all-cells")  # returns when the last cell has run, or one raised
    cells = [c for c in page.evaluate(f"{PANEL}.model.toJSON().cells") if c["cell_type"] == "code"]
    outputs = [output for cell in cells for output in cell["outputs"]]
    errors = [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"]
    assert not errors, errors
    assert all(cell["execution_count"] for cell in cells)
