"""Who decides, drawn. Code is a green box with square corners; the model is blue and round."""

import textwrap
from collections.abc import Mapping, Sequence

from larkfield.measure.picture import BLUE, CODE_TO_MODEL, GREEN, GREY, Picture, box, canvas
from larkfield.measure.text import DECISIONS, table
from larkfield.runtime.trace import Decider, Run


def five_decisions(runs: Sequence[Run]) -> Picture:
    """Drawn from the traces of these runs, so it shows what each design really did."""
    figure, (panel,) = canvas("Who makes each decision", height=0.9 + 0.62 * len(runs))
    rows = []
    for y, run in enumerate(runs):
        owners = [run.deciders.get(decision) for decision in DECISIONS]
        panel.text(-0.55, -y * 0.55, run.design, ha="right", va="center", fontweight="bold")
        for x, by in enumerate(owners):
            box(panel, x, -y * 0.55, by or "not needed", by, 0.38)
        rows.append([run.design, *(by or "-" for by in owners)])
    for x, words in enumerate(DECISIONS.values()):
        panel.text(x, 0.3, words, ha="center", fontsize=9)
    panel.set(xlim=(-1.3, 4.5), ylim=(-0.55 * len(runs) + 0.25, 0.5), aspect="equal")
    panel.axis("off")
    about = "A row for each design and a column for each of the five decisions."
    return Picture(figure, about, table(["", *DECISIONS.values()], rows, left=6))


def flow(
    title: str, steps: Sequence[tuple[Decider, str]], back: tuple[int, int] | None = None
) -> Picture:
    """Steps from left to right. `back` draws a loop from one step to an earlier one."""
    figure, (panel,) = canvas(title, height=2 if back else 1.5)
    for x, (by, words) in enumerate(steps):
        wrapped = textwrap.fill(words, 16, break_on_hyphens=False)
        box(panel, x, 0, f"{by.upper()}\n{wrapped}", by, 0.56)
        if x:
            panel.annotate("", (x - 0.4, 0), (x - 0.6, 0), arrowprops={"arrowstyle": "->"})
    about = ", then ".join(f"{words} ({by})" for by, words in steps)
    if back:
        arrow = {
            "arrowstyle": "->",
            "connectionstyle": f"bar,fraction={-0.2 / (back[0] - back[1])}",
        }
        panel.annotate("", (back[1], -0.29), (back[0], -0.29), arrowprops=arrow)
        about += f". Step {back[0] + 1} leads back to step {back[1] + 1}"
    panel.set(
        xlim=(-0.5, max(len(steps), 5) - 0.5), ylim=(-0.6 if back else -0.32, 0.32), aspect="equal"
    )
    panel.axis("off")
    return Picture(figure, f"{title}: {about}.")


def line(patterns: Mapping[str, str]) -> Picture:
    """Patterns in order, from where code decides to where a model does, with the model's part."""
    figure, (panel,) = canvas("What the model decides", height=1.9)
    last = len(patterns) - 1
    panel.plot([0, last], [0, 0], color=GREY, zorder=0)
    panel.scatter(range(last + 1), [0] * (last + 1), 140, range(last + 1), cmap=CODE_TO_MODEL)
    for x, (name, part) in enumerate(patterns.items()):
        panel.text(x, 0.25, name, ha="center", fontweight="bold", fontsize=10)
        panel.text(x, -0.25, textwrap.fill(part, 15), ha="center", va="top", fontsize=9)
    panel.text(-0.15, 0, "CODE", ha="right", va="center", color=GREEN, fontsize=9)
    panel.text(last + 0.15, 0, "MODEL", va="center", color=BLUE, fontsize=9)
    panel.set(xlim=(-0.6, last + 0.6), ylim=(-1, 0.7))
    panel.axis("off")
    about = "A line from code on the left to the model on the right, with the patterns in order."
    return Picture(figure, about, table(["pattern", "the model"], patterns.items(), left=2))
