"""The test bench: a help desk, its tasks, its designs, and where the answers come from."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, Self
lazy from multiprocessing.pool import ThreadPool

lazy from tqdm.auto import tqdm

from larkfield.designs.agent import agent, agent_structured
from larkfield.designs.guarded import guarded
from larkfield.designs.routes import router
from larkfield.files import BadInput, home
from larkfield.measure.labels import labels_file, with_saved_labels
from larkfield.measure.scoring import Score, warning_about
from larkfield.measure.task_files import Columns, load_tasks
from larkfield.measure.tasks import Task, require_known_customers, weighted
from larkfield.measure.text import printable
from larkfield.models.budget import MAX_CALLS, MAX_TOKENS, Budget
from larkfield.models.chat import Model
from larkfield.models.profiles import Profile, profiles_in, require_url, with_shipped
from larkfield.models.recordings import Recordings, Replay, origin_of, recorded_models
from larkfield.runtime.episode import Design, Episode, Limits
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.trace import Run
lazy from larkfield.models.live import Live

INTERRUPTED = "Interrupted. Every answer so far is saved: run the same again to go on."

type AnyModel = Model | Profile | str


class Halted(BadInput):
    """A live measurement ended early: the server cannot be used, or the cap is reached."""

    def __init__(self, why: str, scores: list[Score]) -> None:
        done = sum(not score.run.unanswered for score in scores)
        super().__init__(f"Stopped with {done} of {len(scores)} runs recorded. {why}")
        self.scores = scores


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Bench:
    def __init__(
        self,
        tasks: Any,  # a file, a DataFrame or a list of Tasks
        desk: HelpDesk,
        *,
        columns: Columns = frozendict(),  # such as {"text": "Notes"}, where a file leaves doubt
        mix: Mapping[str, float] | None = None,  # each slice's real size, if not as in the tasks
        recordings: Path | str | None = None,
        profiles: Iterable[Profile] | None = None,  # None: those in your folder's models.toml
        base_url: str | None = None,  # for each model whose profile names no server
        workers: int = 8,
        limits: Limits | None = None,
        max_calls: int = MAX_CALLS,
        max_tokens: int = MAX_TOKENS,
        same_model: bool = False,  # as the one that was recorded under its name on another server
    ) -> None:
        self.desk, self.base_url = desk, base_url if base_url is None else require_url(base_url)
        general = (
            [router, agent, agent_structured, guarded] if desk.routes else [agent, agent_structured]
        )
        self.designs: dict[str, Design] = {}
        for design in dict.fromkeys([*desk.designs, *general]):
            self.designs.setdefault(name_of(design), design)
        self.built_in = dict(self.designs)
        self.source = Path(tasks).name if isinstance(tasks, Path | str) else ""
        if isinstance(tasks, Path | str) or hasattr(tasks, "columns"):
            tasks = load_tasks(Path(tasks) if isinstance(tasks, str) else tasks, desk, columns)
        self.tasks: list[Task] = weighted(list(tasks), mix) if mix else list(tasks)
        self.by_id = {task.task_id: task for task in self.tasks}
        self.labels_size = 0
        self.take_new_labels()
        require_known_customers(self.tasks, desk, at_least=3)
        self.recordings = Path(recordings) if recordings else home() / "recordings"
        own = profiles_in(home() / "models.toml") if profiles is None else profiles
        self.profiles = with_shipped(own)
        self.workers, self.limits = workers, limits or Limits()
        self.budget, self.same_model = Budget(max_calls, max_tokens), same_model
        self.recorded_by: dict[str, Recordings] = {}
        self.servers: dict[Profile, Model] = {}
        if base_url:
            self.require_own_tickets()

    def take_new_labels(self) -> None:
        """A label that is saved while this bench is open counts at once."""
        if labels_file().exists() and (size := labels_file().stat().st_size) != self.labels_size:
            self.tasks, self.labels_size = with_saved_labels(self.tasks, self.desk), size
            self.by_id = {task.task_id: task for task in self.tasks}

    def only(self, *slices: str) -> Self:
        """The same bench, with just the tasks of these slices."""
        part = copy(self)
        part.designs = dict(self.designs)
        part.tasks = [task for task in self.tasks if task.slice in slices]
        part.by_id = {task.task_id: task for task in part.tasks}
        return part

    def add(self, design: Design, name: str | None = None) -> Design:
        """Put a design of your own beside ours. Defined again, a function replaces itself."""
        named = name or getattr(design, "__name__", "<lambda>") != "<lambda>"
        name = name or name_of(design)
        taken = self.designs.get(name, design) is not design
        if taken and (name in self.built_in or not named):
            raise BadInput(
                f"There is a design {name} already. Give this one another name: "
                'rename its function, or use bench.add(design, "my_name").'
            )
        self.designs[name] = design
        return design

    def design(self, name: str) -> Design:
        if name not in self.designs:
            raise BadInput(f"There is no design {name}. Choose from {', '.join(self.designs)}.")
        return self.designs[name]

    def task(self, task_id: str) -> Task:
        if task_id not in self.by_id:
            raise BadInput(f"There is no task {task_id}. `larkfield tasks` lists them.")
        return self.by_id[task_id]

    def model(self, model: AnyModel, offline: bool = False) -> Model:
        """What answers under a name: its recordings, and then its server if it has one."""
        if isinstance(model, Profile):
            self.profiles.add(model)
            model = model.name
        if not isinstance(model, str):
            return model
        profile, recordings = self.profiles[model], self.recordings_of(model)
        base_url = profile.base_url or self.base_url
        if offline or base_url is None:
            return Replay(recordings)
        if profile not in self.servers:
            self.require_own_tickets()
            recordings.require_origin(origin_of(profile, base_url), self.same_model)
            self.servers[profile] = Live(profile, base_url, self.budget, recordings)
        return Replay(recordings, self.servers[profile])

    def recordings_of(self, model: str) -> Recordings:
        if model not in self.recorded_by:
            self.recorded_by[model] = Recordings(model, self.recordings)
        return self.recorded_by[model]

    def require_own_tickets(self) -> None:
        """Offline, a stranger or two are let through. Nobody should pay for them."""
        require_known_customers(self.tasks, self.desk, at_least=1)

    def episode(
        self,
        task: Task | str,
        design: Design | str = "agent",
        model: AnyModel = "chat-strong",
        repeat: int = 1,
        writer: AnyModel | None = None,
    ) -> Episode:
        """All that a run needs, before its first step. A `writer` drafts a workflow's reply."""
        task = task if isinstance(task, Task) else self.task(str(task))
        return Episode(
            task.ticket,
            self.desk,
            model=self.model(model),
            writer=self.model(writer) if writer else None,
            design=name_of(design),
            repeat=repeat,
            faults=task.faults,
            limits=self.limits,
            profiles=self.profiles,
        )

    def run(
        self,
        task: Task | str,
        design: Design | str = "agent",
        model: AnyModel = "chat-strong",
        repeat: int = 1,
        writer: AnyModel | None = None,
    ) -> Run:
        """One design on one task."""
        function = self.design(design) if isinstance(design, str) else design
        with self.interruptible():
            run = self.episode(task, design, model, repeat, writer).run(function)
        return self.as_reported([run], function)[0]

    def score(self, run: Run) -> Score:
        """A run, judged against its task's label."""
        self.take_new_labels()
        return Score(self.task(run.ticket.task_id), run, self.desk)

    def evaluate(
        self,
        design: Design | str = "agent",
        model: AnyModel = "chat-strong",
        repeat: int = 1,
        writer: AnyModel | None = None,
    ) -> list[Score]:
        """One design on every task."""
        self.take_new_labels()
        function = self.design(design) if isinstance(design, str) else design
        asked, writes = self.model(model), self.model(writer) if writer else None

        def run(task: Task) -> Run:
            return self.episode(task, design, asked, repeat, writes).run(function)

        live = any(isinstance(one, Replay) and one.live for one in (asked, writes))
        with self.interruptible():
            title = f"{name_of(design)} on {asked.name}"
            runs = self.side_by_side(run, title) if live else [*map(run, self.tasks)]
        reported = zip(self.tasks, self.as_reported(runs, function), strict=True)
        scores = [Score(task, run, self.desk) for task, run in reported]
        if self.budget.halted:
            raise Halted(self.budget.halted, scores)
        if warning := warning_about(scores):
            self.warn(warning)
        return scores

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        self.budget.resume()
        try:
            yield
        except BaseException as error:
            self.budget.interrupted = True  # the runs under way stop waiting
            if isinstance(error, KeyboardInterrupt):
                raise Interrupted(INTERRUPTED) from None
            raise

    def side_by_side(self, run: Callable[[Task], Run], title: str) -> list[Run]:
        # This pool's threads never hold up an exit, so an interrupt is quick even if a call hangs.
        with ThreadPool(self.workers) as pool, tqdm(desc=title, total=len(self.tasks)) as bar:
            before, missing, lock = self.budget.answers, list[Run](), Lock()

            def counted(task: Task) -> Run:
                try:
                    done = run(task)
                except Exception:  # a bug in the design: pay for no more
                    self.budget.interrupted = True
                    raise
                with lock:
                    if done.missing:  # the bar stays short of its end, and a notebook's turns red
                        missing.append(done)
                    else:
                        bar.update()
                return done

            runs, ready = pool.map_async(counted, self.tasks, chunksize=1), False
            while not ready:
                runs.wait(0.2)
                ready = runs.ready()
                lost = f", {len(missing)} runs missing" if missing else ""
                bar.set_postfix_str(f"{self.budget.answers - before} answers{lost}")
            return runs.get()

    def as_reported(self, runs: list[Run], design: Design) -> list[Run]:
        runs = [replace(r, message=self.in_own_words(r.message)) if r.message else r for r in runs]
        # A design that asked no model through us may have asked one by itself. We cannot know.
        if design in self.built_in.values() or any(run.asks for run in runs):
            return runs
        return [replace(run, model=None) for run in runs]

    def in_own_words(self, message: str) -> str:
        """Messages name Python's settings. Another interface puts them in its own words."""
        return message

    def warn(self, warning: str) -> None:
        print(printable(warning), file=sys.stderr)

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
            runs = self.replays(design, "chat-strong")
            # Yours is tried on one task alone: it may be paying a server of its own.
            if all(run.proposal for run in (runs if design in self.built_in else [next(runs)])):
                found.append((design, "chat-strong", 1))
        order = list(self.designs)
        return sorted(found, key=lambda pair: (models.index(pair[1]), order.index(pair[0])))

    def replayable(self) -> list[tuple[str, Model, int]]:
        """The same, with models that ask no server: looking at results must cost nothing."""
        return [(d, self.model(model, offline=True), n) for d, model, n in self.recorded()]

    def repeats(self, design: str, model: str) -> list[int]:
        tasks = self.recordings_of(model).designs.get(design, {})
        if found := set().union(*(tasks[task_id] for task_id in self.by_id.keys() & tasks.keys())):
            return sorted(found)
        # A design may ask just what another has asked, and so have no entry of its own.
        first = next(runs := self.replays(design, model))
        borrowed = first.proposal and any(ask.answer for ask in first.asks)
        return [1] if borrowed and all(run.stop != "no_recording" for run in runs) else []

    def replays(self, design: str, model: str) -> Iterator[Run]:
        """On a spread of the tasks: all of a large set would take as long as measuring it."""
        offline, some = self.model(model, offline=True), self.tasks[:: len(self.tasks) // 200 + 1]
        return (self.episode(task, design, offline).run(self.designs[design]) for task in some)


def name_of(design: Design | str) -> str:
    function = getattr(design, "func", design)  # a functools.partial goes by its function's name
    return function if isinstance(function, str) else getattr(function, "__name__", "design")
