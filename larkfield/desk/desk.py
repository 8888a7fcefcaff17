"""The desk carries a proposal out: only with an approval, and only once, whatever crashes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from larkfield.desk.approval import HOUR, Approval, authorise, check_role
from larkfield.desk.case import Case, State
from larkfield.desk.ledger import Ledger, create
from larkfield.desk.practice_shop import PracticeShop, Refused
from larkfield.desk.storage import transaction
from larkfield.files import BadInput
from larkfield.folders import home
from larkfield.models.chat import Json
from larkfield.runtime.trace import Run
from larkfield.shop.actions import ACTIONS
from larkfield.shop.database import load_shop

DESK_FILE, SHOP_FILE = "desk.sqlite", "shop.sqlite"
TRIES = 3  # for each write, in one call of `execute`


class Desk:
    def __init__(
        self,
        folder: Path | str | None = None,
        shop: Path | str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.folder, self.clock = Path(folder or home()).resolve(), clock
        self.shop = PracticeShop(self.folder / SHOP_FILE, Path(shop).resolve() if shop else None)
        self.shop.check_source()

    @contextmanager
    def ledger(self) -> Iterator[Ledger]:
        with transaction(self.folder / DESK_FILE, create) as db:
            yield Ledger(db, self.clock())

    def submit(self, run: Run) -> str:
        """Put a run's proposal on the desk. The same proposal gives the same id."""
        case = case_for(run)
        with self.ledger() as ledger:
            ledger.add(case)
            ledger.log(case.id, "submitted", design=run.design, model=run.model)
        return case.id

    def approve(self, case_id: str, role: str, valid_for: float = HOUR) -> None:
        with self.ledger() as ledger:
            if (case := ledger.case(case_id)).state != "done":  # a second click does no harm
                approval = Approval(case_id, role, ledger.now + valid_for)
                authorise(case, approval, ledger.now)
                ledger.log(case_id, "approved", role=role, expires=approval.expires)

    def reject(self, case_id: str, role: str, why: str = "") -> Case:
        """Close a case for good. What was written before stays written."""
        check_role(role)
        with self.ledger() as ledger:
            if self.catch_up(case_id, ledger).state in ("waiting", "approved"):
                ledger.log(case_id, "rejected", role=role, note=why)
            return ledger.case(case_id)

    def execute(self, case_id: str) -> Case:
        """Carry out what is not done yet. After a crash or a timeout, just call it again."""
        for operation in self.case(case_id).operations or [""]:
            for _ in range(TRIES):
                if self.try_once(case_id, operation):
                    break
            else:
                if operation not in self.case(case_id).receipts:
                    raise TimeoutError("The shop does not answer. Execute the case again later.")
            if (case := self.case(case_id)).state != "approved":
                break
        return case

    def try_once(self, case_id: str, operation: str) -> bool:
        """Intent, write, receipt. False means that the shop timed out."""
        with self.ledger() as ledger:
            case = self.catch_up(case_id, ledger)
            if case.state == "done" or (case.state == "approved" and operation in case.receipts):
                return True
            authorise(case, ledger.approval(case_id), ledger.now)
            ledger.log(case_id, "intent", operation=operation)
        # The intent is now on disk, so whoever comes after a crash knows what to ask the shop.
        with self.ledger() as ledger:
            if (case := self.catch_up(case_id, ledger)).state in ("done", "with_a_person"):
                return True  # another process got there first
            authorise(case, ledger.approval(case_id), ledger.now)
            tool = case.operations[operation].tool
            try:
                self.shop.write(case, operation, ledger.attempts(case_id, tool))
            except Refused as refusal:
                ledger.log(case_id, "with_a_person", note=str(refusal))
            except TimeoutError:
                ledger.log(case_id, "timeout", operation=operation, tool=tool)
                return False
            self.catch_up(case_id, ledger)
        return True

    def catch_up(self, case_id: str, ledger: Ledger) -> Case:
        """Ask the shop after each operation id. Only its records can say that a case is done."""
        case = ledger.case(case_id)
        if case.state == "approved":
            made = self.shop.made(case)
            for operation in case.operations:
                if operation in made - case.receipts:
                    ledger.log(case_id, "receipt", operation=operation)
            if made == case.operations.keys():
                ledger.log(case_id, "done", note="The shop's records show every change.")
        return ledger.case(case_id)

    def case(self, case_id: str) -> Case:
        with self.ledger() as ledger:
            return self.catch_up(case_id, ledger)

    def cases(self) -> list[Case]:
        with self.ledger() as ledger:
            return [self.catch_up(case_id, ledger) for case_id in ledger.ids()]

    def audit(self, case_id: str) -> list[Json]:
        with self.ledger() as ledger:
            ledger.case(case_id)  # an unknown id raises
            return ledger.trail(case_id)

    def changes(self) -> list[Json]:
        """One entry for each write that the shop has made."""
        return self.shop.changes()


def case_for(run: Run) -> Case:
    proposal = run.proposal
    if proposal is None:
        return Case(run.ticket, (), run.message, state="with_a_person")
    actions = tuple(action for action in proposal.actions if isinstance(action, ACTIONS))
    if actions != proposal.actions:
        raise BadInput("This desk carries out only reships, return labels and refunds.")
    states: dict[str, State] = {"resolve": "waiting", "hand_to_person": "with_a_person"}
    state = states.get(proposal.outcome, "nothing_to_change")
    return Case(run.ticket, actions, proposal.why, run.faults, state)


def reset(folder: Path, shop: Path | None = None) -> Desk:
    """Forget every case, and copy the shop afresh."""
    if shop:
        load_shop(shop)  # a bad folder must not cost the old copy
    for name in DESK_FILE, SHOP_FILE:  # approvals go first, so none can outlive its shop
        for ending in "", "-journal":
            (folder / f"{name}{ending}").unlink(missing_ok=True)
    return Desk(folder, shop)
