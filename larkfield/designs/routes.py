"""The router: a model reads the ticket once, and from there on the routes' code decides.

A route is written like a tool: a typed function with a docstring. It may also take `episode`, to
read with, and it returns a Proposal.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from larkfield.designs.prompts import initial_messages
from larkfield.designs.replies import with_reply
from larkfield.models.chat import Answer, Json
from larkfield.runtime.episode import Episode
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.loop import JsonSteps
from larkfield.runtime.proposal import Action, Proposal, person
from larkfield.runtime.schema import Mistake, parse
from larkfield.runtime.ticket import Language, Ticket
from larkfield.runtime.tool import Tool, tool


@dataclass(frozen=True)
class Choice:
    """One request of a ticket, as a route and its arguments."""

    route: str
    arguments: Json

    def __str__(self) -> str:
        given = ", ".join(f"{name}={value}" for name, value in self.arguments.items())
        return f"{self.route}({given})" if given else self.route


@dataclass(frozen=True)
class Routing:
    choices: Sequence[Choice]
    language: Language | None = None  # if the reader has said
    indirect: bool = False  # the ticket points to a record without naming it

    def __str__(self) -> str:
        return "; ".join(map(str, self.choices))


def router(ticket: Ticket, episode: Episode) -> Proposal:
    read = episode.help_desk.reader or choose_a_route
    routing = read(ticket, episode)
    proposal = combine([take(choice, episode) for choice in routing.choices])
    episode.note(proposal, "proposal")
    return with_reply(proposal, episode, routing.language)


def choose_a_route(ticket: Ticket, episode: Episode) -> Routing:
    routes, dialect = routes_of(episode.help_desk), JsonSteps()

    def understand(answer: Answer) -> Routing:
        (call,) = dialect.calls_in(answer, 0)
        return Routing([choice_of(call.name, call.arguments, routes)])

    listed = "\n".join(f"- {route}" for route in routes.values())
    messages = initial_messages("routes", episode, routes=listed)
    routing = episode.ask_until(understand, messages, **dialect.offer([*routes.values()]))
    episode.note(routing, "request", "record", by="model")
    return routing


def choice_of(name: str, arguments: str, routes: dict[str, Tool]) -> Choice:
    if name not in routes:
        raise Mistake(f"There is no route `{name}`.")
    given = parse(routes[name].arguments, arguments)
    return Choice(name, {key: value for key, value in given if key in given.model_fields_set})


def take(choice: Choice, episode: Episode) -> Proposal:
    route = routes_of(episode.help_desk)[choice.route]
    arguments = dict(route.arguments.model_construct(**choice.arguments))  # with its defaults
    if "episode" in route.given:
        arguments["episode"] = episode
    verdict = route.run(episode.ticket, arguments)
    if not isinstance(verdict, Proposal):
        raise TypeError(f"The route {route.name} must return a Proposal, not {verdict!r}.")
    return verdict


def combine(verdicts: Sequence[Proposal]) -> Proposal:
    """One proposal for a ticket, from a verdict on each of its requests."""
    verdicts = list(dict.fromkeys(verdicts))  # a request made twice counts once
    if for_staff := [verdict for verdict in verdicts if verdict.outcome == "hand_to_person"]:
        verdicts = for_staff
    order = "hand_to_person", "resolve", "ask_customer", "reply_only"
    leading = min(verdicts, key=lambda verdict: order.index(verdict.outcome))
    actions: list[Action] = []
    for verdict in verdicts:
        actions += [a for a in verdict.actions if not any(map(a.repeats, actions))]
    return replace(leading, why=" ".join(v.why for v in verdicts), actions=tuple(actions))


def unsure() -> Proposal:
    """No other route fits, or the ticket needs more than one."""
    return person("unsure", "No route fits this ticket.")


def routes_of(help_desk: HelpDesk) -> dict[str, Tool]:
    routes = {route.name: route for route in map(as_tool, help_desk.routes)}
    return routes if "unsure" in routes else routes | {"unsure": as_tool(unsure)}


@cache
def as_tool(route: Callable[..., Proposal]) -> Tool:
    takes_episode = "episode" in inspect.signature(route).parameters
    return tool(route, episode=None) if takes_episode else tool(route)
