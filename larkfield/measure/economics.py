"""What a month of tickets would cost, once mistakes and people's time are counted too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
    price_factor: Mapping[str, float] = field(default_factory=dict)  # by model; 1 if absent
    mix: Mapping[str, float] | None = None  # each slice's weight; None is the tasks' own mix


def monthly_cost(runs: pd.DataFrame, given: Assumptions) -> pd.DataFrame:
    """Dollars a month for each pair, cheapest first. Rates are means over the recorded repeats."""
    runs = scored(runs)
    to_a_person = (runs["outcome"] == "hand_to_person") | (runs["stop"] != "finished")
    factor = runs["model"].map(lambda model: given.price_factor.get(model, 1))
    parts = pd.DataFrame(
        {
            "model calls": runs["cost"] * factor,
            "hand-overs": to_a_person * given.hand_over,
            "mistakes": (~runs["success"] & ~to_a_person) * given.mistake,
        }
    ).astype(float)
    weight = pd.Series(1.0, index=runs.index)
    if given.mix is not None:
        size = runs.groupby(["pair", "slice"])["slice"].transform("size")
        weight = runs["slice"].map(given.mix).fillna(0) / size
    if not weight.any():
        raise BadInput("The mix holds no tickets. Give at least one slice a weight.")
    share = weight / weight.groupby(runs["pair"]).transform("sum")
    costs = parts.mul(share * given.tickets, axis=0).groupby(runs["pair"]).sum(skipna=False)
    return costs.assign(total=costs.sum(axis=1, skipna=False)).sort_values("total", kind="stable")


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
