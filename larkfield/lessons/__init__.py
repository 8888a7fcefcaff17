"""The notebooks' predictions and exercises. Spoilers: the answers are in this folder."""

from typing import Any

from larkfield.lessons import (  # noqa: F401  (each registers its questions and exercises)
    nb00_setup,
    nb01_who_decides,
    nb02_fixed_workflow,
    nb03_router,
    nb04_agent,
    nb05_guided_practice,
    nb06_measure,
    nb07_cost,
    nb08_patterns,
    nb09_guarded,
    nb10_approval,
    nb11_injection,
    nb12_memory,
    nb13_own_case,
)
from larkfield.lessons.course import EXERCISES, QUESTIONS, bench, practice
from larkfield.measure.text import fields
from larkfield.workbook.exercises import safely
from larkfield.workbook.predictions import Prediction, Scorecard
from larkfield.workbook.widgets import View

__all__ = ["bench", "check", "hint", "practice", "predict", "safely", "scorecard"]


def predict(name: str, *given: Any) -> View:
    return Prediction(QUESTIONS[name], *given)


def scorecard() -> View:
    return Scorecard(QUESTIONS)


def check(name: str, attempt: Any) -> None:
    print(fields([("", EXERCISES[name].check(attempt))], indent=0))


def hint(name: str) -> View:
    return EXERCISES[name].help()
