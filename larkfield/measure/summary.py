"""Totals over many runs. A total with an unknown part is unknown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from larkfield.measure.scoring import Score
from larkfield.measure.statistics import pass_k, wilson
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
    for key in "reply_ok", "unread":
        summary[key] = None if missing else total(row[key] for row in rows)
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


def pair_name(design: str, model: str, own: bool = False) -> str:
    return f"{design} on {model}{' (yours)' * own}"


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
