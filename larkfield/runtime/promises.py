"""What a reply promises, set against its proposal. It goes by words, in English and French.

So it finds the usual promises and not all of them. An approver still reads the reply.
"""

import re
from collections.abc import Iterable
from functools import cache

from larkfield.runtime.proposal import Action, Proposal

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
