"""Open JupyterLab on the learner's own copy of the notebooks."""

import os
import re
import sysconfig
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyterlab.labapp import LabApp

from larkfield.files import BadInput, home
from larkfield.models.chat import Json
from larkfield.workbook.editions import lay_out
lazy from larkfield.workbook.predictions import first_choice
lazy from larkfield.workbook.widgets import WIDGET_VIEW

FIRST = "00_setup.ipynb"
STARTED = time.time()


class LearnersFiles(AsyncLargeFileManager):
    """A widget outlives a reload of the page, and dies with its kernel.

    So it is saved with the notebook, and only when that is opened can we tell what to show.
    """

    async def get(self, path: str, *args: Any, **options: Any) -> Any:
        model = await super().get(path, *args, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"]:
            kernel = await self.kernel_process(model["path"])
            for cell in model["content"]["cells"]:
                for output in cell.get("outputs", []):
                    put_to_sleep_if_dead(output, kernel)
        return model

    async def kernel_process(self, path: str) -> int | None:
        server: Any = self.parent
        for session in await server.session_manager.list_sessions():
            if session["path"] == path:
                kernel = server.kernel_manager.get_kernel(session["kernel"]["id"])
                return getattr(kernel.provisioner, "pid", None)
        return None


def put_to_sleep_if_dead(output: Json, kernel: int | None) -> None:
    """Its paper version would not do: that offers a prediction's answer, and knows no learner."""
    view = output.get("metadata", {}).get("larkfield")
    if not view or (kernel in view["processes"] and view["made"] > STARTED):
        return
    output["data"].pop(WIDGET_VIEW, None)
    output["data"]["text/html"] = view["page"]
    with suppress(BadInput, OSError):  # the notebook must open; its cell will name the trouble
        if "question" in view and (choice := first_choice(view["question"], view["answered"])):
            output["data"]["text/html"] = view["answered"][choice]


def launch(jupyter_args: Sequence[str]) -> None:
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
        "ServerApp.contents_manager_class": f"{__name__}.LearnersFiles",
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
