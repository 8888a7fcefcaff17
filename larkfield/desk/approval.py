"""Who may approve what. An approval is for one exact case, and it runs out."""

from dataclasses import dataclass
from decimal import Decimal

from larkfield.desk.case import Case

LIMITS = {"agent": Decimal(100), "team_lead": Decimal(500), "support_lead": Decimal("Infinity")}
HOUR = 3600


class NotAllowed(Exception):
    """The desk will not do this. The message says why."""


@dataclass(frozen=True)
class Approval:
    case_id: str  # made from the customer and the exact actions
    role: str
    expires: float


def authorise(case: Case, approval: Approval | None, now: float) -> None:
    """Raise unless this approval covers this case, now. It runs again before every write."""
    if case.state not in ("waiting", "approved"):
        raise NotAllowed(f"This case is closed: {case.state}. {case.note}".strip())
    if approval is None:
        raise NotAllowed("Nobody has approved this case.")
    if approval.case_id != case.id:
        raise NotAllowed("The actions or the customer have changed since the approval.")
    check_role(approval.role)
    if case.refunds > LIMITS[approval.role]:
        raise NotAllowed(
            f"The role {approval.role} may approve refunds up to {LIMITS[approval.role]:.2f}. "
            f"These come to {case.refunds}, which needs {lowest_role(case)}."
        )
    if not now < approval.expires:
        raise NotAllowed("The approval has expired. Approve the case again.")


def check_role(role: str) -> None:
    if role not in LIMITS:
        raise NotAllowed(f"There is no role {role}. Choose from {', '.join(LIMITS)}.")


def lowest_role(case: Case) -> str:
    return next(role for role, limit in LIMITS.items() if case.refunds <= limit)
