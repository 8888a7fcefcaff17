"""The notebooks' predictions and exercises. Spoilers: the answers are in this folder."""

from typing import Any

from larkfield.lessons import (  # each registers its questions and exercises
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
    nb14_benchmark,
    nb15_open_data,
)
from larkfield.lessons.course import EXERCISES, QUESTIONS, bench, lesson_bench, practice, right
from larkfield.lessons.exercises import safely
from larkfield.lessons.nb00_setup import check_setup
from larkfield.workbook.predictions import Prediction, Scorecard
from larkfield.workbook.widgets import View
lazy from larkfield.designs.guarded import confirmed, read, settle
lazy from larkfield.desk.case import authorise

# The parts of the garden shop and the workbook that a notebook takes in hand.
lazy from larkfield.files import DATA
lazy from larkfield.lessons import reliability
lazy from larkfield.lessons.cases import download
lazy from larkfield.lessons.diagrams import five_decisions, flow, line
lazy from larkfield.lessons.nb05_guided_practice import case
lazy from larkfield.lessons.nb07_cost import cached_cost
lazy from larkfield.lessons.nb10_approval import new_desk
lazy from larkfield.measure.text import table
lazy from larkfield.models.chat import as_text
lazy from larkfield.shop import rules
lazy from larkfield.shop.actions import Label, Refund, Reship
lazy from larkfield.shop.check import ruled_out
lazy from larkfield.shop.fixed import KEYWORDS, fixed, read_by_keywords, says
lazy from larkfield.shop.reading import Kind, Reading, Request
lazy from larkfield.shop.records import order_ids
lazy from larkfield.shop.routes import decide, follow, read_by_model, with_real_ids
lazy from larkfield.shop.tools import get_payments
lazy from larkfield.shop.verdicts import reply, resolve
lazy from larkfield.shop.wary import read_warily, restate, wary
lazy from larkfield.workbook.be_the_model import BeTheModel
lazy from larkfield.workbook.calculator import Calculator
lazy from larkfield.workbook.explorer import Unsaved


def predict(name: str, *given: Any) -> View:
    return Prediction(QUESTIONS[name], *given)


def scorecard() -> View:
    return Scorecard(QUESTIONS)


def check(name: str, attempt: Any) -> None:
    EXERCISES[name].check(attempt)


def hint(name: str) -> View:
    return EXERCISES[name].help()
