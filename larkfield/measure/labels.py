"""Which tickets to label, where your labels are kept, and how many tickets each stands for.

Tickets on which designs disagree tell most about which is better, but they are the hard ones.
So tickets are sampled in groups, the disputed and the rest, and each group counts by its size.
"""

import hashlib
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from larkfield.files import BadInput, append, checked, home, journal
from larkfield.measure.scoring import Score
from larkfield.measure.tasks import Expected, Task
from larkfield.measure.text import printable
from larkfield.models.chat import Json
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Proposal

FROM_EACH_GROUP = 30  # tickets offered at a sitting
REST, NEWLY_DISPUTED = 0, -1  # the other groups are the sittings at which tickets were disputed


@dataclass(frozen=True)
class Offer:
    """A ticket to label, with each different proposal. Nothing tells whose a proposal is."""

    task: Task
    proposals: list[Proposal]
    scores: Sequence[Score]


def labels_file() -> Path:
    return home() / "labels.jsonl"


def key_of(task: Task) -> str:
    """A label belongs to a ticket's words. Two exports may both have a ticket 1."""
    words = json.dumps([task.task_id, task.customer_id.casefold(), task.ticket.text])
    return hashlib.sha256(words.encode()).hexdigest()[:20]


def save_label(key: str, label: Json) -> None:
    append(labels_file(), {"tickets": [key], "label": label})


def label_of(proposal: Proposal) -> Json:
    actions = [action.model_dump(mode="json") for action in proposal.actions]
    return {"outcome": proposal.outcome, "actions": actions}


def in_short(decision: Proposal | Expected) -> str:
    """With no rule and no reason, whose style would tell which design it is."""
    return "; ".join([decision.outcome, *map(str, decision.actions or ())])


def checked_label(place: str, label: Json, desk: HelpDesk) -> Expected:
    expected = checked(Expected, place, label, actions=desk.kinds_of_action)
    expected.require_fit(place, desk)
    return expected


def with_saved_labels(tasks: Sequence[Task], desk: HelpDesk) -> list[Task]:
    """A later label replaces an earlier one, but never one that came with the tasks."""
    labels, groups = {}, dict[str, int]()
    for number, entry in enumerate(journal(labels_file(), "tickets"), 1):
        for key in entry["tickets"]:
            if "label" in entry:
                labels[key] = entry["label"]
            else:
                groups.setdefault(key, number)
    updated = []
    for task in tasks:
        key = key_of(task)
        changes: Json = {"group": groups[key]} if key in groups else {}
        if key in labels and (task.sampled or not task.expected):
            try:
                label = checked_label(f"Your label for {task.task_id}", labels[key], desk)
                changes |= {"expected": label, "sampled": True}
            except BadInput as error:  # the help desk has changed since
                print(printable(f"{error} Label it again."), file=sys.stderr)
        updated.append(task.edited(**changes) if changes else task)
    return updated


def verdict(score: Score) -> object:
    """What scoring would look at: the outcome and the actions, in any order."""
    proposal = score.run.proposal
    return proposal and (proposal.outcome, frozenset(Counter(proposal.actions).items()))


def disputed_in(runs: Collection[Sequence[Score]]) -> set[str] | None:
    """The tickets on which these pairs propose different things. One alone cannot tell."""
    if len(runs) < 2:
        return None
    # A stopped run proposes nothing, so whoever labels would see no disagreement in it.
    verdicts = {same[0].task.task_id: set(map(verdict, same)) for same in zip(*runs, strict=True)}
    return {task_id for task_id, found in verdicts.items() if len(found - {None}) > 1}


def group_of(task: Task, disputed: Collection[str] | None) -> int:
    return task.group or (NEWLY_DISPUTED if task.task_id in (disputed or ()) else REST)


def weights(tasks: Sequence[Task], disputed: Collection[str] | None) -> dict[str, float]:
    """How many tickets each labelled one stands for. Empty if the labels can give no rate."""
    labelled = [task for task in tasks if task.expected]
    sizes = Counter(group_of(task, disputed) for task in tasks)
    labels = Counter(group_of(task, disputed) for task in labelled)
    # With no way to tell the groups apart, these might be just the hard tickets.
    told_apart = disputed is not None or any(task.sampled for task in labelled)
    if len(labels) < len(sizes) or not (told_apart or len(labelled) == len(tasks)):
        return {}
    each = {group: sizes[group] / labels[group] for group in sizes}
    return {task.task_id: task.weight * each[group_of(task, disputed)] for task in labelled}


def offers(runs: Collection[Sequence[Score]], count: int = FROM_EACH_GROUP) -> list[Offer]:
    """Unlabelled tickets, from each group in turn and at random. You may stop at any point."""
    disputed, groups = disputed_in(runs), defaultdict(list)
    for scores in zip(*runs, strict=True):
        if not (task := scores[0].task).expected:
            groups[group_of(task, disputed)].append((key_of(task), scores))
    # A key is as good as a random number, and the same at the next sitting.
    drawn = (sorted(groups[group], key=lambda found: found[0])[:count] for group in sorted(groups))
    return [offer(*found) for turn in zip_longest(*drawn) for found in turn if found]


def offer(key: str, scores: Sequence[Score]) -> Offer:
    distinct = {verdict(score): proposal for score in scores if (proposal := score.run.proposal)}
    proposals = list(distinct.values())
    random.Random(key).shuffle(proposals)
    return Offer(scores[0].task, proposals, scores)


def note_groups(runs: Collection[Sequence[Score]]) -> None:
    """Keep which tickets were disputed, so that the labels also serve other designs later."""
    disputed, tasks = disputed_in(runs), (score.task for score in next(iter(runs), ()))
    if new := [key_of(task) for task in tasks if group_of(task, disputed) == NEWLY_DISPUTED]:
        append(labels_file(), {"tickets": new})
