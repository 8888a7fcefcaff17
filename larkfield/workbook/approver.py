"""What an approver sees: the exact actions, the amount, and the shop's own records."""

from collections.abc import Callable

import ipywidgets

from larkfield.desk.case import NotAllowed, lowest_role, paid_out
from larkfield.desk.desk import Desk
from larkfield.files import BadInput
from larkfield.measure.markup import PLAIN, RIGHT, WRONG, fold, panel, pre, text
from larkfield.runtime.tool import Failure
from larkfield.workbook.run_view import ticket_html
from larkfield.workbook.widgets import View, button, frame, menu, row


class Approver(View):
    """Approve or reject one case of a desk."""

    def __init__(self, desk: Desk, case_id: str) -> None:
        self.desk, self.case_id = desk, case_id
        roles = list(desk.help_desk.approval_limits)
        self.role = menu("Your role", roles, roles[0], "220px")
        self.approve, self.reject = button("Approve"), button("Reject")
        self.approve.button_style = "primary"
        self.about, self.result = ipywidgets.HTML(), ipywidgets.HTML()
        self.approve.on_click(lambda _: self.act(self.approve_and_execute))
        self.reject.on_click(lambda _: self.act(lambda: desk.reject(case_id, self.role.value)))
        self.refresh()
        widget = frame(self.about, row(self.role, self.approve, self.reject), self.result)
        page = self.about.value + "<p>In JupyterLab, you can approve or reject this case.</p>"
        super().__init__(f"The approver's view: {desk.case(case_id).ticket.task_id}", page, widget)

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
            self.result.value = panel(f"<b>✗ Not done.</b> {text(error)}", WRONG)

    def refresh(self) -> None:
        case = self.desk.case(self.case_id)
        help_desk, (reads, objection) = self.desk.help_desk, self.desk.evidence(case)
        actions = "\n".join(map(str, case.actions)) or "none"
        records = (
            r.result.message if isinstance(r.result, Failure) else help_desk.describe(r.result)
            for r in reads
        )
        check = (
            "✓ The records allow these actions." if help_desk.check else "No code has checked them."
        )
        if objection or not case.is_open:
            check = f"<b>✗ {text(objection)}</b>" if objection else ""
        evidence = (
            f"<b>The evidence</b>, from the records{pre('\n'.join(records))}" if reads else ""
        )
        self.about.value = (
            f"{ticket_html(case.ticket)}<b>The exact actions</b>{pre(actions)}"
            f"<b>It pays out {paid_out(case, help_desk)}.</b> "
            f"This needs the role {text(lowest_role(case, help_desk))}.<br>{evidence}{check}"
            + fold("The design's own reason, which is no evidence", pre(case.why))
        )
        closed = not case.is_open
        self.approve.disabled = self.reject.disabled = closed
        colour = {"done": RIGHT, "with_a_person": WRONG}.get(case.state, PLAIN)
        self.result.value = panel(pre(case), colour) if closed else ""
