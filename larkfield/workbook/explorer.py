"""The explorer: pick a ticket, a design and a model, then step through the run."""

import traceback
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import batched, count

import ipywidgets

from larkfield.measure.bench import Bench
from larkfield.measure.markup import SIGNS, fold, markdown, pre, shown
from larkfield.measure.tasks import Task
from larkfield.measure.text import printable
from larkfield.runtime.trace import Read, Run, Said
from larkfield.workbook.widgets import View, button, fill, frame, menu, row, views

AT_ONCE = 200  # tasks; with more, a learner would have to wait
NOT_RECORDED = "This run was never recorded. Choose another ticket, design or model."


class Explorer(View):
    """Step through any ticket's run. The menus offer what is recorded, of `designs` or of all."""

    def __init__(
        self,
        bench: Bench,
        task_id: str,
        design: str,
        model: str,
        designs: Collection[str] | None = None,
        repeats: bool = True,
    ) -> None:
        self.bench, self.busy = bench, False
        self.score = bench.score(bench.run(task_id, design, model))  # a slip raises here, in view
        self.offered = [
            (name, by, repeat)
            for name, by, repeat in [*bench.recorded(), (design, model, 1)]
            if (name == design or name in (designs or bench.designs)) and (repeats or repeat == 1)
        ]
        tickets = [(title_of(task), task.task_id) for task in bench.tasks]
        self.task = menu("Ticket", tickets, task_id, "98%")
        self.design = menu("Design", [*{name: 0 for name, _, _ in self.offered}], design)
        self.model, self.repeat = menu("Model", [model], model), menu("Repeat", [1], 1)
        for choice in self.task, self.design, self.model, self.repeat:
            choice.observe(lambda _: self.chosen(), "value")
        self.back = button("Back", lambda: self.go_to(self.step - 1))
        self.next = button("Next step", lambda: self.go_to(self.step + 1), primary=True)
        self.end = button("To the end", lambda: self.go_to(len(self.score.run.events)))
        self.ticket, self.progress = ipywidgets.HTML(), ipywidgets.HTML()
        self.steps, self.ending = ipywidgets.VBox(), ipywidgets.HTML()
        self.chosen()
        menus = row(self.design, self.model, self.repeat)
        buttons = row(self.back, self.next, self.end, self.progress)
        widget = frame(menus, *self.picker(), self.ticket, buttons, self.steps, self.ending)
        super().__init__("The explorer", views.whole_run(self.score), widget)

    def picker(self) -> list[ipywidgets.Widget]:
        return [self.task]

    @property
    def pair(self) -> tuple[str, str, int]:
        return self.design.value, self.model.value, self.repeat.value

    def chosen(self) -> None:
        if self.busy:  # one menu has changed another
            return
        self.busy = True
        try:
            offer(self.model, [by for name, by, _ in self.offered if name == self.design.value])
            offer(self.repeat, [n for name, by, n in self.offered if (name, by) == self.pair[:2]])
            self.repeat.layout.display = None if len(self.repeat.options) > 1 else "none"
            self.load()
        except Exception:  # in a callback, nobody would see it raised
            self.ending.value, self.progress.value = pre(traceback.format_exc()), ""
            self.back.disabled = self.next.disabled = self.end.disabled = True
        finally:
            self.busy = False

    def load(self) -> None:
        self.ticket.value = views.ticket(self.bench.task(self.task.value).ticket)
        fill(self.steps, [])
        run = self.bench.run(self.task.value, *self.pair)
        run = replace(run, message=NOT_RECORDED) if run.stop == "no_recording" else run
        self.score = self.bench.score(run)
        self.go_to(len(run.events) if run.missing else 0)

    def go_to(self, step: int) -> None:
        last = len(self.score.run.events)
        self.step = step = min(max(step, 0), last)
        self.back.disabled = step == 0
        self.next.disabled = self.end.disabled = step == last
        self.progress.value = f"&nbsp;Step {step} of {last}"
        events = self.score.run.events[:step]
        fill(self.steps, [views.chips(events), *map(views.step, count(1), events)])
        self.ending.value = views.judged(self.score) if step == last else ""


