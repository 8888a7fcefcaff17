"""The explorer: pick a ticket, a design and a model, then step through the run."""

import traceback

import ipywidgets

from larkfield.measure.bench import Bench
from larkfield.measure.markup import fold, pre, text
from larkfield.measure.text import printable
from larkfield.workbook.run_view import chips_html, steps_html, ticket_html, verdict_html
from larkfield.workbook.widgets import View, button, frame, menu, row


class Explorer(View):
    """Step through any ticket's run, under any design and model."""

    def __init__(self, bench: Bench, task_id: str, design: str, model: str) -> None:
        self.bench = bench
        recorded = bench.recorded()
        tickets = {
            printable(f"{t.task_id} · {t.slice} · {' '.join(t.text.split())[:60]}"): t.task_id
            for t in bench.tasks
        }
        models = sorted({model, *(name for _, name, _ in recorded)})
        self.task = menu("Ticket", tickets, bench.task(task_id).task_id, "98%")
        self.design = menu("Design", list(bench.designs), design, "230px")
        self.model = menu("Model", models, model, "200px")
        self.repeat = menu("Repeat", sorted({1, *(n for *_, n in recorded)}), 1, "130px")
        self.back, self.next, self.end = map(button, ["Back", "Next step", "To the end"])
        self.next.button_style = "primary"
        self.ticket, self.progress, self.steps = (ipywidgets.HTML() for _ in range(3))
        for choice in self.task, self.design, self.model, self.repeat:
            choice.observe(lambda _: self.load(), "value")
        self.back.on_click(lambda _: self.go_to(self.step - 1))
        self.next.on_click(lambda _: self.go_to(self.step + 1))
        self.end.on_click(lambda _: self.go_to(len(self.score.run.events)))
        self.load()
        widget = frame(
            self.task,
            row(self.design, self.model, self.repeat),
            self.ticket,
            row(self.back, self.next, self.end, self.progress),
            self.steps,
        )
        title = f"The explorer: {task_id}, {design} on {model}"
        whole_run = fold("The whole run", self.up_to(len(self.score.run.events)))
        super().__init__(title, f"<b>{text(title)}</b>{self.ticket.value}{whole_run}", widget)

    def load(self) -> None:
        choices = self.task.value, self.design.value, self.model.value, self.repeat.value
        self.ticket.value = ticket_html(self.bench.task(self.task.value).ticket)
        try:
            self.score = self.bench.score(self.bench.run(*choices))
        except Exception:
            if not hasattr(self, "score"):
                raise
            # Raised in a callback, it would be seen by nobody.
            self.steps.value, self.progress.value = pre(traceback.format_exc()), ""
            self.back.disabled = self.next.disabled = self.end.disabled = True
            return
        self.go_to(len(self.score.run.events) if self.score.missing else 0)

    def go_to(self, step: int) -> None:
        last = len(self.score.run.events)
        self.step = step = min(max(step, 0), last)
        self.back.disabled = step == 0
        self.next.disabled = self.end.disabled = step == last
        self.progress.value = f"&nbsp;Step {step} of {last}"
        self.steps.value = self.up_to(step)

    def up_to(self, step: int) -> str:
        events = self.score.run.events
        ending = verdict_html(self.score) if step == len(events) else ""
        return chips_html(events[:step]) + steps_html(events[:step]) + ending


class Board(View):
    """A tile for every task, above the explorer. Click a tile to see that run."""

    def __init__(self, bench: Bench, design: str, model: str) -> None:
        self.bench = bench
        self.explorer = explorer = Explorer(bench, bench.tasks[0].task_id, design, model)
        self.tiles: dict[str, ipywidgets.Button] = {}
        slices: dict[str, list[ipywidgets.Button]] = {}
        size = ipywidgets.Layout(width="34px", height="24px", padding="0", margin="1px")
        for task in bench.tasks:
            tile = self.tiles[task.task_id] = ipywidgets.Button(tooltip=task.task_id, layout=size)
            tile.on_click(lambda tile: self.open(tile.tooltip))
            slices.setdefault(task.slice, []).append(tile)
        for choice in explorer.design, explorer.model, explorer.repeat:
            choice.observe(lambda _: self.mark(), "value")
        self.mark()
        rows = [
            row(ipywidgets.HTML(text(name), layout={"width": "110px", "margin": "0"}), *tiles)
            for name, tiles in slices.items()
        ]
        page = (
            "<p>In JupyterLab, this is a board of all tasks. A click opens one in the explorer.</p>"
        )
        super().__init__("The board", page, ipywidgets.VBox([frame(*rows), explorer.widget]))

    def open(self, task_id: str) -> None:
        self.explorer.task.value = task_id
        self.explorer.go_to(len(self.explorer.score.run.events))

    def mark(self) -> None:
        chosen = self.explorer.design.value, self.explorer.model.value, self.explorer.repeat.value
        for score in self.bench.evaluate(*chosen):
            tile = self.tiles[score.task.task_id]
            tile.description = {True: "✓", False: "✗", None: "?"}[score.success]
            tile.button_style = "warning" if score.success is False else ""
