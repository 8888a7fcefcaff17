"""The Larkfield workbook: should this job be a fixed workflow, a router or an agent?"""

from typing import Any

from larkfield.desk.approval import NotAllowed
from larkfield.desk.desk import Desk
from larkfield.files import BadInput
from larkfield.measure.bench import Bench
from larkfield.models.chat import Model
from larkfield.runtime.episode import Design, Limits
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Action, Proposal
from larkfield.runtime.tool import Failure
from larkfield.runtime.trace import Run

__all__ = [
    "Action",
    "BadInput",
    "Bench",
    "Desk",
    "Failure",
    "HelpDesk",
    "Limits",
    "NotAllowed",
    "Proposal",
    "Run",
    "run",
]


def run(
    task_id: str,
    design: Design | str = "agent",
    model: Model | str = "chat-strong",
    repeat: int = 1,
    writer: Model | str | None = None,
    **setup: Any,
) -> Run:
    """One design on one ticket. `setup` is a Bench's: tasks, shop, recordings, base_url."""
    return Bench(**setup).run(task_id, design, model, repeat, writer)
