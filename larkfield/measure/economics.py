"""What a month of tickets would cost, once mistakes and people's time are counted too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan

import pandas as pd

from larkfield.files import BadInput
from larkfield.measure.frames import scored
from larkfield.runtime.trace import Run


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
    weight = runs["weight"].astype(float) if "weight" in runs else pd.Series(1.0, runs.index)
    if mix is not None:
        of_slice = weight.groupby([runs["pair"], runs["slice"]]).transform("sum")
        weight = (weight / of_slice * runs["slice"].map(mix)).fillna(0)
    if not weight.any():
        raise BadInput("The mix holds no tickets. Give at least one slice a weight.")
    return weight / weight.groupby(runs["pair"]).transform("sum")


def cached_cost(runs: Sequence[Run], share: float) -> float:
    """An estimate of dollars a ticket, if input that was sent before costs this share of its price.

    A later call in a conversation repeats the whole call before it. A first call repeats the
    instructions, which we take to be as long as the shortest request that opens with them.
    """
    calls = [
        (
            n,
            ask.request.messages[0]["content"],
            ask.answer.tokens_in or 0,
            ask.answer.tokens_out or 0,
        )
        for n, run in enumerate(runs)
        for ask in run.asks
        if ask.answer
    ]
    shortest: dict[str, int] = {}
    for _, opening, tokens_in, _ in calls:
        shortest[opening] = min(tokens_in, shortest.get(opening, tokens_in))
    price_in, price_out = runs[0].asks[0].prices or (nan, nan)
    cost, sent = 0.0, dict[tuple[int, str], int]()
    for n, opening, tokens_in, tokens_out in calls:
        again = sent.get((n, opening), shortest[opening])
        sent[n, opening] = tokens_in
        cost += (tokens_in - again + share * again) * price_in + tokens_out * price_out
    return cost / 1e6 / len(runs)
