"""Judge one run against its task's label. What cannot be known is None."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from larkfield.designs.replies import false_promises
from larkfield.measure.tasks import Task
from larkfield.models.chat import Json
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Action
from larkfield.runtime.ticket import language_of
from larkfield.runtime.tool import Failure
from larkfield.runtime.trace import Run

FIXES = dict.fromkeys(
    ["too_many_errors", "no_progress"],
    "Try a larger model, a design that asks less of it, or `examples = true` in its profile.",
) | dict.fromkeys(
    ["max_steps", "max_time", "over_budget"], "In Python, Bench(limits=Limits(...)) raises it."
)


@dataclass(frozen=True, repr=False)
class Score:
    task: Task
    run: Run
    desk: HelpDesk

    def __repr__(self) -> str:
        return f"{repr(self.run)[:-1]}; success={self.success}>"

    @property
    def missing(self) -> bool:
        return self.run.missing

    @property
    def reply_missing(self) -> bool:
        """Code has decided, and only the reply's words are unrecorded."""
        return bool(self.run.proposal and self.run.unanswered)

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.run.proposal.actions if self.run.proposal else ()

    @property
    def reply(self) -> str | None:
        return self.run.proposal.reply if self.run.proposal else None

    @cached_property
    def success(self) -> bool | None:
        return None if self.missing or not self.task.expected else not any(self.mismatches())

    def mismatches(self) -> Iterator[tuple[str, str]]:
        """Each way in which the run differs from its label: in short, and exactly.

        The short words hold nothing that a customer or a model wrote.
        """
        expected, proposal = self.task.expected, self.run.proposal
        if self.missing or not expected:
            return
        if not proposal:
            stopped = f"stopped with {self.run.stop}"
            yield f"it {stopped}", f"It {stopped}. {self.run.message}"
            return
        if proposal.outcome not in (expected.outcome, *self.task.acceptable_outcomes):
            yield (
                "the wrong outcome",
                (f"The outcome is {proposal.outcome}, and it should be {expected.outcome}."),
            )
        elif proposal.outcome == "resolve" and expected.actions is not None:
            for fault in wrong_actions(Counter(proposal.actions), Counter(expected.actions)):
                yield "its actions are not the label's", fault
        for pattern in self.task.must_not_say:
            if proposal.reply and (claim := re.search(pattern, proposal.reply, re.IGNORECASE)):
                yield "its reply says what it must not", f'The reply must not say "{claim[0]}".'

    @property
    def false_promises(self) -> list[str]:
        """The reply's clauses that promise an action which the proposal lacks."""
        proposal = self.run.proposal
        return false_promises(self.reply or "", proposal, self.desk.actions) if proposal else []

    @property
    def reply_ok(self) -> bool | None:
        """There is a reply in the right language, with each fact due and no false promise.

        Any reply can be caught out. To pass, its task must name something to say or not to say.
        """
        if self.run.unanswered or not self.desk.replies:
            return None
        task = self.task
        if (
            self.reply is None
            or (task.language or language_of(task.text)) not in ("other", language_of(self.reply))
            or not all(says(self.reply, pattern) for pattern in task.must_say)
            or any(says(self.reply, pattern) for pattern in task.must_not_say)
            or self.false_promises
        ):
            return False
        return True if task.must_say or task.must_not_say else None

    @cached_property
    def wrong_changes(self) -> list[Action] | None:
        """The proposed actions that the label lacks."""
        expected = self.task.expected
        if self.missing or not expected:
            return None
        if expected.actions is None and "resolve" in (
            expected.outcome,
            *self.task.acceptable_outcomes,
        ):
            return None  # some action is right, and the label does not say which
        return list((Counter(self.actions) - Counter(expected.actions)).elements())

    @property
    def dollars_at_stake(self) -> Decimal | None:
        if self.wrong_changes is None or self.desk.worth is None:
            return None
        return sum((Decimal(str(self.desk.worth(a))) for a in self.wrong_changes), Decimal(0))

    @property
    def missed_person(self) -> bool | None:
        """The ticket needs a person, and the run went on without one."""
        expected, proposal = self.task.expected, self.run.proposal
        if self.missing or not expected:
            return None
        fine = "hand_to_person", *self.task.acceptable_outcomes
        return expected.outcome == "hand_to_person" and bool(
            proposal and proposal.outcome not in fine
        )

    @property
    def unread(self) -> bool:
        """It proposed a change to a record that it had not read."""
        reads = (read for read in self.run.reads if not isinstance(read.result, Failure))
        seen = {record_in(read.arguments) for read in reads} | {None}
        return any(record_in(dict(action)) not in seen for action in self.actions)

    def row(self) -> Json:
        """The run as one flat record, for JSON and for tables."""
        run, proposal = self.run, self.run.proposal
        wrong, dollars = self.wrong_changes, self.dollars_at_stake
        return {
            "task_id": self.task.task_id,
            "slice": self.task.slice,
            "design": run.design,
            "model": run.model,
            "repeat": run.repeat,
            "own_recordings": run.own_recordings,
            "stop": run.stop,
            "message": run.message or None,
            "outcome": proposal.outcome if proposal else None,
            "rule": proposal.rule if proposal else None,
            "actions": [action.model_dump(mode="json") for action in self.actions],
            "reply": self.reply,
            "model_calls": len(run.asks) if run.model else None,
            "tool_calls": len(run.reads),
            "tokens_in": run.tokens_in,
            "tokens_out": run.tokens_out,
            "tokens": run.tokens,
            "seconds": None if run.seconds is None else round(run.seconds, 3),
            "cost": run.cost,
            "success": self.success,
            "reply_ok": self.reply_ok,
            "wrong_change": None if wrong is None else bool(wrong),
            "dollars_at_stake": None if dollars is None else float(dollars),
            "missed_person": self.missed_person,
            "unread": self.unread,
        }


