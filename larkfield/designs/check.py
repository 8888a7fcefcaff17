"""Check a proposal against the records, whoever made it. One that fails goes to a person."""

from dataclasses import replace

from larkfield.designs.lookup import Settled, must_read
from larkfield.designs.reply import draft_reply
from larkfield.runtime.episode import Design, Episode
from larkfield.runtime.language import language_of
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket
from larkfield.shop.actions import by_order, repays_a_charge
from larkfield.shop.check import ruled_out
from larkfield.shop.verdicts import person


def checked(proposal: Proposal, episode: Episode) -> Proposal:
    if not proposal.actions:
        return proposal
    objection = objection_to(proposal, episode)
    if objection:
        episode.note(f"the check fails: {objection.why}", "proposal")
    else:
        episode.note("the check passes: the records allow every action")
    return objection or proposal


def objection_to(proposal: Proposal, episode: Episode) -> Proposal | None:
    for order_id, actions in by_order(proposal.actions).items():
        try:
            order = must_read(episode, "get_order", order_id)
            needed = any(map(repays_a_charge, actions))
            payments = must_read(episode, "get_payments", order_id) if needed else ()
        except Settled as settled:
            return settled.verdict
        if wrong := ruled_out(actions, order, payments, episode.ticket.has_photo):
            return person("check", f"The records rule out {wrong[0]}.")
    return None


def with_check(design: Design, ticket: Ticket, episode: Episode) -> Proposal:
    """Any design, then the check. A refused proposal's reply promised too much, so it goes too."""
    proposal = design(ticket, episode)
    verdict = checked(proposal, episode)
    if verdict is proposal:
        return proposal
    return replace(verdict, reply=draft_reply(verdict, language_of(ticket.text), episode))
