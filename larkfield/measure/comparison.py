"""Totals over many runs, and several designs and models on the same tasks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from larkfield.files import BadInput
from larkfield.measure.bench import AnyModel, Bench
from larkfield.measure.scoring import Score, warning_about
from larkfield.measure.statistics import paired_test, pass_k, wilson
from larkfield.measure.tasks import Task
from larkfield.models.chat import Json
from larkfield.models.recordings import SHIPPED_MODELS
from larkfield.runtime.trace import total

MEANS = "model_calls", "tool_calls", "tokens_in", "tokens_out", "tokens", "seconds", "cost"
COUNTS = "success", "wrong_change", "dollars_at_stake", "missed_person"  # these need a label


def summarise(scores: Sequence[Score]) -> Json:
    """One repeat of one design on one model. With any run missing there is no score."""
    rows = [score.row() for score in scores]
    labelled = [row for row, score in zip(rows, scores, strict=True) if score.task.expected]
    missing = sum(score.missing for score in scores)
    summary: Json = {key: rows[0][key] for key in ("design", "model", "repeat")}
    summary |= {"tasks": len(rows), "labelled": len(labelled), "missing": missing}
    summary["own_recordings"] = any(row["own_recordings"] for row in rows)
    summary["missing_replies"] = sum(score.reply_missing for score in scores)
    for key in COUNTS:
        summary[key] = total(row[key] for row in labelled) if labelled and not missing else None
    summary["unread"] = None if missing else total(row["unread"] for row in rows)
    judged = [row["reply_ok"] for row in rows if row["reply_ok"] is not None]
    summary["replies_judged"] = len(judged)
    whole_set = judged and not missing and not summary["missing_replies"]
    summary["reply_ok"] = sum(judged) if whole_set else None
    for key in MEANS:
        whole = None if missing else total(row[key] for row in rows)
        summary[key] = None if whole is None else whole / len(rows)
    known = summary["success"] is not None
    summary["interval"] = wilson(summary["success"], len(labelled)) if known else None
    return summary


def by_slice(scores: Iterable[Score]) -> dict[str, Json]:
    slices = defaultdict(list)
    for score in scores:
        slices[score.task.slice].append(score)
    return {name: summarise(part) for name, part in slices.items()}


def own(scores: Iterable[Score]) -> bool:
    """Do these runs rest on the learner's recordings of a model that also has shipped ones?"""
    return any(s.run.own_recordings and s.run.model in SHIPPED_MODELS for s in scores)


def pair_name(design: str, model: str | None, own: bool = False) -> str:
    return f"{design} on {model}{' (yours)' * own}" if model else f"{design} (no model)"


def over_repeats(repeats: Sequence[Sequence[Score]]) -> Json:
    labelled = [[score.success for score in scores if score.task.expected] for scores in repeats]
    successes = [total(repeat) if repeat else None for repeat in labelled]
    known = len(repeats) > 1 and None not in successes
    tries = [[bool(success) for success in task] for task in zip(*labelled, strict=True)]
    return {
        "successes": successes,
        "all_missing": sum(score.missing for scores in repeats for score in scores),
        "all_missing_replies": sum(score.reply_missing for scores in repeats for score in scores),
        "pass_k": pass_k(tries, len(repeats)) if known else None,
    }


def floor(tasks: Iterable[Task]) -> int:
    """The score of handing every ticket to a person. A design has to beat this."""
    return sum(
        "hand_to_person" in (task.expected.outcome, *task.acceptable_outcomes)
        for task in tasks
        if task.expected
    )


@dataclass(frozen=True)
class Comparison:
    tasks: Sequence[Task]
    repeats: dict[str, list[list[Score]]]  # for each pair, each repeat's scores

    @cached_property
    def summaries(self) -> list[Json]:
        """Each pair's first repeat, with a few figures over all its repeats."""
        return [summarise(runs[0]) | over_repeats(runs) for runs in self.repeats.values()]

    @cached_property
    def warnings(self) -> list[str]:
        """For each pair whose runs are missing or mostly stopped: the cause and the fix."""
        said = ([*filter(None, map(warning_about, runs))] for runs in self.repeats.values())
        return [warnings[0] for warnings in said if warnings]

    @property
    def scores(self) -> list[Score]:
        return [score for runs in self.repeats.values() for scores in runs for score in scores]

    @cached_property
    def complete(self) -> dict[str, list[Score]]:
        """The first repeat of each pair that has no run missing."""
        firsts = {pair: runs[0] for pair, runs in self.repeats.items()}
        return {pair: run for pair, run in firsts.items() if not any(s.missing for s in run)}

    def paired_tests(self) -> list[tuple[str, str, int, int, float]]:
        """For each two pairs: the tasks that only the first solves, only the second, and p."""
        solved = {pair: [bool(s.success) for s in run] for pair, run in self.complete.items()}
        return [(a, b, *paired_test(solved[a], solved[b])) for a, b in combinations(solved, 2)]

    def disagreements(self) -> list[tuple[Score, ...]]:
        """The tasks on which the pairs propose different things. This needs no label."""
        by_task = zip(*self.complete.values(), strict=True)
        return [scores for scores in by_task if len(set(map(verdict, scores))) > 1]


def compare(bench: Bench, chosen: Iterable[tuple[str, AnyModel, int]] | None = None) -> Comparison:
    """Measure each chosen design, model and repeat. By default, replay all that are recorded."""
    repeats: dict[str, dict[int, list[Score]]] = defaultdict(dict)
    for design, model, repeat in bench.replayable() if chosen is None else chosen:
        scores = bench.evaluate(design, model, repeat)
        # One repeat may be the learner's and the rest shipped. Then the two get a row each.
        repeats[pair_name(scores[0].run.design, scores[0].run.model, own(scores))][repeat] = scores
    if not repeats:
        raise BadInput("Nothing is recorded for these tasks. Give `base_url=` and `model=`.")
    return Comparison(bench.tasks, {pair: [*runs.values()] for pair, runs in repeats.items()})


def verdict(score: Score) -> object:
    """What scoring would look at: the outcome and the actions, in any order."""
    proposal = score.run.proposal
    return proposal and (proposal.outcome, frozenset(Counter(proposal.actions).items()))
