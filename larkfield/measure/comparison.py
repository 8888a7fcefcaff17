"""Totals over many runs, several designs and models on the same tasks, and before and after."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import sumprod
from pathlib import Path

from pydantic import BaseModel

from larkfield.files import BadInput, checked, json_lines
from larkfield.measure.bench import AnyModel, Bench
from larkfield.measure.labels import disputed_in, weights
from larkfield.measure.scoring import Score, warning_about
from larkfield.measure.statistics import PairedTest, estimate, paired_test, pass_k
from larkfield.measure.tasks import Task
from larkfield.measure.text import fields, figure
from larkfield.models.chat import Json
from larkfield.models.recordings import SHIPPED_MODELS
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.trace import total

MEANS = "model_calls", "tool_calls", "tokens_in", "tokens_out", "tokens", "seconds", "cost"
COUNTS = "success", "wrong_change", "dollars_at_stake", "missed_person"  # these need a label


def summarise(
    scores: Sequence[Score], disputed: Collection[str] | None = None, rows: Sequence[Json] = ()
) -> Json:
    """One repeat of one design on one model. With any run missing there is no score."""
    rows = rows or [score.row() for score in scores]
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
    sizes = [score.task.weight for score in scores]
    summary["weighted"] = len(set(sizes)) > 1
    for key in MEANS:
        values = [row[key] for row in rows]
        summary[key] = None if missing or None in values else sumprod(values, sizes) / sum(sizes)
    if summary["success"] is None:
        return summary | dict.fromkeys(["wrong_change_at_least", "rate", "interval"])
    summary["wrong_change_at_least"] = sum(bool(row["wrong_change"]) for row in labelled)
    summary["rate"] = summary["interval"] = None
    if stands_for := weights([score.task for score in scores], disputed):
        rate, *interval = estimate([row["success"] for row in labelled], [*stands_for.values()])
        summary |= {"rate": rate, "interval": tuple(interval)}
    return summary


def by_slice(scores: Sequence[Score]) -> tuple[dict[str, Json], Json]:
    """A summary of each slice, and one of the whole."""
    rows, places = [score.row() for score in scores], defaultdict(list)
    for n, score in enumerate(scores):
        places[score.task.slice].append(n)
    slices = {
        name: summarise([scores[n] for n in part], rows=[rows[n] for n in part])
        for name, part in places.items()
    }
    return slices, summarise(scores, rows=rows)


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
    source: str = ""  # the name of the tasks' file
    docstrings: Mapping[str, str] = frozendict()  # the first line of each design's

    @cached_property
    def summaries(self) -> list[Json]:
        """Each pair's first repeat, with a few figures over all its repeats."""
        return [
            summarise(runs[0], self.disputed) | over_repeats(runs) for runs in self.repeats.values()
        ]

    @cached_property
    def warnings(self) -> list[str]:
        """For each pair whose runs are missing or mostly stopped: the cause and the fix."""
        said = ([*filter(None, map(warning_about, runs))] for runs in self.repeats.values())
        return [warnings[0] for warnings in said if warnings]

    @property
    def desk(self) -> HelpDesk:
        return next(iter(self.repeats.values()))[0][0].desk

    @property
    def scores(self) -> list[Score]:
        return [score for runs in self.repeats.values() for scores in runs for score in scores]

    @cached_property
    def complete(self) -> dict[str, list[Score]]:
        """The first repeat of each pair that has no run missing."""
        firsts = {pair: runs[0] for pair, runs in self.repeats.items()}
        return {pair: run for pair, run in firsts.items() if not any(s.missing for s in run)}

    @cached_property
    def disputed(self) -> set[str] | None:
        return disputed_in(self.complete.values())

    def paired_test(self, one: str, other: str) -> PairedTest:
        both = zip(self.complete[one], self.complete[other], strict=True)
        return paired_test((a.success, b.success, a.task.weight) for a, b in both)

    def paired_tests(self) -> list[tuple[str, str, int, int, float]]:
        """For each two pairs: the tasks that only the first solves, only the second, and p."""
        tests = {two: self.paired_test(*two) for two in combinations(self.complete, 2)}
        return [(*two, *test.counts, test.p) for two, test in tests.items()]

    def disagreements(self) -> list[tuple[Score, ...]]:
        """The tasks on which the pairs propose different things. This needs no label."""
        by_task = zip(*self.complete.values(), strict=True)
        return [scores for scores in by_task if scores[0].task.task_id in (self.disputed or ())]