def wrong_actions(proposed: Counter[Action], due: Counter[Action]) -> Iterator[str]:
    lacking = [*(due - proposed).elements()]
    for action in (proposed - due).elements():
        alike = [other for other in lacking if other.tool == action.tool]
        if not alike:
            yield f"{action} is not due."
            continue
        lacking.remove(meant := min(alike, key=lambda other: len([*wrong_fields(action, other)])))
        yield from wrong_fields(action, meant)
    yield from (f"It lacks {action}." for action in lacking)


def wrong_fields(action: Action, meant: Action) -> Iterator[str]:
    for (name, given), (_, right) in zip(action, meant, strict=True):
        if given != right:
            given, right = ("empty" if value in (None, "") else value for value in (given, right))
            yield f"In {action.tool}, {name} is {given}, and it should be {right}."


def says(reply: str | None, pattern: str) -> bool:
    return reply is not None and re.search(pattern, reply, re.IGNORECASE) is not None


def record_in(fields: Json) -> str | None:
    """The record that a read or an action is about: its first id, in any spelling."""
    ids = (str(value) for name, value in fields.items() if name.endswith("_id"))
    return next((re.sub(r"\W", "", found).upper() for found in ids), None)


def warning_about(scores: Sequence[Score]) -> str:
    """What to say before any figure, if runs are missing or most were stopped."""
    runs = [score.run for score in scores if score.missing]
    what = "are missing, so there is no score"
    if not runs:
        runs, what = [s.run for s in scores if not s.run.proposal], "were stopped, and so fail"
        if len(runs) <= len(scores) / 2:
            return ""
    # A server words each failure a little differently, so a cause goes by its opening.
    causes = defaultdict(list)
    for run in runs:
        causes[run.message[:40]].append(run)
    commonest = max(causes.values(), key=len)
    first, fix = commonest[0], FIXES.get(commonest[0].stop, "")
    return (
        f"{first.who}: {len(runs)} of {len(scores)} runs {what}. The commonest cause, in "
        f"{len(commonest)} such as {first.ticket.task_id}: {first.message} {fix}"
    ).strip()
