"""The router: a model reads the ticket once. From there on it is the fixed workflow's code."""

from larkfield.designs.prompt import opening
from larkfield.designs.workflow import follow
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket
from larkfield.shop.reading import Reading
from larkfield.shop.records import order_ids


def router(ticket: Ticket, episode: Episode) -> Proposal:
    return follow(read_by_model(ticket, episode), ticket, episode)


def read_by_model(ticket: Ticket, episode: Episode) -> Reading:
    reading = episode.ask_for(Reading, opening("router", episode), max_tokens=400)
    episode.note(reading, "request", "record", by="model")
    real = with_real_ids(reading, ticket)
    for said, kept in zip(reading.requests, real.requests, strict=True):
        if said.order_id and not kept.order_id:
            episode.note(f"drops {said.order_id}: the ticket gives no such well-formed id")
    return real


def with_real_ids(reading: Reading, ticket: Ticket) -> Reading:
    """A model can make up an id. Keep only the well-formed ones that the ticket really gives."""
    given, requests = order_ids(ticket.text), []
    for request in reading.requests:
        real = [found for found in order_ids(request.order_id or "") if found in given]
        requests.append(request.model_copy(update={"order_id": real[0] if real else None}))
    return Reading(language=reading.language, requests=requests)
