"""The measurement as one tidy DataFrame, with a row for each run."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from larkfield.files import BadInput
from larkfield.measure.bench import Bench
from larkfield.measure.comparison import own, pair_name
from larkfield.measure.labels import disputed_in, weights
from larkfield.measure.scoring import Score
from larkfield.measure.statistics import estimate, paired_test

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
    if not all(score.task.expected and score.task.weight == 1 for score in scores):
        runs["weight"] = runs["task_id"].map(weights_in(scores))
    return runs.fillna({"model": "(no model)"})


def weights_in(scores: Sequence[Score]) -> dict[str, float]:
    """How many tickets each label stands for, as a comparison of these runs would have it."""
    pairs: dict[str, dict[str, Score]] = defaultdict(dict)
    for score in scores:
        pairs[score.run.who].setdefault(score.task.task_id, score)
    tasks = {score.task.task_id: score.task for score in scores}
    answered = ([s for s in pair.values() if not s.missing] for pair in pairs.values())
    complete = [run for run in answered if len(run) == len(tasks)]
    return weights([*tasks.values()], disputed_in(complete))


def weight_of(runs: pd.DataFrame) -> pd.Series[float]:
    return runs["weight"].astype(float) if "weight" in runs else pd.Series(1.0, runs.index)


def rate_of(runs: pd.DataFrame) -> tuple[str, tuple[float, float, float] | None]:
    """One pair's count in words, and its rate with the interval if the labels give one."""
    if missing := runs["stop"].isin(["no_recording", "provider_error"]).sum():
        return f"{missing} missing", None
    labelled = runs.dropna(subset="success")
    count = f"{labelled['success'].sum()}/{len(labelled)}" if len(labelled) else "no labels"
    stands_for = weight_of(labelled)
    if labelled.empty or stands_for.isna().any():
        return count, None
    return count, estimate(labelled["success"].tolist(), stands_for.tolist())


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
    ours, theirs = (
        first_repeat(runs[runs["pair"] == pair]).set_index("task_id") for pair in (one, other)
    )
    solved = ours["success"], theirs["success"][ours.index]
    test = paired_test(zip(*solved, weight_of(ours), strict=True))
    return *test.counts, test.p
