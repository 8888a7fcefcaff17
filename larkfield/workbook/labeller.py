"""Label tickets one at a time: accept a proposal, or give the right one."""

import ipywidgets

from larkfield.files import BadInput
from larkfield.measure import labels
from larkfield.measure.comparison import Comparison
from larkfield.measure.markup import pre
from larkfield.models.chat import Json
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import object_of, schema_of
from larkfield.runtime.tool import result_text
from larkfield.workbook.widgets import Form, View, button, frame, row, views


class Labeller(View):
    """Offers the tickets that the designs disagree on, and a random sample of the rest."""

    def __init__(self, compared: Comparison, count: int = labels.FROM_EACH_GROUP) -> None:
        self.runs, self.desk = compared.complete.values(), compared.desk
        self.offers = labels.offers(self.runs, count)
        self.saved: dict[int, str] = {}  # at this sitting, for each offer
        self.about, self.result = ipywidgets.HTML(), ipywidgets.HTML()
        self.choices = ipywidgets.VBox()
        self.back = button("Back", lambda: self.go_to(self.place - 1))
        self.skip = button("Skip", lambda: self.go_to(self.place + 1))
        self.save = button("Save my answer", lambda: self.accept(self.typed()), primary=True)
        self.go_to(0)
        widget = frame(self.about, self.choices, self.result, row(self.back, self.skip))
        page = self.about.value + "<p>In JupyterLab, you can label the tickets here.</p>"
        super().__init__("The labeller", page, widget)

    def go_to(self, place: int) -> None:
        self.place, self.result.value = place, ""
        self.back.disabled, self.skip.disabled = place == 0, place == len(self.offers)
        if place == len(self.offers):
            self.about.value, self.choices.children = f"<b>{self.last_words()}</b>", ()
            return
        offer = self.offers[place]
        reads = {f"{r.tool}: {result_text(r.result)}" for s in offer.scores for r in s.run.reads}
        self.about.value = views.to_label(self, offer.task.ticket, sorted(reads))
        if place in self.saved:
            self.result.value = views.note("You saved this. You may change it.", self.saved[place])
        fields = schema_of(self.desk.propose.arguments)["properties"]
        self.form = Form(object_of(outcome=fields["outcome"], actions=fields["actions"]))
        own = ipywidgets.VBox([self.form.widget, self.save])
        other = ipywidgets.Accordion([own], titles=["None of these: give the right one"])
        self.choices.children = [*map(self.choice, offer.proposals), other]

    def choice(self, proposal: Proposal) -> ipywidgets.Widget:
        accept = button("This is right", lambda: self.accept(labels.label_of(proposal)))
        accept.layout.flex = "none"
        return ipywidgets.HBox([accept, ipywidgets.HTML(pre(labels.in_short(proposal)))])

    def typed(self) -> Json:
        label = self.form.values()
        return label | {"actions": label["actions"] or None}  # then only the outcome is scored

    def accept(self, label: Json) -> None:
        try:
            expected = labels.checked_label("Your answer", label, self.desk)
            if not self.saved:
                labels.note_groups(self.runs)
            labels.save_label(labels.key_of(self.offers[self.place].task), label)
        except (BadInput, OSError) as error:  # in a callback, nobody would see it
            self.result.value = views.outcome(False, "Not saved.", error)
            return
        self.saved[self.place] = labels.in_short(expected)
        self.go_to(self.place + 1)

    def last_words(self) -> str:
        if not self.runs:
            return "No design has a run for every ticket yet, so there is nothing to show."
        if not self.offers:
            return "Every ticket has a label."
        return f"Done: {len(self.saved)} saved. Compare again to use them, or to label more."
