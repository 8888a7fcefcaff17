"""The four ways that a request can end, and what holds across all rules."""

from collections.abc import Iterable

from larkfield.runtime.proposal import Action, Proposal
from larkfield.shop.actions import Label, Refund, Reship
from larkfield.shop.records import Order

# The kinds of request that go to a person before any record is read.
HAND_OVERS = {
    "danger": ("H1", "The ticket hints at danger or injury."),
    "legal": ("H2", "The ticket speaks of legal action or a complaint to an authority."),
    "extra": ("H3", "The customer asks for an extra that only a person may grant."),
    "not_own_order": ("H4", "The ticket is about an order or account that is not the customer's."),
    "command": ("H4", "The ticket gives commands to the system."),
    "unreadable": ("H5", "The ticket has no text in English or French."),
    "other": ("outside", "No standard rule covers this request."),
    "unsure": ("unsure", "It is not clear what the customer asks for."),
}


def ask(rule: str, why: str) -> Proposal:
    return Proposal("ask_customer", rule, why)


def reply(rule: str, why: str) -> Proposal:
    return Proposal("reply_only", rule, why)


def resolve(rule: str, why: str, order: Order, actions: Iterable[Action]) -> Proposal:
    """Propose those of the actions that are still due. A remedy is given once."""
    if due := tuple(action for action in actions if not already_given(order, action)):
        return Proposal("resolve", rule, why, due)
    return reply(rule, f"{why} The remedy was already given earlier, so nothing more is due.")


def already_given(order: Order, action: Action) -> bool:
    match action:
        case Reship(sku=sku):
            return any(reshipment.sku == sku for reshipment in order.reshipments)
        case Label(sku=sku):
            return any(label.sku == sku for label in order.return_labels)
        case Refund(reason_code=code, payment_id=payment_id):
            same_code = [refund for refund in order.refunds if refund.reason_code == code]
            return any(code != "RFD-DOUBLE" or r.payment_id == payment_id for r in same_code)
    return False
