"""The design to ship: a short reading, the rules, an agent for what is left, and a check."""

from dataclasses import replace

from larkfield.designs.check import checked
from larkfield.designs.investigator import investigate
from larkfield.designs.lookup import Settled, Unclear, must_read, service_down
from larkfield.designs.prompt import SMALL_MODELS, opening
from larkfield.designs.reply import draft_reply
from larkfield.designs.router import with_real_ids
from larkfield.designs.workflow import verdicts_on
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import ANY_JSON
from larkfield.runtime.ticket import Ticket
from larkfield.shop.reading import Reading, Skim
from larkfield.shop.records import order_ids
from larkfield.shop.verdicts import HAND_OVERS, combine, person


def guarded(ticket: Ticket, episode: Episode) -> Proposal:
    small = episode.model.name in SMALL_MODELS
    reading = wary(ticket, episode) if small else skim(ticket, episode)
    # As an agent, a small model does more harm than good. A person takes its place.
    proposal = settle(reading, ticket, episode, with_agent=not small)
    episode.note(proposal, "proposal")
    proposal = checked(proposal, episode)
    return replace(proposal, reply=draft_reply(proposal, reading.language, episode))


def skim(ticket: Ticket, episode: Episode) -> Skim:
    """The router's reading in fewer tokens, and with a way to say "look at the records"."""
    reading = episode.ask_for(Skim, opening("skim", episode), response_format=ANY_JSON)
    episode.note(reading, "request", "record", by="model")
    return reading.model_copy(update={"requests": with_real_ids(reading, ticket).requests})


def wary(ticket: Ticket, episode: Episode) -> Skim:
    from larkfield.designs.wary.reader import read_warily  # its patterns are slow to compile

    return read_warily(ticket, episode)


def settle(reading: Skim, ticket: Ticket, episode: Episode, with_agent: bool) -> Proposal:
    verdicts = verdicts_on(reading, ticket, episode)
    if for_staff(reading) or reading.language == "other" or not ticket.text:
        return combine(verdicts)
    if objection := foreign_order(ticket, episode):
        return objection
    unsettled = reading.indirect or any(isinstance(verdict, Unclear) for verdict in verdicts)
    if unsettled and with_agent and not service_down(episode):
        return combine(verdicts_on(investigate(reading, episode), ticket, episode))
    proposal = combine(verdicts)
    guessed = reading.indirect and proposal.outcome in ("resolve", "reply_only")
    return person(*HAND_OVERS["unsure"]) if guessed else proposal


def for_staff(reading: Reading) -> bool:
    """Once a reader has raised an alarm, no later step may talk it away."""
    return any(request.kind in HAND_OVERS for request in reading.requests)


def foreign_order(ticket: Ticket, episode: Episode) -> Proposal | None:
    """H4 holds for every id in the ticket, also one that the reader passed over."""
    try:
        for order_id in order_ids(ticket.text):
            must_read(episode, "get_order", order_id)
    except Settled as settled:
        return settled.verdict
    return None
