"""A workflow's last step: a model puts the decision into words, and code may check them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from larkfield.designs.prompts import initial_messages
from larkfield.runtime.episode import Episode
from larkfield.runtime.promises import backs, tells_of, words_for
from larkfield.runtime.proposal import Action, Proposal
from larkfield.runtime.ticket import Language, language_of

# "It has been sent", "we've refunded": the verb of something that is said to be done.
DONE = re.compile(
    r"(?i)(?:\bbeen|\b(?:we|I)(?: have|['\u2019]ve)|avons|été)(?: \w+ly| now| already| bien)? "
    r"(\w+ed|sent|made|reset|envoyé|remboursé|annulé)"
)


def with_reply(proposal: Proposal, episode: Episode, language: Language | None = None) -> Proposal:
    """The proposal, with a reply that a model has written."""
    if not episode.help_desk.replies:
        return proposal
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
    """As `with_reply`, but code checks the draft. A hand-over needs no model's words."""
    if not episode.help_desk.replies:
        return proposal
    language = language or language_of(episode.ticket.text)
    plain = replace(proposal, reply=in_plain_words(proposal, language))
    if proposal.outcome == "hand_to_person":
        episode.note("the reply is a plain sentence, made from the proposal", "reply")
        return plain
    drafted = with_reply(proposal, episode, language)
    if flaw := flaw_in(drafted, episode.help_desk.actions):
        episode.note(f"the draft {flaw}, so the reply is made from the proposal", "reply")
        return plain
    return drafted


def flaw_in(drafted: Proposal, kinds: Sequence[type[Action]]) -> str:
    """Why a draft may be untrue, or "". This is strict, since a plain reply costs nothing."""
    draft, facts = drafted.reply, f"{in_plain_words(drafted)} {drafted}"
    if not draft:
        return "is missing"
    for kind in kinds:
        if kind.is_among(drafted.actions):
            if not tells_of(draft, kind):
                return "leaves out an action"
        elif words_for(kind).search(draft) and not backs(drafted, kind):
            return "speaks of an action that is not proposed"
    if any(verb not in drafted.why for verb in DONE.findall(draft)):
        return "says that something has been done"
    if not numbers_in(draft) <= numbers_in(facts):
        return "gives a number that the decision does not"
    return ""


def numbers_in(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in re.findall(r"\d+", text)} - {""}
