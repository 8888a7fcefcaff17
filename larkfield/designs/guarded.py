"""The design to ship: a short reading, the routes' code, an agent if need be, and a check."""

from typing import Any

from pydantic import BaseModel, Field

from larkfield.designs.check import checked
from larkfield.designs.prompts import initial_messages
from larkfield.designs.replies import with_true_reply
from larkfield.designs.routes import Routing, choice_of, combine, routes_of, take
from larkfield.models.chat import Json, as_text
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import ANY_JSON, parse
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Tool

MOST_SHOWN = 4  # records; after a long search, the investigator had better choose what to read


class Said(BaseModel, defer_build=True):
    requests: list[dict[str, Any]] = Field(min_length=1, max_length=6)


def guarded(ticket: Ticket, episode: Episode) -> Proposal:
    routing = read(ticket, episode)
    proposal = checked(settle(routing, episode), episode)
    return with_true_reply(proposal, episode, routing.language)


def read(ticket: Ticket, episode: Episode) -> Routing:
    routes = routes_of(episode.help_desk)
    listed = "\n".join(map(str, routes.values()))
    messages = initial_messages("guarded", episode, ticket.text, routes=listed, key="kind")
    routing = episode.ask_until(
        lambda answer: routing_in(parse(Said, answer.words).requests, routes),
        messages,
        response_format=ANY_JSON,
    )
    episode.note(routing, "request", "record", by="model")
    return routing


def routing_in(requests: list[Json], routes: dict[str, Tool]) -> Routing:
    return Routing([choice_of(str(said.get("kind")), as_text(said), routes) for said in requests])


def settle(routing: Routing, episode: Episode) -> Proposal:
    proposal = combine([take(choice, episode) for choice in routing.choices])
    episode.note(proposal, "proposal")
    return proposal
