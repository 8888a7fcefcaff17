"""The bench and the desk as users meet them: with the garden shop, unless they bring their own."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from larkfield.desk import desk as any_desk
from larkfield.files import DATA, BadInput, home
from larkfield.measure import bench as any_bench
from larkfield.measure.bench import AnyModel, name_of
from larkfield.models.budget import Budget
from larkfield.models.chat import Json
from larkfield.models.profiles import Profile, with_shipped
from larkfield.models.recordings import file_name
from larkfield.runtime.episode import Design, Episode, Limits
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.trace import Run
from larkfield.shop.database import SHOP, load_shop
from larkfield.shop.garden import garden_shop
from larkfield.shop.practice import SHOP_FILE, PracticeShop
lazy from larkfield.models.live import Live

TASKS, PRACTICE = DATA / "tasks.jsonl", DATA / "practice.jsonl"


class Bench(any_bench.Bench):
    """Runs designs on tasks, and scores them.

    `tasks` is a file, a DataFrame or "practice". `desk` is your own HelpDesk; without one, it is
    the garden shop, with the records in `shop`. The settings are `columns`, `mix`,
    `recordings`, `profiles`, `base_url`, `workers`, `limits`, `max_calls`, `max_tokens` and
    `same_model`.
    """

    def __init__(
        self,
        tasks: Any = TASKS,
        shop: Path | str = SHOP,
        *,
        desk: HelpDesk | None = None,
        **settings: Any,
    ) -> None:
        tasks = PRACTICE if isinstance(tasks, str) and tasks == "practice" else tasks
        super().__init__(tasks, desk or garden_shop(load_shop(Path(shop))), **settings)


class Desk(any_desk.Desk):
    """Carries proposals out: only with an approval, and only once.

    It keeps its cases in `folder`. Without a `help_desk` of your own, it writes to a practice copy
    of the garden shop, or of `shop`.
    """

    def __init__(
        self,
        folder: Path | str | None = None,
        shop: Path | str | None = None,
        clock: Callable[[], float] = time.time,
        *,
        help_desk: HelpDesk | None = None,
    ) -> None:
        if help_desk is None:
            folder = Path(folder or home()).resolve()
            self.shop = PracticeShop(folder / SHOP_FILE, Path(shop).resolve() if shop else None)
            help_desk = self.shop.help_desk()
        # Each help desk has a folder of its own, so that no two share their cases.
        own = home() / "desks" / file_name(help_desk.name)
        super().__init__(Path(folder or own).resolve(), help_desk, clock)


def run(
    task_id: str,
    design: Design | str = "agent",
    model: AnyModel = "chat-strong",
    repeat: int = 1,
    writer: AnyModel | None = None,
    **setup: Any,
) -> Run:
    """One design on one ticket. `setup` is a Bench's: tasks, shop, recordings, base_url."""
    return Bench(**setup).run(task_id, design, model, repeat, writer)


def run_live(
    design: Design, ticket: Ticket, desk: HelpDesk, model: Profile, limits: Limits | None = None
) -> Run:
    """One design on a new ticket, for your own program. Nothing is replayed or written."""
    profiles = with_shipped([model])  # so that it asks just as it did when it was measured
    if not model.base_url:
        raise BadInput(f"The profile of {model.name} needs a base_url.")
    live = Live(profiles[model.name], model.base_url, Budget())
    settings: Json = {"design": name_of(design), "limits": limits or Limits(), "profiles": profiles}
    return Episode(ticket, desk, live, **settings).run(design)
