"""The desk carries a proposal out: only with an approval, and only once, whatever crashes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

lazy from filelock import FileLock

from larkfield.desk.case import Approval, Case, State, authorise, limit_of
from larkfield.desk.ledger import Ledger
from larkfield.files import BadInput
from larkfield.models.chat import Json, Scripted
from larkfield.runtime.episode import Episode
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.tool import fault_at
from larkfield.runtime.trace import Read, Run

DESK_FILE = "desk.sqlite"
HOUR = 3600
TRIES = 3  # for each write, in one call of `execute`


class Refused(Exception):
    """For `make_change` to raise when the answer is no, and asking again will not help."""


class Desk:
    """Cases, their approvals and their audit trail, kept in a folder."""

    def __init__(self, folder: Path, help_desk: HelpDesk, clock: Callable[[], float]) -> None:
        if help_desk.make_change is None:
            raise BadInput("Give the HelpDesk `make_change`: (operation, action, ticket).")
        limited = any(limit_of(role, help_desk).is_finite() for role in help_desk.approval_limits)
        if limited and not (help_desk.pays_out or help_desk.worth):
            raise BadInput("Approval limits need `worth`, which gives the dollars in an action.")
        self.folder, self.help_desk, self.clock = folder, help_desk, clock
        self.make_change = help_desk.make_change
        self.ledger = Ledger(folder / DESK_FILE, help_desk, clock)

    @contextmanager
    def turn(self, case_id: str) -> Iterator[Case]:
        """One process at a time, so that nothing comes between a check and its write."""
        self.ledger.case(case_id)  # an unknown id or a bad folder is named first
        with FileLock(self.folder / ".desk.lock"):
            yield self.caught_up(case_id)

    def submit(self, run: Run) -> str:
        """Put a run's proposal on the desk. The same proposal gives the same id."""
        case = case_for(run)
        self.ledger.add(case)
        self.ledger.log(case.id, "submitted", design=run.design, model=run.model)
        return case.id

    def approve(self, case_id: str, role: str, valid_for: float = HOUR) -> None:
        """Approve this exact case, for so many seconds. Raises NotAllowed if the role may not."""
        with self.turn(case_id) as case:
            if case.state != "done":  # a second click does no harm
                approval = Approval(case_id, role, self.clock() + valid_for)
                authorise(case, approval, self.help_desk, self.clock())
                self.ledger.log(case_id, "approved", role=role, expires=approval.expires)

    def reject(self, case_id: str, role: str, why: str = "") -> Case:
        """Close a case for good. What was written before stays written."""
        limit_of(role, self.help_desk)  # an unknown role raises
        with self.turn(case_id) as case:
            if case.is_open:
                self.ledger.log(case_id, "rejected", role=role, note=why)
            return self.ledger.case(case_id)

    def execute(self, case_id: str) -> Case:
        """Carry out what is not done yet. After a crash or a timeout, just call it again."""
        with self.turn(case_id) as case:
            if case.state == "done":
                return case
            authorise(case, self.ledger.approval(case_id), self.help_desk, self.clock())
            try:
                if why_not := self.evidence(case)[1]:
                    raise Refused(why_not)
                for operation in case.operations:
                    if operation not in case.receipts:
                        self.carry_out(case, operation)
            except Refused as refusal:
                self.ledger.log(case_id, "with_a_person", note=str(refusal))
            return self.caught_up(case_id)

    def carry_out(self, case: Case, operation: str) -> None:
        """Intent, write, receipt. The intent is on disk first, so a crash leaves word of it."""
        action, log = case.operations[operation], partial(self.ledger.log, case.id)
        for _ in range(TRIES):
            authorise(case, self.ledger.approval(case.id), self.help_desk, self.clock())
            log("intent", operation=operation)
            try:
                self.write(case, operation)
            except TimeoutError:
                log("timeout", operation=operation, tool=action.tool)
                if operation in self.caught_up(case.id).receipts:
                    return
            else:
                if self.help_desk.was_made and not self.help_desk.was_made(operation):
                    raise Refused(f"The records do not show {action} after it was sent.")
                log("receipt", operation=operation)
                return
        raise TimeoutError(f"{action.tool} gets no answer. Execute the case again later.")

    def write(self, case: Case, operation: str) -> None:
        """Make one change, through any fault that the task simulates."""
        action, trail = case.operations[operation], self.ledger.trail(case.id)
        timeouts = sum(e["event"] == "timeout" and e["tool"] == action.tool for e in trail)
        fault = fault_at(case.faults, action.tool, timeouts)
        if fault == "denied":
            raise Refused(f"The service denied {action.tool}.")
        if fault in (None, "timeout_after_write"):
            self.make_change(operation, action, case.ticket)
        if fault:
            raise TimeoutError

    def evidence(self, case: Case) -> tuple[list[Read], str]:
        """The records as they are now, and why what is left of a case may not be done, or ""."""
        left = [a for operation, a in case.operations.items() if operation not in case.receipts]
        episode, check = Episode(case.ticket, self.help_desk, Scripted([])), self.help_desk.check
        why_not = check(episode, tuple(left)) if check and left else ""
        if why_not and not self.help_desk.was_made and self.ledger.sent(case.id) - case.receipts:
            why_not += " An earlier try at this case may have gone through. Look before you act."
        return episode.reads, why_not or self.other_remedy(case)

    def other_remedy(self, case: Case) -> str:
        """Two designs may propose two things for one ticket. Only one of them is carried out."""
        for other in map(self.ledger.case, self.ledger.ids_for(case.ticket)):
            for operation in sorted(self.ledger.sent(other.id) - case.operations.keys()):
                if not self.help_desk.was_made or self.help_desk.was_made(operation):
                    return f"Another case of this ticket has sent {other.operations[operation]}."
        return ""

    def caught_up(self, case_id: str) -> Case:
        """The case, after asking which of its operations a crash or another case has made."""
        case = self.ledger.case(case_id)
        if case.state != "approved":
            return case
        was_made = self.help_desk.was_made or self.ledger.has_receipt
        made = [op for op in case.operations if op not in case.receipts and was_made(op)]
        for operation in made:
            self.ledger.log(case_id, "receipt", operation=operation)
        if case.receipts.union(made) == case.operations.keys():
            self.ledger.log(case_id, "done", note="Every change is made.")
        return self.ledger.case(case_id)

    def case(self, case_id: str) -> Case:
        """Its state, and what is done and not done."""
        with self.turn(case_id) as case:
            return case

    def cases(self) -> list[Case]:
        return [self.case(case_id) for case_id in self.ledger.ids()]

    def audit(self, case_id: str) -> list[Json]:
        """Every event, with its time."""
        self.ledger.case(case_id)  # an unknown id raises
        return self.ledger.trail(case_id)

    def changes(self) -> list[Json]:
        """One entry for each change that is known to be made."""
        was_made, changes = self.help_desk.was_made, {}
        for case in map(self.ledger.case, self.ledger.ids()):
            for operation, action in case.operations.items():
                if operation in case.receipts or (was_made and was_made(operation)):
                    about = {"operation": operation, "task_id": case.ticket.task_id}
                    changes[operation] = about | action.model_dump(mode="json")
        return list(changes.values())


def case_for(run: Run) -> Case:
    proposal = run.proposal
    if proposal is None:
        return Case(run.ticket, (), run.message, state="with_a_person")
    states: dict[str, State] = {"resolve": "waiting", "hand_to_person": "with_a_person"}
    state = states.get(proposal.outcome, "nothing_to_change")
    return Case(run.ticket, proposal.actions, proposal.why, run.faults, state)
