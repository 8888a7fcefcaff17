"""What an approver sees: the exact actions, the amount, and the shop's own records."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from larkfield.desk.approval import LIMITS, NotAllowed, lowest_role
from larkfield.desk.desk import Desk
from larkfield.files import BadInput
from larkfield.measure.markup import PLAIN, RIGHT, WRONG, fold, panel, pre, text
from larkfield.runtime.tool import Failure
from larkfield.shop.rules import count, status
from larkfield.workbook.run_view import ticket_html
from larkfield.workbook.widgets import View, button, frame, menu, row


class Approver(View):
    def __init__(self, desk: Desk, case_id: str) -> None:
        self.desk, self.case_id = desk, case_id
        self.role = menu("Your role", list(LIMITS), "agent", "220px")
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
        records, objection = self.desk.shop.evidence(case)
        actions = "\n".join(map(str, case.actions)) or "none"
        evidence = "\n\n".join(evidence_text(name, *read) for name, read in records.items())
        check = f"<b>✗ {text(objection)}</b>" if objection else "✓ The records allow these actions."
        self.about.value = (
            f"{ticket_html(case.ticket)}<b>The exact actions</b>{pre(actions)}"
            f"<b>Refunds in all: {case.refunds}.</b> This needs the role {lowest_role(case)}.<br>"
            f"<b>The evidence</b>, from the shop's records{pre(evidence)}{check}"
            + fold("The design's own reason, which is no evidence", pre(case.why))
        )
        closed = case.state not in ("waiting", "approved")
        self.approve.disabled = self.reject.disabled = closed
        colour = {"done": RIGHT, "with_a_person": WRONG}.get(case.state, PLAIN)
        self.result.value = panel(pre(case), colour) if closed else ""


def evidence_text(order_id: str, order: Any, payments: Any) -> str:
    if isinstance(order, Failure):
        return f"{order_id}: {order.message}"
    lines = [f"{order_id}: total {order.total}, of which shipping {order.shipping_fee}"]
    lines += [f"  {i.quantity} {i.sku} at {i.unit_price}, {i.stock} in stock" for i in order.items]
    for box in order.boxes:
        since = f", {count(box.days_since_delivery, 'day')} ago" if box.delivered_on else ""
        lines.append(f"  box {box.box} {status([box])}{since}")
    lines += [f"  {p.payment_id}: {p.amount}, {p.status}" for p in payments]
    given = [f"refund of {refund.amount} ({refund.reason_code})" for refund in order.refunds]
    given += [f"label for {label.sku}" for label in order.return_labels]
    given += [f"reship of {sent.quantity} {sent.sku}" for sent in order.reshipments]
    return "\n".join([*lines, f"  given so far: {', '.join(given) or 'nothing'}"])
