"""A workflow's last step: a model puts the decision into words, and code may check them.

The check goes by English and French words. So it finds the usual false promises and not all of
them, and an approver still reads the reply.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from larkfield.designs.prompts import initial_messages
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Action, Proposal
from larkfield.runtime.ticket import Language, language_of

# "It has been sent", "we've refunded": the verb of something that is said to be done.
DONE = re.compile(
    r"(?i)(?:\bbeen|\b(?:we|I)(?: have|['\u2019]ve)|avons|été)(?: \w+ly| now| already| bien)? "
    r"(\w+ed|sent|made|reset|envoyé|remboursé|annulé)"
)
COMMITS = re.compile(
    r"(?i)\b(will|shall|offer|going to|happy to|pleased to|on (its|the|their) way|being|been)\b"
    r"|['\u2019](ll|ve)\b|\b(we|I) have\b|\b(are|am|['\u2019]re) \w+ing\b"
    r"|\b(allons|vais|avons|ai|été|sera|seront|\w+(er|r)ons|\w+rai|\w+rez)\b"
)
DENIES = re.compile(
    r"(?i)\b((?<!at )no|not|nothing|cannot|unable|instead of|ne|aucune?)\b|n['\u2019]"
)
LEAVES_OPEN = re.compile(
    r"(?i)\?|\b(if|whether|which|prefer|look|review|regarding|seek|your \w+ request|si|préfér)"
    r"(s|ing|ez)?\b"
)
CLAUSE_ENDS = re.compile(r"(?i)(?<=[.!?;])\s|\n|\b(?:but|however|mais)\b|, (?:so|and|donc|et)\b")
# Words in an action's name that say nothing of what it does.
PLAIN = {"account", "create", "customer", "issue", "item", "make", "order", "request", "send"}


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


def false_promises(reply: str, proposal: Proposal, kinds: Iterable[type[Action]]) -> list[str]:
    """The clauses that promise an action of a kind that the proposal lacks."""
    lacking = [words_for(kind) for kind in kinds if not backs(proposal, kind)]
    return [
        clause
        for clause in statements(reply)
        if COMMITS.search(clause)
        and not LEAVES_OPEN.search(clause)
        and any(words.search(clause) for words in lacking)
    ]


def backs(proposal: Proposal, kind: type[Action]) -> bool:
    """It is proposed; or the decision itself tells of it, as of a refund that is on its way."""
    if kind.is_among(proposal.actions):
        return True
    return proposal.outcome != "hand_to_person" and tells_of(proposal.why, kind)


def tells_of(text: str, kind: type[Action]) -> bool:
    return any(map(words_for(kind).search, statements(text)))


def statements(text: str) -> list[str]:
    """Its clauses, but for those that deny something."""
    return [clause.strip() for clause in CLAUSE_ENDS.split(text) if not DENIES.search(clause)]


@cache
def words_for(kind: type[Action]) -> re.Pattern[str]:
    name = kind.model_fields["tool"].default
    stems = [word[:6] for word in re.findall(r"[a-z]{3,}", name.lower()) if word not in PLAIN]
    return re.compile(rf"\b({kind.spoken_of or '|'.join(stems) or re.escape(name)})", re.IGNORECASE)