class Board(Explorer):
    """An explorer with a tile for every task. Click one to see how its run went."""

    def __init__(
        self, bench: Bench, design: str, model: str, designs: Collection[str] | None = None
    ) -> None:
        parts = batched(bench.tasks, AT_ONCE, strict=False)
        pages = [(f"{part[0].task_id} to {part[-1].task_id}", part) for part in parts]
        self.tasks = menu("Tasks", pages, pages[0][1])
        self.tasks.layout.display = None if len(pages) > 1 else "none"
        self.tasks.observe(lambda page: self.open(page.new[0].task_id), "value")
        self.rows = ipywidgets.GridBox(layout={"grid_template_columns": "fit-content(30%) 1fr"})
        self.why = ipywidgets.HTML()
        self.tiles: dict[str, ipywidgets.Button] = {}
        self.marked: tuple[str, str, int] | None = None
        super().__init__(bench, bench.tasks[0].task_id, design, model, designs)
        self.title = "The board"
        self.page = "<p>In JupyterLab, this is a board of all tasks. A click opens one's run.</p>"

    def picker(self) -> list[ipywidgets.Widget]:
        return [self.tasks, self.rows, self.why]

    def open(self, task_id: str) -> None:
        self.task.value = task_id

    def load(self) -> None:
        self.why.value = ""
        if self.task.value not in self.tiles:
            self.lay_tiles()
        if self.marked != self.pair:
            self.mark()
        for tile in self.tiles.values():
            tile.remove_class("larkfield-chosen")
        self.tiles[self.task.value].add_class("larkfield-chosen")
        super().load()
        self.why.value = views.judged(self.score, whole=False)
        self.go_to(len(self.score.run.events))

    def lay_tiles(self) -> None:
        self.tiles, self.marked, slices = {}, None, dict[str, list[ipywidgets.Button]]()
        size = ipywidgets.Layout(width="34px", height="24px", padding="0", margin="2px")
        for task in self.tasks.value:
            tile = self.tiles[task.task_id] = ipywidgets.Button(tooltip=task.task_id, layout=size)
            tile.on_click(lambda tile: self.open(tile.tooltip))
            slices.setdefault(task.slice, []).append(tile)
        self.rows.children = [
            *(ipywidgets.HTML(shown(name)), row(*tiles)) for name, tiles in slices.items()
        ]

    def mark(self) -> None:
        for task in self.tasks.value:
            success = self.bench.score(self.bench.run(task, *self.pair)).success
            tile = self.tiles[task.task_id]
            tile.description, tile.button_style = SIGNS[success], "warning" * (success is False)
        self.marked = self.pair


class LogExplorer(View):
    """Read logged conversations. `about` gives your own words on a run, such as why it fails."""

    def __init__(self, runs: Sequence[Run], about: Callable[[Run], object] | None = None) -> None:
        self.runs, self.about = runs, about
        titles = (printable(f"{run.ticket.task_id}, repeat {run.repeat}") for run in runs)
        self.choice = menu("Conversation", [*zip(titles, count())], 0 if runs else None)
        self.choice.observe(lambda _: self.load(), "value")
        self.only_calls = ipywidgets.Checkbox(description="Only the tool calls", indent=False)
        self.only_calls.observe(lambda _: self.load(), "value")
        self.note = ipywidgets.HTML("" if runs else "There is no conversation to show.")
        self.turns = ipywidgets.HTML(layout={"max_height": "520px", "overflow": "auto"})
        self.load()
        # A log holds people's words, so none of them goes on the page that is saved.
        page = f"<p>In JupyterLab, you can read {len(runs):,} conversations here.</p>"
        widget = frame(row(self.choice, self.only_calls), self.note, self.turns)
        super().__init__("The explorer", page, widget)

    def load(self) -> None:
        if self.choice.value is None:
            return
        run = self.runs[self.choice.value]
        turns = enumerate((event for event in run.events if isinstance(event, Said | Read)), 1)
        self.turns.value = "".join(
            views.turn(number, event)
            for number, event in turns
            if isinstance(event, Read) or not self.only_calls.value
        )
        try:
            self.note.value = views.note("", self.about(run)) if self.about else ""
        except Exception:  # in a callback, nobody would see it raised
            self.note.value = pre(traceback.format_exc())


class Unsaved(View):
    """Somebody else's long text, in a fold that only a live notebook shows."""

    def __init__(self, title: str, words: str) -> None:
        live = ipywidgets.HTML(fold(shown(title), markdown(words))).add_class(
            "jp-RenderedHTMLCommon"
        )
        super().__init__(
            title, f"<p>In JupyterLab, this cell shows: {shown(title)}.</p>", frame(live)
        )


def title_of(task: Task) -> str:
    return printable(f"{task.task_id} · {task.slice} · {' '.join(task.text.split())[:60]}")


def offer(choice: ipywidgets.Dropdown, options: Sequence[object]) -> None:
    """Change a menu's options. What is chosen stays, if it is still among them."""
    was, choice.options = choice.value, [*dict.fromkeys(options)]
    choice.value = was if was in options else options[0]
