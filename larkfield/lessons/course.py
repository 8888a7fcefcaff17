"""What all lessons share: their bench, and the lists of questions and exercises."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import log
from statistics import fmean
from typing import Any

from larkfield.defaults import Bench
from larkfield.files import RECORDINGS
from larkfield.lessons.exercises import Exercise
from larkfield.measure.scoring import Score
from larkfield.workbook.predictions import Question, Settled

# Only the shipped recordings and profiles, so that a learner's own never change a lesson.
lesson_bench = partial(Bench, recordings=RECORDINGS, profiles=())
bench = lesson_bench()
practice = lesson_bench("practice", desk=bench.desk)

THREE = "fixed", "router", "agent"
Measured = Mapping[str, Sequence[Score]]  # several ways to do the same tickets

QUESTIONS: dict[str, Question] = {}
EXERCISES: dict[str, Exercise] = {}


def question(name: str, asks: str, options: Mapping[str, str]) -> Callable[[Any], None]:
    """Register a question. The function below it picks the right option, by a run.

    It gets the options' words, and then whatever the notebook passes to `predict`.
    """

    def register(settle: Callable[..., Settled]) -> None:
        QUESTIONS[name] = Question(name, asks, options, partial(settle, *options))

    return register


def exercise(name: str, hint: str, solution: str) -> Callable[[Any], None]:
    def register(test: Callable[[Any], str]) -> None:
        EXERCISES[name] = Exercise(name, hint, solution, test)

    return register


def solved(name: str, **names: object) -> Any:
    return EXERCISES[name].solved(**names)


def scored(task_id: str, design: str, model: str = "chat-strong") -> Score:
    score = bench.score(bench.run(task_id, design, model))
    if score.missing:
        raise LookupError(score.run.message)
    return score


def outcome(score: Score) -> str:
    return score.run.proposal.outcome if score.run.proposal else score.run.stop


def right(scores: Iterable[Score]) -> int:
    return sum(bool(score.success) for score in scores)


def tokens(scores: Iterable[Score]) -> float:
    """The mean for a ticket."""
    return fmean(score.run.tokens or 0 for score in scores)


def nearest(value: float, options: Mapping[str, float]) -> str:
    return min(options, key=lambda option: abs(log((options[option] + 1) / (value + 1))))


def the_one(options: Mapping[str, object]) -> str:
    """The option whose condition holds. If the recordings change, a stale question fails here."""
    (holds,) = (option for option, condition in options.items() if condition)
    return holds
