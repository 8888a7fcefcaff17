"""A figure that travels with its description in words and the numbers behind it."""

import io
from dataclasses import dataclass
from math import ceil

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure, FigureBase
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text
lazy from IPython.display import display

from larkfield.measure.markup import drawn, fold
from larkfield.runtime.trace import Decider

GREEN, BLUE, ORANGE, GREY = "#23864b", "#2563eb", "#c2570c", "#6b7280"
# From green, where code decides, to blue, where a model does.
COLOURS = {"fixed": GREEN, "router": "#0e8c9e", "agent": BLUE, "agent_structured": "#5b4bc4"}
COLOURS |= {"guarded": "#a8326e", "wary": "#8a6d00"}
CODE_TO_MODEL = LinearSegmentedColormap.from_list("", [GREEN, BLUE])
# A picture is drawn on white. A dark theme swaps its light and dark, and keeps its hues.
DARK_THEME = """<style>[data-jp-theme-light=false] .jp-OutputArea:has(.larkfield-picture) img
{filter: invert(.933) hue-rotate(180deg)}</style>"""


@dataclass(frozen=True)
class Picture:
    figure: Figure
    description: str
    numbers: str = ""

    def png(self) -> bytes:
        as_plain_words(self.figure)
        self.figure.savefig(file := io.BytesIO(), format="png", dpi=150, facecolor="white")
        return file.getvalue()

    def _ipython_display_(self) -> None:
        about = {"alt": self.description, "width": round(self.figure.get_figwidth() * 96)}
        bundle = {"image/png": self.png(), "text/plain": self.description}
        display(bundle, metadata={"image/png": about}, raw=True)
        # nbval cannot compare pictures. It does compare this fold.
        parts = [part for part in (self.description, self.numbers) if part]
        folded = fold("In words and numbers" if self.numbers else "In words", drawn(*parts))
        page = f'{DARK_THEME}<div class="larkfield-picture">{folded}</div>'
        display({"text/html": page, "text/plain": "\n\n".join(parts)}, raw=True)


def as_plain_words(figure: FigureBase) -> None:
    for words in figure.findobj(Text):
        words.set_parse_math(False)  # a name may hold a $


def canvas(
    *titles: str, height: float = 3.2, share: bool = True, across: int = 3
) -> tuple[Figure, list[Axes]]:
    """A figure with one panel for each title, side by side, in rows of this height."""
    rows = ceil(len(titles) / across)
    figure = Figure(figsize=(8, height * rows), layout="constrained")
    panels = [*figure.subplots(rows, min(len(titles), across), sharey=share, squeeze=False).flat]
    for panel, title in zip(panels, titles, strict=False):
        panel.set_title(title, loc="left", fontsize=11, fontweight="bold")
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(labelsize=9)
    for spare in panels[len(titles) :]:
        spare.remove()
    return figure, panels[: len(titles)]


def box(panel: Axes, x: float, y: float, words: str, by: Decider | None, height: float) -> None:
    shade = {"code": GREEN, "model": BLUE}.get(by or "", GREY)
    corners = "round,pad=0,rounding_size=0.16" if by == "model" else "square,pad=0"
    corner = x - 0.4, y - height / 2
    panel.add_patch(FancyBboxPatch(corner, 0.8, height, corners, fc=f"{shade}1c", ec=shade, lw=1.8))
    panel.text(x, y, words, ha="center", va="center", fontsize=9)


def colour(design: str) -> str:
    return COLOURS.get(design, GREY)
