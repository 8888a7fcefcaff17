"""What a month of tickets would cost, once mistakes and people's time are counted too."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import inf, nan

import pandas as pd

from larkfield.files import BadInput
from larkfield.measure.frames import scored, weight_of


@dataclass(frozen=True)
class Assumptions:
    tickets: float = 10_000  # a month
    mistake: float = 20.0  # dollars, for a failed run that no person was given
    hand_over: float = 4.0  # dollars, for each ticket that goes to a person
    # By model: dollars for a million tokens, in and out. If absent, a run costs what it recorded.
    prices: Mapping[str, tuple[float, float]] = frozendict()
    mix: Mapping[str, float] | None = None  # each slice's weight; None is the tasks' own mix


def monthly_cost(runs: pd.DataFrame, given: Assumptions) -> pd.DataFrame:
    """Dollars a month for each pair, cheapest first. Rates are means over the recorded repeats."""
    runs = scored(runs)
    to_a_person = (runs["outcome"] == "hand_to_person") | (runs["stop"] != "finished")
    parts = pd.DataFrame(
        {
            "model calls": cost_of_calls(runs, given.prices),
            "hand-overs": to_a_person * given.hand_over,
            "mistakes": (~runs["success"] & ~to_a_person) * given.mistake,
        }
    ).astype(float)
    tickets = shares(runs, given.mix) * given.tickets
    # A run that stands for no tickets costs nothing, even where its cost is unknown.
    costs = parts.mul(tickets, axis=0).mask(tickets == 0, 0, axis=0)
    costs = costs.groupby(runs["pair"]).sum(skipna=False)
    return costs.assign(total=costs.sum(axis=1, skipna=False)).sort_values("total", kind="stable")


def cost_of_calls(
    runs: pd.DataFrame, prices: Mapping[str, tuple[float, float]]
) -> pd.Series[float]:
    cost = runs["cost"].astype(float)
    for model, (price_in, price_out) in prices.items():
        repriced = (runs["tokens_in"] * price_in + runs["tokens_out"] * price_out) / 1e6
        cost = cost.mask(runs["model"] == model, repriced.astype(float))
    return cost


def shares(runs: pd.DataFrame, mix: Mapping[str, float] | None) -> pd.Series[float]:
    """The share of its pair's tickets that each run stands for.

    A `weight` column says how common each task is. A mix then sets the share of each slice.
    """
    weight = weight_of(runs)
    if mix is not None:
        of_slice = weight.groupby([runs["pair"], runs["slice"]]).transform("sum")
        weight = (weight / of_slice * runs["slice"].map(mix)).fillna(0)
    if not weight.any():
        raise BadInput("The mix holds no tickets. Give at least one slice a weight.")
    return weight / weight.groupby(runs["pair"]).transform("sum")


@dataclass(frozen=True)
class Turn:
    """A figure at which another pair becomes the cheapest, while all other figures stay."""

    figure: str
    form: str  # how the figure is written
    now: float
    at: float
    winner: str


def turning_points(runs: pd.DataFrame, given: Assumptions) -> Iterator[Turn]:
    """For each figure, the nearest value below and above at which the winner changes."""
    totals = monthly_cost(runs, given)["total"].dropna()
    for figure, form, now, most, changed in dials(runs, given):
        # A total is a straight line in each figure, so one more point gives its slope.
        other = 0 if now else 1
        slopes = (monthly_cost(runs, changed(other))["total"] - totals) / (other - now)
        for way in -1, 1:
            # Where pairs tie, the one that gains in this direction leads.
            leader = (way * slopes[cheapest(totals)]).idxmin() if len(totals) else None
            gains = way * (slopes.get(leader, nan) - slopes)
            steps = ((totals - totals.min()) / gains)[gains > 1e-9]
            if len(steps) and 0 < (at := now + way * steps.min()) < most:
                yield Turn(figure, form, now, at, str(gains[cheapest(steps)].idxmax()))


def cheapest(totals: pd.Series[float]) -> list[str]:
    """More than one, if they tie."""
    return [*totals.index[totals <= totals.min() + 1e-9]]


def dials(
    runs: pd.DataFrame, given: Assumptions
) -> Iterator[tuple[str, str, float, float, Callable[[float], Assumptions]]]:
    """Each figure that can change the winner: its name, form, value, limit, and how to set it."""

    def priced(model: str, times: float) -> Assumptions:
        price_in, price_out = given.prices[model]
        return replace(given, prices={**given.prices, model: (times * price_in, times * price_out)})

    def mixed(name: str, share: float) -> Assumptions:
        others = {str(other): (1 - share) * part / (1 - mix[name]) for other, part in mix.items()}
        return replace(given, mix=others | {name: share})

    yield "a mistake", "${:,.2f}", given.mistake, inf, lambda x: replace(given, mistake=x)
    yield "a hand-over", "${:,.2f}", given.hand_over, inf, lambda x: replace(given, hand_over=x)
    for model in given.prices:
        yield f"both prices of {model}", "{:,.2f} times", 1, inf, partial(priced, model)
    mix = shares(runs, given.mix).groupby(runs["slice"], sort=False).sum() / runs["pair"].nunique()
    for name, share in mix[mix < 1 - 1e-9].items():
        yield f"the share of {name}", "{:.2%}", share, 1, partial(mixed, str(name))
