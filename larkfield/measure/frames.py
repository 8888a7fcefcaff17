"""The measurement as one tidy DataFrame, with a row for each run."""

from collections.abc import Collection, Iterable

import pandas as pd

from larkfield.files import BadInput
from larkfield.measure.bench import Bench
from larkfield.measure.comparison import own, pair_name
from larkfield.measure.scoring import Score
from larkfield.measure.statistics import paired_test

# Types that can hold "unknown", so that it never turns into False or 0.
TYPES = (
    dict.fromkeys(["success", "reply_ok", "wrong_change", "missed_person"], "boolean")
    | dict.fromkeys(["model_calls", "tokens_in", "tokens_out", "tokens"], "Int64")
    | dict.fromkeys(["seconds", "cost", "dollars_at_stake"], "Float64")
)


def frame(scores: Iterable[Score]) -> pd.DataFrame:
    scores = list(scores)
    runs = pd.DataFrame([score.row() for score in scores]).astype(TYPES)
    yours = {(s.run.design, s.run.model, s.run.repeat) for s in scores if own([s])}
    measured = ((s.run.design, s.run.model, s.run.repeat) for s in scores)
    runs.insert(2, "pair", [pair_name(d, m, (d, m, n) in yours) for d, m, n in measured])
    return runs.fillna({"model": "(no model)"})


def results(bench: Bench, designs: Collection[str] | None = None) -> pd.DataFrame:
    """Every recorded model and repeat of these designs, or of all, on every task."""
    chosen = [found for found in bench.replayable() if designs is None or found[0] in designs]
    return frame(score for recorded in chosen for score in bench.evaluate(*recorded))


def scored(runs: pd.DataFrame) -> pd.DataFrame:
    """These runs, if each has a score. Totals over the rest would mislead."""
    unknown = runs[runs["success"].isna()]
    if len(unknown):
        pairs = ", ".join(unknown["pair"].unique())
        cause = "".join(unknown["message"].mode()[:1])
        raise BadInput(f"{len(unknown)} runs are missing or have no label: {pairs}. {cause}")
    return runs


def first_repeat(runs: pd.DataFrame) -> pd.DataFrame:
    return scored(runs[runs["repeat"] == 1])


def head_to_head(runs: pd.DataFrame, one: str, other: str) -> tuple[int, int, float]:
    """The tasks that only one pair solves, those that only the other does, and the p-value."""
    solved = first_repeat(runs).pivot(index="task_id", columns="pair", values="success")
    return paired_test(solved[one], solved[other])
