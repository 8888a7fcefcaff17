"""A workflow's last step: a model puts the decision into words, and code may check them."""

from dataclasses import replace

from larkfield.designs.prompts import initial_messages
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Language, language_of


def with_reply(proposal: Proposal, episode: Episode, language: Language | None = None) -> Proposal:
    """The proposal, with a reply that a model has written."""
    brief = episode.help_desk.briefing or briefing
    decision = brief(proposal, language or language_of(episode.ticket.text))
    task = f"Ticket:\n{episode.ticket.text}\n\nDecision: {decision}"
    return replace(proposal, reply=episode.write(initial_messages("reply", episode, task)))


def briefing(proposal: Proposal, language: Language) -> str:
    if proposal.outcome == "hand_to_person":
        return "A colleague will write back."  # why is for the staff alone
    return f"{proposal}. {proposal.why}"


def in_plain_words(proposal: Proposal, language: Language = "en") -> str:
    """What the customer is to be told, made by code from the proposal alone."""
    if proposal.outcome == "hand_to_person":
        if language == "fr":
            return "Un collègue va examiner votre demande et vous répondre. Rien n'est décidé."
        return "A colleague will look at this personally and write back. Nothing is decided yet."
    if actions := " and ".join(action.in_words() for action in proposal.actions):
        return f"{proposal.why} Once a colleague approves it, we will {actions}."
    return proposal.why


def with_true_reply(
    proposal: Proposal, episode: Episode, language: Language | None = None
) -> Proposal:
    """As `with_reply`. But a hand-over needs no model's words."""
    language = language or language_of(episode.ticket.text)
    if proposal.outcome != "hand_to_person":
        return with_reply(proposal, episode, language)
    episode.note("the reply is a plain sentence, made from the proposal", "reply")
    return replace(proposal, reply=in_plain_words(proposal, language))
