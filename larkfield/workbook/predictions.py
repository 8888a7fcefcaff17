"""Predict, then reveal. The learner's first answers are kept in their folder."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass

import ipywidgets

from larkfield.files import BadInput, append, home, journal
from larkfield.measure.markup import drawn
from larkfield.models.chat import Json
from larkfield.workbook.widgets import View, button, frame, views

type Settled = tuple[str, *tuple[str, ...]]  # the right option, then each part of the evidence


@dataclass(frozen=True)
class Question:
    name: str
    asks: str
    options: Mapping[str, str]  # each option, with the feedback for whoever chooses it
    settle: Callable[..., Settled]


class Prediction(View):
    def __init__(self, question: Question, *given: object) -> None:
        self.answer, *evidence = question.settle(*given)
        self.question, self.evidence = question, drawn(*evidence)
        if self.answer not in question.options:
            raise ValueError(f"{question.name}: the runs say {self.answer!r}, which is no option.")
        options = list(question.options)
        self.choice = ipywidgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
        self.button, self.reveal = button("Commit", self.commit, primary=True), ipywidgets.HTML()
        self.choice.observe(lambda _: self.refresh(), "value")
        widget = frame(ipywidgets.HTML(views.asks(question)), self.choice, self.button, self.reveal)
        super().__init__(f"Predict: {question.name}", views.on_paper(self), widget)
        self.refresh()

    def commit(self) -> None:
        entry = {"question": self.question.name, "choice": self.choice.value}
        try:
            append(home() / "answers.jsonl", entry | {"right": self.choice.value == self.answer})
            self.refresh()
        except (OSError, BadInput) as error:  # in a callback, nobody would see it raised
            self.reveal.value = views.outcome(False, "Your answer could not be saved.", error)

    def refresh(self) -> None:
        if choice := first_choice(self.question.name, self.question.options):
            self.choice.value, self.choice.disabled = choice, True
            self.button.description, self.reveal.value = "Committed", views.reveal(self, choice)
        self.button.disabled = bool(choice) or self.choice.value is None

    def asleep(self) -> Json:
        asks, options = views.asks(self.question), self.question.options
        return {
            "page": views.open_question(self.question) + views.asleep("This prediction"),
            "question": self.question.name,
            "answered": {choice: asks + views.reveal(self, choice) for choice in options},
        }


def answers_to(name: str) -> Iterator[Json]:
    path = home() / "answers.jsonl"
    answers = journal(path, "question") if path.exists() else ()
    return (answer for answer in answers if answer["question"] == name)


def first_choice(name: str, options: Container[str]) -> str | None:
    """If a new edition has other options, the question is open again."""
    return next((a["choice"] for a in answers_to(name) if a.get("choice") in options), None)


class Scorecard(View):
    def __init__(self, questions: Mapping[str, Question]) -> None:
        self.questions, self.table = questions, ipywidgets.HTML()
        page = "<p>In JupyterLab, this cell shows how your first answers did.</p>"
        super().__init__("Your scorecard", page, frame(self.table, button("Refresh", self.refresh)))
        self.refresh()

    def refresh(self) -> None:
        notebooks: dict[str, list[bool | None]] = {}
        for name in self.questions:
            notebooks.setdefault(name[:2], []).append(next(answers_to(name), {}).get("right"))
        self.table.value = views.scorecard(notebooks)
