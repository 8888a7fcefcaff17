"""A tile for every task, above the explorer. Click a tile to see that run."""

import ipywidgets

from larkfield.measure.bench import Bench
from larkfield.measure.markup import text
from larkfield.workbook.explorer import Explorer
from larkfield.workbook.widgets import View, frame, row


class Board(View):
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
