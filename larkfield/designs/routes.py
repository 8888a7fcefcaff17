"""A router for any help desk: a model picks one of its routes, and that route's code decides.

A route is written like a tool: a typed function with a docstring. It also takes `episode`, to read
with, and it returns a Proposal.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from larkfield.designs.prompt import opening, prompt
from larkfield.models.chat import assistant, system, user
from larkfield.runtime.dialects import JsonSteps
from larkfield.runtime.episode import Episode, whole
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import Mistake, parse
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Tool, tool


def router(ticket: Ticket, episode: Episode) -> Proposal:
    routes = {route.name: route for route in map(as_tool, [*episode.desk.routes, unsure])}
    listed = "\n".join(f"- {route}" for route in routes.values())
    messages, dialect = opening("routes", episode, routes=listed), JsonSteps()
    while True:
        answer = episode.ask(messages, **dialect.offer([*routes.values()]))
        try:
            (call,) = dialect.calls_in(whole(answer), len(messages))
            if call.name not in routes:
                raise Mistake(f"There is no route `{call.name}`.")
            arguments = dict(parse(routes[call.name].arguments, call.arguments))
            break
        except Mistake as mistake:
            messages = [*messages, assistant(answer.content or ""), user(episode.reject(mistake))]
    episode.note(f"{call.name}({call.arguments})", "request", "record", by="model")
    proposal = routes[call.name].run(ticket, arguments | {"episode": episode})
    episode.note(proposal, "proposal")
    return with_reply(proposal, episode)


def unsure(episode: Episode) -> Proposal:
    """No other route fits, or the ticket needs more than one."""
    return Proposal("hand_to_person", "unsure", "No route fits this ticket.")


@cache
def as_tool(route: Callable[..., Proposal]) -> Tool:
    return tool(route, episode=None)


def with_reply(proposal: Proposal, episode: Episode) -> Proposal:
    """Have a model put a workflow's decision into words."""
    # Why a person takes a ticket is for the staff alone.
    private = proposal.outcome == "hand_to_person"
    decision = "A colleague will write back." if private else f"{proposal}. {proposal.why}"
    task = f"Ticket:\n{episode.ticket.text}\n\nDecision: {decision}"
    return replace(proposal, reply=episode.write([system(prompt("routes_reply")), user(task)]))
