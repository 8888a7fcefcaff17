"""The test bench: a help desk, its tasks, and where the models' answers come from."""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from larkfield.designs import DESIGNS
from larkfield.designs.garden_shop import garden_shop
from larkfield.files import BadInput
from larkfield.folders import DATA, home
from larkfield.measure.scoring import Score
from larkfield.measure.tasks import Task, load_tasks
from larkfield.models.chat import Model
from larkfield.models.recordings import Recordings, recorded_models
from larkfield.models.replay import Replay
from larkfield.runtime.episode import Design, Episode, Limits
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.trace import Run
from larkfield.shop.database import SHOP, load_shop

TASKS, PRACTICE = DATA / "tasks.jsonl", DATA / "practice.jsonl"


class Bench:
    def __init__(
        self,
        tasks: Path | str | Iterable[Task] = TASKS,
        shop: Path | str = SHOP,
        *,
        desk: HelpDesk | None = None,
        recordings: Path | str | None = None,
        base_url: str | None = None,
        workers: int = 8,
        limits: Limits | None = None,
    ) -> None:
        if base_url is not None and not re.fullmatch(r"https?://[^\s/]+(/\S*)?", base_url):
            raise BadInput("The base URL must look like http://localhost:11434/v1.")
        self.desk = desk or garden_shop(load_shop(Path(shop)))
        if isinstance(tasks, Path | str):
            tasks = load_tasks(PRACTICE if tasks == "practice" else Path(tasks), self.desk)
        self.tasks = list(tasks)
        self.recordings = Path(recordings) if recordings else home() / "recordings"
        self.base_url, self.workers, self.limits = base_url, workers, limits or Limits()
        self.models: dict[str, Replay] = {}

    def task(self, task_id: str) -> Task:
        for task in self.tasks:
            if task.task_id == task_id:
                return task
        raise BadInput(f"There is no task {task_id}. `larkfield tasks` lists them.")

    def model(self, name: str) -> Replay:
        if name not in self.models:
            self.models[name] = Replay(Recordings(name, self.recordings), self.live(name))
        return self.models[name]

    def live(self, name: str) -> Model | None:
        if self.base_url is None:
            return None
        from larkfield.models.live import Live  # the openai client is slow to import

        return Live(name, self.base_url)

    def episode(
        self,
        task: Task | str,
        design: Design | str = "agent",
        model: Model | str = "chat-strong",
        repeat: int = 1,
        writer: Model | str | None = None,
    ) -> Episode:
        """All that a run needs, before its first step. A `writer` drafts a workflow's reply."""
        task = self.task(task) if isinstance(task, str) else task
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
        function = design_called(design) if isinstance(design, str) else design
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
        model = self.model(model) if isinstance(model, str) else model

        def score(task: Task) -> Score:
            return Score(task, self.run(task, design, model, repeat, writer), self.desk)

        if self.base_url is None:
            return [score(task) for task in self.tasks]
        with ThreadPoolExecutor(self.workers) as pool:
            return list(pool.map(score, self.tasks))

    def recorded(self) -> list[tuple[str, str, int]]:
        """Each design, model and repeat with a recording for any of these tasks."""
        ids, found = {task.task_id for task in self.tasks}, []
        for model in reversed(recorded_models(self.recordings)):
            designs = self.model(model).recordings.designs
            for design in DESIGNS:
                tasks = designs.get(design, {})
                repeats = set().union(*(tasks[task_id] for task_id in ids & tasks.keys()))
                found += [(design, model, repeat) for repeat in sorted(repeats)]
        # The fixed workflow decides with no model, so it can always be scored.
        return found or [("fixed", "chat-strong", 1)]


def design_called(name: str) -> Design:
    if name not in DESIGNS:
        raise BadInput(f"There is no design {name}. Choose from {', '.join(DESIGNS)}.")
    return DESIGNS[name]


def name_of(design: Design | str) -> str:
    function = getattr(design, "func", design)  # a functools.partial goes by its function's name
    return function if isinstance(function, str) else getattr(function, "__name__", "design")
