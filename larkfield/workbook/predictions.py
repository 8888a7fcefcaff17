"""Predict, then reveal. The learner's first answers are kept in their folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import ipywidgets

from larkfield.files import append, first_by, home
from larkfield.measure.markup import RIGHT, WRONG, fold, panel, pre, prose, text
from larkfield.models.chat import Json
from larkfield.workbook.widgets import View, frame

# A long option has to wrap, and ipywidgets gives each a fixed height.
WRAP = """<style>.larkfield .widget-radio-box label {height: auto; line-height: 1.5; margin: 3px 0}
.larkfield .widget-radio-box {overflow: visible; margin: 0}
.larkfield .widget-radio-box input {margin: 1px 8px 0 0}</style>"""


@dataclass(frozen=True)
class Question:
    name: str
    asks: str
    options: Mapping[str, str]  # each option, with the feedback for whoever chooses it
    settle: Callable[..., tuple[str, str]]  # runs it: gives the right option and the evidence


class Prediction(View):
    def __init__(self, question: Question, *given: object) -> None:
        self.question = question
        self.answer, self.evidence = question.settle(*given)
        if self.answer not in question.options:
            raise ValueError(
                f"{question.name}: the runs now say {self.answer!r}, which is no option."
            )
        heading = f'<div style="line-height:1.5"><b>Predict.</b> {prose(question.asks)}</div>'
        self.choice = ipywidgets.RadioButtons(
            options=list(question.options), value=None, layout={"width": "auto"}
        )
        self.button = ipywidgets.Button(description="Commit", button_style="primary", disabled=True)
        self.reveal = ipywidgets.HTML()
        self.choice.observe(lambda _: setattr(self.button, "disabled", False), "value")
        self.button.on_click(lambda _: self.commit())
        widget = frame(ipywidgets.HTML(WRAP + heading), self.choice, self.button, self.reveal)
        super().__init__(f"Predict: {question.name}", self.on_paper(heading), widget)
        self.show_first_answer()

    def commit(self) -> None:
        entry = {"question": self.question.name, "choice": self.choice.value}
        try:
            append(home() / "answers.jsonl", entry | {"right": self.choice.value == self.answer})
        except OSError as error:  # in a callback, nobody would see it raised
            self.reveal.value = panel(f"Your answer could not be saved: {text(error)}", WRONG)
        self.show_first_answer()

    def show_first_answer(self) -> None:
        options = self.question.options
        choice = first_answers().get(self.question.name, {}).get("choice", "")
        if choice not in options:
            return
        self.choice.value = choice
        self.choice.disabled, self.button.disabled, self.button.description = (
            True,
            True,
            "Committed",
        )
        said = f"<b>✓ Right.</b> {prose(options[choice])}"
        if choice != self.answer:
            said = f"<b>✗ Not this time.</b> You chose: <i>{text(choice)}.</i> "
            said += f"{prose(options[choice])}<br><br>{self.the_answer()}"
        self.reveal.value = panel(
            said + pre(self.evidence), RIGHT if choice == self.answer else WRONG
        )

    def the_answer(self) -> str:
        why = prose(self.question.options[self.answer])
        return f"<b>The answer: {text(self.answer.rstrip('.'))}.</b> {why}"

    def on_paper(self, heading: str) -> str:
        options = self.question.options.items()
        listed = "".join(f"<li>{text(option)}</li>" for option, _ in options)
        others = "".join(
            f"<li><i>{text(option.rstrip('.'))}?</i> {prose(why)}</li>"
            for option, why in options
            if option != self.answer
        )
        answer = f"<p>{self.the_answer()}</p>{pre(self.evidence)}<ul>{others}</ul>"
        return f"{heading}<ul>{listed}</ul>{fold('Choose one, then open the answer', answer)}"


def first_answers() -> dict[str, Json]:
    path = home() / "answers.jsonl"
    return first_by("question", path) if path.exists() else {}


class Scorecard(View):
    def __init__(self, questions: Mapping[str, Question]) -> None:
        self.questions, self.table = questions, ipywidgets.HTML()
        button = ipywidgets.Button(description="Refresh")
        button.on_click(lambda _: self.refresh())
        page = "<p>In JupyterLab, this cell shows how your first answers did.</p>"
        super().__init__("Your scorecard", page, frame(self.table, button))
        self.refresh()

    def refresh(self) -> None:
        answers = first_answers()
        marks = {name: answers.get(name, {}).get("right") for name in self.questions}
        notebooks: dict[str, str] = {}
        for name, right in marks.items():
            sign = {True: "✓", False: "✗", None: "○"}[right]
            notebooks[name[:2]] = f"{notebooks.get(name[:2], '')} {sign}"
        given = [right for right in marks.values() if right is not None]
        rows = "<br>".join(f"Notebook {number}: {signs}" for number, signs in notebooks.items())
        self.table.value = (
            f"<b>Your first answers: {sum(given)} right of {len(given)}.</b> "
            f"{len(marks) - len(given)} are still open (○).{panel(rows)}"
        )
