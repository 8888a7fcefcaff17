"""A case is a proposal on the desk: who it is for, its exact actions, and how far they have got."""

import json
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from larkfield.desk.storage import digest
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Fault
from larkfield.shop.actions import Change, Refund

State = Literal["waiting", "approved", "done", "rejected", "with_a_person", "nothing_to_change"]


@dataclass(frozen=True)
class Case:
    ticket: Ticket
    actions: tuple[Change, ...]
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
    def operations(self) -> dict[str, Change]:
        """Each action under its operation id.

        The id comes from the ticket, not the case. So if two designs propose one action for one
        ticket, it is one operation, and it happens once.
        """
        seen, operations = Counter[Change](), {}
        for action in self.actions:
            seen[action] += 1
            ticket = self.ticket.task_id, self.ticket.customer_id
            operations[f"OP-{digest(ticket, exactly(action), seen[action])}"] = action
        return operations

    @property
    def refunds(self) -> Decimal:
        return sum((a.amount for a in self.actions if isinstance(a, Refund)), Decimal("0.00"))

    def __str__(self) -> str:
        lines = [f"{self.ticket.task_id}: {self.state}. {self.note}".strip()]
        for operation, action in self.operations.items():
            lines.append(f"  {'done    ' if operation in self.receipts else 'not done'}  {action}")
        return "\n".join(lines)


def exactly(action: Change) -> str:
    """Every field, in a form that no library's version changes: ids are made from it."""
    return json.dumps({name: str(value) for name, value in action}, sort_keys=True)
