"""Give the learner their own copy of the notebooks, and open JupyterLab on it."""

import os
import re
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from larkfield.folders import home
from larkfield.workbook.editions import lay_out

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
FIRST = "00_setup.ipynb"


def strip_widgets(model: dict[str, Any], **_: Any) -> None:
    """Before a save. A widget dies with its kernel, so keep only the plain view beside it."""
    if model["type"] == "notebook":
        model["content"]["metadata"].pop("widgets", None)
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET_VIEW, None)


def launch(jupyter_args: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    folder = home()
    for line in lay_out(folder):
        print(line)
    print(f"Your copy of the workbook is in {folder}. Start with {FIRST}.", flush=True)
    # Kernels inherit both. With this path, `!larkfield` and `!pip` are the workbook's own.
    os.environ["LARKFIELD_HOME"] = str(folder)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": folder,
        "ServerApp.allow_root": True,  # in a container, everybody is root
        "FileContentsManager.pre_save_hook": f"{__name__}.strip_widgets",
        "LabApp.default_url": f"/lab/tree/{FIRST}",
        # The workbook needs no network, so Lab should not reach for one.
        "LabApp.news_url": None,
        "LabApp.app_settings_dir": Path(__file__).with_name("lab_settings"),
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    given = " ".join(jupyter_args)  # Jupyter refuses a setting that comes twice; the learner's wins
    defaults = [
        f"--{name}={value}"
        for name, value in settings.items()
        if not re.search(rf"[-.]{name.split('.')[1].replace('_', '[-_]')}\b", given)
    ]
    LabApp.launch_instance([*defaults, *jupyter_args])  # type: ignore[no-untyped-call]
