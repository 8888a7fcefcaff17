"""A workflow's last step: a model puts what code has decided into words."""

from larkfield.designs.prompt import prompt
from larkfield.models.chat import system, user
from larkfield.runtime.episode import Episode
from larkfield.runtime.language import Language
from larkfield.runtime.proposal import Action, Proposal
from larkfield.shop.actions import Label, Refund, Reship


def draft_reply(proposal: Proposal, language: Language, episode: Episode) -> str | None:
    tongue = "French" if language == "fr" else "English"
    task = f"Ticket:\n{episode.ticket.text}\n\nDecision: {told(proposal)}\n\n"
    task += f"Write the reply in {tongue}."
    return episode.write([system(prompt("reply")), user(task)])


def told(proposal: Proposal) -> str:
    """What the customer is to be told. Why a person takes a ticket is for the staff alone."""
    match proposal.outcome:
        case "hand_to_person":
            return (
                "A colleague will look at this personally and write back. Nothing is decided yet."
            )
        case "resolve":
            actions = " and ".join(map(in_words, proposal.actions))
            return f"{proposal.why} Once a colleague approves it, we will {actions}."
    return proposal.why


def in_words(action: Action) -> str:
    match action:
        case Reship():
            return f"send {action.quantity} new {action.sku.lower()}"
        case Label():
            return f"send a return label for the {action.sku.lower()}"
        case Refund():
            return f"refund ${action.amount}"
    return str(action)
