"""The help desk's own check, after any design. A proposal that fails it goes to a person."""

from larkfield.designs.replies import with_true_reply
from larkfield.runtime.episode import Design, Episode
from larkfield.runtime.proposal import Proposal, person
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import awaited


def checked(proposal: Proposal, episode: Episode) -> Proposal:
    check = episode.help_desk.check
    if check is None or proposal.outcome == "hand_to_person":
        return proposal
    if why_not := check(episode, proposal.actions):
        episode.note(f"the check fails: {why_not}", "proposal")
        return person("check", why_not)
    if proposal.actions:
        episode.note("the check passes: the records allow every action")
    return proposal


def with_check(design: Design, ticket: Ticket, episode: Episode) -> Proposal:
    """Any design, then the check. A refused proposal's reply promised too much, so it goes too."""
    proposal: Proposal = awaited(design(ticket, episode))
    verdict = checked(proposal, episode)
    return proposal if verdict is proposal else with_true_reply(verdict, episode)
