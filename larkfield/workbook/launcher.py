"""Give the learner their own copy of the notebooks, and open JupyterLab on it."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from larkfield.files import read_text
from larkfield.folders import NOTEBOOKS, home

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def lay_out(folder: Path) -> list[Path]:
    """Copy each notebook that the folder lacks, with no outputs to spoil a prediction."""
    folder.mkdir(parents=True, exist_ok=True)
    copies = []
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        copies.append(copy := folder / source.name)
        if copy.exists():
            continue  # it is the learner's work now
        notebook = json.loads(read_text(source))
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        copy.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", "utf-8")
    return copies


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
    first = lay_out(folder)[0]
    print(f"Your copy of the workbook is in {folder}. Start with {first.name}.", flush=True)
    os.environ["LARKFIELD_HOME"] = str(folder)  # kernels inherit it
    os.chdir(folder)
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": folder,
        "ServerApp.allow_root": True,  # in a container, everybody is root
        "FileContentsManager.pre_save_hook": f"{__name__}.strip_widgets",
        "LabApp.default_url": f"/lab/tree/{first.name}",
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