def compare(bench: Bench, chosen: Iterable[tuple[str, AnyModel, int]] | None = None) -> Comparison:
    """Measure each chosen design, model and repeat. By default, replay all that are recorded."""
    repeats: dict[str, dict[int, list[Score]]] = defaultdict(dict)
    for design, model, repeat in bench.replayable() if chosen is None else chosen:
        scores = bench.evaluate(design, model, repeat)
        # One repeat may be the learner's and the rest shipped. Then the two get a row each.
        repeats[pair_name(scores[0].run.design, scores[0].run.model, own(scores))][repeat] = scores
    if not repeats:
        raise BadInput("Nothing is recorded for these tasks. Give `base_url=` and `model=`.")
    by_pair = {pair: [*runs.values()] for pair, runs in repeats.items()}
    functions = {name: getattr(design, "func", design) for name, design in bench.designs.items()}
    lines = {name: (f.__doc__ or "").strip().partition("\n")[0] for name, f in functions.items()}
    return Comparison(bench.tasks, by_pair, bench.source, lines)


@dataclass(frozen=True, repr=False)
class Changes:
    """What an edit did, ticket by ticket."""

    gained: list[str]
    lost: list[str]
    missing: list[str]  # with no run now, or right before and with no score now
    costs: tuple[float | None, float | None]  # dollars for 1,000 tickets, before and now

    @property
    def ok(self) -> bool:
        return not (self.lost or self.missing)

    def __repr__(self) -> str:
        lists = {"gained": self.gained, "lost": self.lost, "missing": self.missing}
        lines = [(f"{name} {len(ids)}", ", ".join(ids)) for name, ids in lists.items()]
        before, now = self.costs
        cost = f"{figure(before, ',.2f')} before, {figure(now, ',.2f')} now"
        if before is not None and now is not None:
            cost += f": {now - before:+,.2f}"
        return fields([*lines, ("$/1000", cost)], indent=15)


class Earlier(BaseModel, strict=True, defer_build=True):
    task_id: str
    success: bool | None
    cost: float | None = None


def baseline_from(source: Path | str | Sequence[Score]) -> dict[str, Earlier]:
    """`source` is earlier scores, or a file of what `eval --json` printed."""
    if isinstance(source, Path | str):
        name, rows = str(source), json_lines(Path(source))
    else:
        name, rows = "The baseline", (("The baseline", score.row()) for score in source)
    runs: dict[str, Earlier] = {}
    for place, row in rows:
        run = checked(Earlier, place, row)
        if runs.setdefault(run.task_id, run) is not run:
            raise BadInput(f"{place}: {run.task_id} comes twice. A baseline is one `eval --json`.")
    if all(run.success is None for run in runs.values()):
        raise BadInput(f"{name} holds no scored run, so no loss could show. Make it again.")
    return runs


def changes(
    before: Path | str | Sequence[Score] | dict[str, Earlier], now: Sequence[Score]
) -> Changes:
    """The tickets gained and lost since `before`: earlier scores, or a file of `eval --json`."""
    earlier = before if isinstance(before, dict) else baseline_from(before)
    scores = {score.task.task_id: score for score in now}
    was = {name: run.success for name, run in earlier.items()}
    success = {name: score.success for name, score in scores.items()}
    unrun = [name for name, score in scores.items() if score.missing]
    unscored = [name for name in was if was[name] and success.get(name) is None]
    shared = earlier.keys() & scores.keys()  # other tickets would change the mean by themselves

    def per_thousand(costs: Iterable[float | None]) -> float | None:
        whole = total(costs)
        return None if whole is None or not shared else 1000 * whole / len(shared)

    return Changes(
        gained=[name for name in success if success[name] and was.get(name) is False],
        lost=[name for name in success if success[name] is False and was.get(name)],
        missing=list(dict.fromkeys(unrun + unscored)),
        costs=(
            per_thousand(earlier[name].cost for name in sorted(shared)),
            per_thousand(scores[name].run.cost for name in sorted(shared)),
        ),
    )
