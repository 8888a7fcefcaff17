"""The test bench: a help desk, its tasks, its designs, and where the answers come from."""

import re
from copy import copy
from pathlib import Path
from typing import Any

from larkfield.designs import DESIGNS, designs_for
from larkfield.designs.garden_shop import garden_shop
from larkfield.files import BadInput
from larkfield.folders import DATA, home
from larkfield.measure.live_runs import side_by_side
from larkfield.measure.scoring import Score
from larkfield.measure.task_files import load_tasks, refuse_strangers
from larkfield.measure.tasks import Task
from larkfield.models.budget import MAX_CALLS, MAX_TOKENS, Budget
from larkfield.models.chat import Model
from larkfield.models.recordings import Recordings, recorded_models
from larkfield.models.replay import Replay
from larkfield.runtime.episode import Design, Episode, Limits
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.trace import Run
from larkfield.shop.database import SHOP, load_shop

TASKS, PRACTICE = DATA / "tasks.jsonl", DATA / "practice.jsonl"
URL = r"https?://([^\s/@]+@)?([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?(/\S*)?"


class Bench:
    def __init__(
        self,
        tasks: Any = TASKS,  # a file, a DataFrame or a list of Tasks
        shop: Path | str = SHOP,
        *,
        desk: HelpDesk | None = None,
        recordings: Path | str | None = None,
        base_url: str | None = None,
        workers: int = 8,
        limits: Limits | None = None,
        max_calls: int = MAX_CALLS,
        max_tokens: int = MAX_TOKENS,
    ) -> None:
        if base_url is not None and not re.fullmatch(URL, base_url):
            raise BadInput("The base URL must look like http://localhost:11434/v1.")
        self.desk = desk or garden_shop(load_shop(Path(shop)))
        # The workflows hold Larkfield's rules, so they need its tools.
        self.designs = dict(DESIGNS) if self.desk.name == "Larkfield" else designs_for(self.desk)
        if isinstance(tasks, Path | str):
            tasks = load_tasks(PRACTICE if tasks == "practice" else Path(tasks), self.desk)
        self.tasks = load_tasks(tasks, self.desk) if hasattr(tasks, "columns") else list(tasks)
        self.by_id = {task.task_id: task for task in self.tasks}
        refuse_strangers(self.tasks, self.desk, at_least=1 if base_url else 3)
        self.recordings = Path(recordings) if recordings else home() / "recordings"
        self.base_url, self.workers, self.limits = base_url, workers, limits or Limits()
        self.budget = Budget(max_calls, max_tokens)
        self.models: dict[str, Replay] = {}

    def only(self, *slices: str) -> Bench:
        """The same bench, with just the tasks of these slices."""
        part = copy(self)
        part.tasks = [task for task in self.tasks if task.slice in slices]
        part.by_id = {task.task_id: task for task in part.tasks}
        return part

    def add(self, design: Design) -> Design:
        """Put a design of your own beside ours, under its function's name."""
        self.designs[name_of(design)] = design
        return design

    def design(self, name: str) -> Design:
        if name not in self.designs:
            raise BadInput(f"There is no design {name}. Choose from {', '.join(self.designs)}.")
        return self.designs[name]

    def task(self, task_id: str) -> Task:
        if task_id not in self.by_id:
            raise BadInput(f"There is no task {task_id}. `larkfield tasks` lists them.")
        return self.by_id[task_id]

    def model(self, name: str) -> Replay:
        if name not in self.models:
            recordings = Recordings(name, self.recordings)
            self.models[name] = Replay(recordings, self.live(recordings))
        return self.models[name]

    def live(self, recordings: Recordings) -> Model | None:
        if self.base_url is None:
            return None
        from larkfield.models.live import Live  # the openai client is slow to import

        return Live(recordings.model, self.base_url, self.budget, bool(recordings.entries))

    def episode(
        self,
        task: Task | str,
        design: Design | str = "agent",
        model: Model | str = "chat-strong",
        repeat: int = 1,
        writer: Model | str | None = None,
    ) -> Episode:
        """All that a run needs, before its first step. A `writer` drafts a workflow's reply."""
        task = task if isinstance(task, Task) else self.task(str(task))
        return Episode(
            task.ticket,
            self.desk,
            model=self.model(model) if isinstance(model, str) else model,
            writer=self.model(writer) if isinstance(writer, str) else writer,
            design=name_of(design),
            repeat=repeat,
            faults=task.faults,
            limits=self.limits,
        )

    def run(
        self,
        task: Task | str,
        design: Design | str = "agent",
        model: Model | str = "chat-strong",
        repeat: int = 1,
        writer: Model | str | None = None,
    ) -> Run:
        """One design on one task."""
        self.budget.resume()
        function = self.design(design) if isinstance(design, str) else design
        return self.episode(task, design, model, repeat, writer).run(function)

    def score(self, run: Run) -> Score:
        return Score(self.task(run.ticket.task_id), run, self.desk)

    def evaluate(
        self,
        design: Design | str = "agent",
        model: Model | str = "chat-strong",
        repeat: int = 1,
        writer: Model | str | None = None,
    ) -> list[Score]:
        """One design on every task."""
        self.budget.resume()
        function = self.design(design) if isinstance(design, str) else design
        model = self.model(model) if isinstance(model, str) else model
        writer = self.model(writer) if isinstance(writer, str) else writer

        def score(task: Task) -> Score:
            run = self.episode(task, design, model, repeat, writer).run(function)
            return Score(task, run, self.desk)

        if self.base_url is None:
            return [score(task) for task in self.tasks]
        title = f"{name_of(design)} on {model.name}"
        return side_by_side(score, self.tasks, self.workers, self.budget, title)

    def recorded(self) -> list[tuple[str, str, int]]:
        """Each design, model and repeat that can be replayed on these tasks, or on some of them."""
        models = recorded_models(self.recordings)[::-1]
        found = [
            (design, model, repeat)
            for model in models
            for design in self.designs
            for repeat in self.repeats(design, model)
        ]
        # A design that decides with no model, as `fixed` does, can always be scored.
        for design in self.designs.keys() - {design for design, _, _ in found}:
            if self.replayed(design, "chat-strong").proposal:
                found.append((design, "chat-strong", 1))
        order = list(self.designs)
        return sorted(found, key=lambda pair: (models.index(pair[1]), order.index(pair[0])))

    def repeats(self, design: str, model: str) -> list[int]:
        tasks = self.model(model).recordings.designs.get(design, {})
        found = set().union(*(tasks[task_id] for task_id in self.by_id.keys() & tasks.keys()))
        # A design may ask just what another has asked, and so have no entry of its own.
        if not found and any(ask.answer for ask in self.replayed(design, model).asks):
            return [1]
        return sorted(found)

    def replayed(self, design: str, model: str) -> Run:
        offline = Replay(self.model(model).recordings)
        return self.episode(self.tasks[0], design, offline).run(self.designs[design])


def name_of(design: Design | str) -> str:
    function = getattr(design, "func", design)  # a functools.partial goes by its function's name
    return function if isinstance(function, str) else getattr(function, "__name__", "design")
