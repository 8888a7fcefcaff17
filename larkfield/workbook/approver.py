"""What an approver sees: the exact actions, the amount, and the help desk's own records."""

from collections.abc import Callable

import ipywidgets

from larkfield.desk.case import NotAllowed, lowest_role, paid_out
from larkfield.desk.desk import Desk
from larkfield.files import BadInput
from larkfield.runtime.tool import Failure
from larkfield.workbook.widgets import View, button, frame, menu, row, views

CLOSED = {
    "done": "Approved and carried out.",
    "rejected": "Rejected.",
    "with_a_person": "A member of staff has to take this over.",
    "nothing_to_change": "There is nothing to change.",
}


class Approver(View):
    """Approve or reject one case of a desk."""

    def __init__(self, desk: Desk, case_id: str) -> None:
        self.desk, self.case_id = desk, case_id
        roles = [(self.plainly(role), role) for role in desk.help_desk.approval_limits]
        self.role = menu("Your role", roles, roles[0][1], "220px")
        self.approve = button("Approve", lambda: self.act(self.approve_and_execute), primary=True)
        self.reject = button(
            "Reject", lambda: self.act(lambda: desk.reject(case_id, self.role.value))
        )
        self.about, self.result = ipywidgets.HTML(), ipywidgets.HTML()
        self.refresh()
        widget = frame(self.about, row(self.role, self.approve, self.reject), self.result)
        page = f"{self.about.value}<p>In JupyterLab, you can approve or reject this case.</p>"
        super().__init__("The approver's view", page, widget)

    def plainly(self, words: str) -> str:
        for name in *self.desk.help_desk.approval_limits, *CLOSED:
            words = words.replace(name, name.replace("_", " "))
        return words

    def approve_and_execute(self) -> None:
        self.desk.approve(self.case_id, self.role.value)
        self.desk.execute(self.case_id)

    def act(self, step: Callable[[], object]) -> None:
        try:
            try:
                step()
            finally:
                self.refresh()
        except (NotAllowed, BadInput, OSError) as error:  # in a callback, nobody would see it
            self.result.value = views.outcome(False, "Not done.", self.plainly(str(error)))

    def refresh(self) -> None:
        case, help_desk = self.desk.case(self.case_id), self.desk.help_desk
        reads, objection = self.desk.evidence(case)
        records = [
            r.result.message if isinstance(r.result, Failure) else help_desk.describe(r.result)
            for r in reads
        ]
        role = self.plainly(lowest_role(case, help_desk))
        about = views.case(case, paid_out(case, help_desk), role, records)
        if case.is_open and objection:
            about += views.outcome(False, "The check in code objects.", objection)
        elif case.is_open and help_desk.check:
            about += views.outcome(True, "The records allow these actions.")
        elif case.is_open:
            about += views.outcome(None, "No code has checked these actions.")
        self.about.value = about
        self.result.value = "" if case.is_open else views.closed(case, CLOSED[case.state])
        self.approve.disabled = self.reject.disabled = not case.is_open
