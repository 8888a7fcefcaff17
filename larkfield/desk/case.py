"""A case is a proposal on the desk. An approval is for one exact case, and it runs out."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Action
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Fault

State = Literal["waiting", "approved", "done", "rejected", "with_a_person", "nothing_to_change"]


@dataclass(frozen=True)
class Case:
    ticket: Ticket
    actions: tuple[Action, ...]
    why: str
    faults: tuple[Fault, ...] = ()  # simulated, from the task
    state: State = "waiting"
    note: str = ""  # why it is in that state
    receipts: frozenset[str] = frozenset()  # the operations that are known to be made

    @property
    def id(self) -> str:
        """Change the customer or one cent, and it is another case."""
        ticket, actions = self.ticket, sorted(map(exactly, self.actions))
        # With no actions the verdict counts, so that no reply can hide a hand-over.
        proposed = actions or [self.state, self.why]
        return digest(ticket.task_id, ticket.customer_id, ticket.has_photo, proposed)

    @property
    def operations(self) -> dict[str, Action]:
        """Each action under its operation id.

        The id comes from the ticket, not the case. So if two designs propose one action for one
        ticket, it is one operation, and it happens once.
        """
        seen, operations = Counter[Action](), {}
        for action in self.actions:
            seen[action] += 1
            ticket = self.ticket.task_id, self.ticket.customer_id
            operations[f"OP-{digest(ticket, exactly(action), seen[action])}"] = action
        return operations

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "approved")

    def __str__(self) -> str:
        lines = [f"{self.ticket.task_id}: {self.state}. {self.note}".strip()]
        for operation, action in self.operations.items():
            lines.append(f"  {'done    ' if operation in self.receipts else 'not done'}  {action}")
        return "\n".join(lines)


def digest(*parts: object) -> str:
    """A name that the same parts always give, and other parts never do."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def exactly(action: Action) -> str:
    """Every field, in a form that no library's version changes: ids are made from it."""
    return json.dumps({name: str(value) for name, value in action}, sort_keys=True)


class NotAllowed(Exception):
    """The desk will not do this. The message says why."""


@dataclass(frozen=True)
class Approval:
    case_id: str  # made from the customer and the exact actions
    role: str
    expires: float


def authorise(case: Case, approval: Approval | None, help_desk: HelpDesk, now: float) -> None:
    """Raise unless this approval covers this case, now. It runs again before every write."""
    if not case.is_open:
        raise NotAllowed(f"This case is closed: {case.state}. {case.note}".strip())
    if approval is None:
        raise NotAllowed("Nobody has approved this case.")
    if approval.case_id != case.id:
        raise NotAllowed("The actions or the customer have changed since the approval.")
    limit, dollars = limit_of(approval.role, help_desk), paid_out(case, help_desk)
    if dollars > limit:
        raise NotAllowed(
            f"The role {approval.role} may approve up to {limit:.2f}. "
            f"This comes to {dollars}, which needs {lowest_role(case, help_desk)}."
        )
    if not now < approval.expires:
        raise NotAllowed("The approval has expired. Approve the case again.")


def limit_of(role: str, help_desk: HelpDesk) -> Decimal:
    limits = help_desk.approval_limits
    if role not in limits:
        raise NotAllowed(f"There is no role {role}. Choose from {', '.join(limits)}.")
    return Decimal(str(limits[role]))


def paid_out(case: Case, help_desk: HelpDesk) -> Decimal:
    dollars_in = help_desk.pays_out or help_desk.worth or (lambda action: Decimal(0))
    # A negative amount must not buy room for a larger one beside it.
    amounts = [Decimal(str(dollars_in(action))).copy_abs() for action in case.actions]
    return sum(amounts, Decimal("0.00"))


def lowest_role(case: Case, help_desk: HelpDesk) -> str:
    limits = {role: limit_of(role, help_desk) for role in help_desk.approval_limits}
    able = [role for role in limits if paid_out(case, help_desk) <= limits[role]]
    return min(able, key=limits.__getitem__, default="more than any role may approve")
