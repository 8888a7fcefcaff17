"""Sliders for your own situation. The cheapest design changes as they move."""

import ipywidgets
import pandas as pd

from larkfield.files import BadInput
from larkfield.measure.economics import Assumptions, monthly_cost
from larkfield.measure.markup import pre, text
from larkfield.measure.text import printable, table
from larkfield.models.profiles import with_shipped
from larkfield.workbook.widgets import View, frame, row

LOOK = {"style": {"description_width": "170px"}, "layout": {"width": "400px"}}
CELL = "text-align:right;padding-left:12px"
SHADES = {"model calls": "#3b82f6", "hand-overs": "#999999", "mistakes": "#e08a00"}


class Sliders(View):
    def __init__(self, runs: pd.DataFrame) -> None:
        self.runs, start = runs, Assumptions()
        self.tickets = powers_of_ten("tickets a month", start.tickets, 2, 7, ",.0f")
        self.mistake = linear("a mistake, $", start.mistake, 100, 0.5)
        self.hand_over = linear("a hand-over, $", start.hand_over, 20, 0.1)
        self.prices = {
            model: powers_of_ten(as_label(f"{model} price factor"), 1, -1, 3, ".3g")
            for model in sorted(set(runs["model"]))
        }
        sizes = runs.groupby("slice", sort=False)["task_id"].nunique()
        self.mix = {
            str(name): linear(as_label(name), size, max(size, 100), 1)
            for name, size in sizes.items()
        }
        self.chart = ipywidgets.HTML()
        money = self.tickets, self.mistake, self.hand_over, *self.prices.values()
        for slider in *money, *self.mix.values():
            slider.observe(lambda _: self.redraw(), "value")
        self.redraw()
        columns = row(
            ipywidgets.VBox([ipywidgets.HTML("<b>Volume and prices</b>"), *money]),
            ipywidgets.VBox([ipywidgets.HTML("<b>The mix of tickets</b>"), *self.mix.values()]),
        )
        costs = monthly_cost(runs, start)
        rows = [[pair, *(f"{n:,.0f}" for n in parts)] for pair, *parts in costs.itertuples()]
        page = "<p>Dollars a month. In JupyterLab, sliders change the assumptions.</p>"
        page += pre(table(["pair", *costs.columns], rows))
        super().__init__("Sliders: the cost of a month", page, frame(columns, self.chart))

    def redraw(self) -> None:
        given = Assumptions(
            self.tickets.value,
            self.mistake.value,
            self.hand_over.value,
            prices={
                name: (slider.value * profile.prices[0], slider.value * profile.prices[1])
                for name, slider in self.prices.items()
                if (profile := with_shipped([])[name]).prices
            },
            mix={name: slider.value for name, slider in self.mix.items()},
        )
        try:
            self.chart.value = chart_html(monthly_cost(self.runs, given))
        except BadInput as error:
            self.chart.value = text(error)


def chart_html(costs: pd.DataFrame) -> str:
    widest, lines = costs["total"].max() or 1, []
    for pair, parts in costs.iterrows():
        bar = "".join(
            block(shade, f"{170 * parts[p] / widest:.1f}px") for p, shade in SHADES.items()
        )
        figures = "".join(f'<td style="{CELL}">{dollars:,.0f}</td>' for dollars in parts)
        lines.append(f"<tr><td>{text(pair)}</td>{figures}<td>&nbsp;{bar}</td></tr>")
    heads = [f"{block(shade, '10px')} {part}" for part, shade in SHADES.items()] + ["total"]
    header = "".join(f'<th style="{CELL}">{head}</th>' for head in heads)
    return (
        f"<b>Cheapest: {text(costs.index[0])}.</b> Dollars a month, at example prices:"
        f'<table style="line-height:1.6;white-space:nowrap">'
        f"<tr><th></th>{header}</tr>{''.join(lines)}</table>"
    )


def as_label(name: object) -> str:
    """Jupyter sets what lies between two $ in a label as mathematics, so a wide $ stands in."""
    return printable(str(name)).replace("$", "\uff04").replace("\\", "\uff3c")


def block(shade: str, width: str) -> str:
    return (
        f'<span style="display:inline-block;height:10px;width:{width};background:{shade}"></span>'
    )


def linear(name: str, value: float, most: float, step: float) -> ipywidgets.FloatSlider:
    return ipywidgets.FloatSlider(
        value,
        max=most,
        step=step,
        description=name,
        readout_format=".1f" if step < 1 else ".0f",
        **LOOK,
    )


def powers_of_ten(
    name: str, value: float, least: int, most: int, form: str
) -> ipywidgets.FloatLogSlider:
    return ipywidgets.FloatLogSlider(
        value, min=least, max=most, description=name, readout_format=form, **LOOK
    )
