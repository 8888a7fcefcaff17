"""What the fixed workflow and the router share: read the facts, apply the rules, draft a reply."""

from collections.abc import Mapping
from dataclasses import replace

from larkfield.designs.lookup import Settled, facts_for
from larkfield.designs.reply import draft_reply
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket
from larkfield.shop.reading import Reading, Request
from larkfield.shop.rules import RULES, Rule
from larkfield.shop.verdicts import HAND_OVERS, combine, person


def follow(
    reading: Reading, ticket: Ticket, episode: Episode, rules: Mapping[str, Rule] = RULES
) -> Proposal:
    proposal = combine(verdicts_on(reading, ticket, episode, rules))
    episode.note(proposal, "proposal")
    return replace(proposal, reply=draft_reply(proposal, reading.language, episode))


def verdicts_on(
    reading: Reading, ticket: Ticket, episode: Episode, rules: Mapping[str, Rule] = RULES
) -> list[Proposal]:
    """A verdict on each request. A reason to hand over comes first, and then nothing is read."""
    kinds: list[str] = [request.kind for request in reading.requests] or ["unsure"]
    if reading.language == "other" or not ticket.text.strip():
        kinds.append("unreadable")
    for kind, (rule, why) in HAND_OVERS.items():
        if kind in kinds:
            return [person(rule, why)]
    return [judge(request, episode, rules) for request in reading.requests]


def judge(request: Request, episode: Episode, rules: Mapping[str, Rule]) -> Proposal:
    try:
        return rules[request.kind](facts_for(request, episode))
    except Settled as settled:
        return settled.verdict
