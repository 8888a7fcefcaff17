"""What a month would cost, from figures that the learner types. Their folder keeps the figures."""

import json
import re

import ipywidgets
import pandas as pd

from larkfield.files import BadInput, home, json_lines, write_whole
from larkfield.measure.economics import Assumptions, cheapest, monthly_cost, turning_points
from larkfield.measure.text import figure, table
from larkfield.models.profiles import with_shipped
from larkfield.workbook.widgets import View, button, entry, frame, row, views

VOLUME = "tickets a month", "dollars a mistake", "dollars a hand-over"
GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")  # in any other number, a comma is a point
NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?")


class Calculator(View):
    def __init__(self, runs: pd.DataFrame) -> None:
        self.runs, start, profiles = runs, Assumptions(), with_shipped([])
        self.prices = {model: (f"{model}, in", f"{model}, out") for model in runs["model"].unique()}
        sizes = runs.groupby("slice", sort=False)["task_id"].nunique()
        examples = dict(zip(VOLUME, [start.tickets, start.mistake, start.hand_over], strict=True))
        for model, names in self.prices.items():
            examples |= zip(names, profiles[model].prices or (), strict=False)
        examples |= {str(name): size for name, size in sizes.items()}
        self.examples = {name: f"{value:,g}" for name, value in examples.items()}
        self.shares = {str(name): ipywidgets.HTML() for name in sizes.index}
        prices = [*names for names in self.prices.values()]
        self.fields = {
            name: entry(name, "260px", "140px") for name in (*VOLUME, *prices, *self.shares)
        }
        self.result, self.warning, self.busy = ipywidgets.HTML(), ipywidgets.HTML(), False
        self.put(self.examples | kept())
        for field in self.fields.values():
            field.observe(lambda _: self.changed(), "value")

        def column(heading: str, *names: str) -> list[ipywidgets.Widget]:
            lines = (row(self.fields[n], self.shares.get(n, ipywidgets.HTML())) for n in names)
            return [ipywidgets.HTML(f"<b>{heading}</b>"), *lines]

        money = [*column("Your month", *VOLUME), *column("Dollars for a million tokens", *prices)]
        mix = column("Your mix of tickets, as counts or percentages", *self.shares)
        sides = ipywidgets.HBox(
            [ipywidgets.VBox(side, layout={"flex": "1"}) for side in (money, mix)]
        )
        self.reset = button("Back to the examples", self.back_to_the_examples)
        page = f"<p>In JupyterLab, you can type your own figures.</p>{month(runs, start)}"
        super().__init__(
            "The calculator", page, frame(sides, self.reset, self.warning, self.result)
        )

    def put(self, figures: dict[str, str]) -> None:
        self.busy = True  # so that all fields count as one change
        for name, field in self.fields.items():
            field.value = figures.get(name, "")
        self.busy = False
        self.redraw()

    def back_to_the_examples(self) -> None:
        self.put(self.examples)
        self.keep()

    def changed(self) -> None:
        if not self.busy:
            self.keep()
            self.redraw()

    def keep(self) -> None:
        typed = {name: field.value for name, field in self.fields.items()}
        try:
            write_whole(home() / "calculator.json", json.dumps(kept() | typed) + "\n")
            self.warning.value = ""
        except (OSError, BadInput) as error:  # in a callback, nobody would see it raised
            self.warning.value = views.outcome(False, "Your figures could not be saved.", error)

    def redraw(self) -> None:
        for share in self.shares.values():
            share.value = ""
        try:
            given = self.assumptions()
            self.result.value = month(self.runs, given)
        except BadInput as error:
            self.result.value = views.outcome(False, "There is no result yet.", error)
            return
        for name, part in (mix := given.mix or {}).items():
            self.shares[name].value = f"{part / sum(mix.values()):.1%}"

    def assumptions(self) -> Assumptions:
        def number(name: str) -> float:
            return number_in(self.fields[name].value, name)

        tickets, mistake, hand_over = map(number, VOLUME)
        if not tickets:
            raise BadInput("With no tickets, every design is free. Type more than 0 a month.")
        prices = {
            model: (number(price_in), number(price_out))
            for model, (price_in, price_out) in self.prices.items()
            if self.fields[price_in].value or self.fields[price_out].value
        }
        return Assumptions(tickets, mistake, hand_over, prices, {n: number(n) for n in self.shares})


def kept() -> dict[str, str]:
    path = home() / "calculator.json"
    saved = json_lines(path) if path.exists() else ()
    return {name: str(typed) for _, figures in saved for name, typed in figures.items()}


def number_in(typed: str, name: str) -> float:
    """A number as people write it: 25,000 or 25 000, $0.40 or 0,4, and 15%."""
    digits = "".join(typed.lower().split()).removeprefix("$").removesuffix("%")
    digits = digits.replace(",", "" if GROUPED.fullmatch(digits) else ".")
    if not NUMBER.fullmatch(digits) or float(digits) > 1e15:
        raise BadInput(f'"{name}" holds "{typed}". Type a number from 0 up, such as 0.4 or 25,000.')
    return float(digits)


def month(runs: pd.DataFrame, given: Assumptions) -> str:
    costs = monthly_cost(runs, given)
    totals = costs["total"].dropna()
    headline = "No design's cost is known. Give its model's prices."
    if len(totals):
        winners, tickets = " and ".join(cheapest(totals)), f"{given.tickets:,.15g} tickets"
        headline = f"Cheapest: {winners}, at ${totals.min():,.2f} a month for {tickets}."
    rows = [[pair, *(figure(n, ",.2f") for n in parts)] for pair, *parts in costs.itertuples()]
    turns = [
        [
            t.figure,
            t.form.format(t.now),
            f"{'above' if t.at > t.now else 'below'} {t.form.format(t.at)}",
            t.winner,
        ]
        for t in turning_points(runs, given)
    ]
    header = "if only this changes", "from", "to", "the cheapest is"
    page: str = views.month(
        headline, table(["dollars a month", *costs.columns], rows), table(header, turns, left=4)
    )
    return page
