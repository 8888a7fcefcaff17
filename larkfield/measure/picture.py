"""A figure that travels with its description in words and the numbers behind it."""

import io
import textwrap
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
lazy from IPython.display import display

GREEN, BLUE, ORANGE, GREY = "#23864b", "#2563eb", "#c2570c", "#6b7280"
# From green, where code decides, to blue, where a model does.
COLOURS = {"fixed": GREEN, "router": "#0e8c9e", "agent": BLUE, "agent_structured": "#5b4bc4"}
COLOURS["guarded"] = "#a8326e"


@dataclass(frozen=True)
class Picture:
    figure: Figure
    description: str
    numbers: str = ""

    def png(self) -> bytes:
        for words in self.figure.findobj(Text):
            words.set_parse_math(False)  # a name may hold a $
        # On white paper, so that it reads in a dark theme too.
        self.figure.savefig(file := io.BytesIO(), format="png", dpi=150, facecolor="white")
        return file.getvalue()

    def _ipython_display_(self) -> None:
        about = {"alt": self.description, "width": round(self.figure.get_figwidth() * 96)}
        bundle = {"image/png": self.png(), "text/plain": self.description}
        display(bundle, metadata={"image/png": about}, raw=True)
        # nbval cannot compare pictures. It does compare these lines.
        print("\n\n".join(filter(None, [textwrap.fill(self.description, 96), self.numbers])))


def canvas(*titles: str, height: float = 3.2, share: bool = True) -> tuple[Figure, list[Axes]]:
    """A figure with one panel for each title, side by side."""
    figure = Figure(figsize=(8, height), layout="constrained")
    panels = list(figure.subplots(1, len(titles), sharey=share, squeeze=False)[0])
    for panel, title in zip(panels, titles, strict=True):
        panel.set_title(title, loc="left", fontsize=11, fontweight="bold")
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(labelsize=9)
    return figure, panels


def colour(pair: str) -> str:
    return COLOURS.get(pair.split(" on ")[0], GREY)
