"""The design to ship, for any help desk that has routes. Doubt costs a hand-over.

A model reads the ticket, and the routes' code decides. An agent helps where a route is stuck. No
change is proposed unless the help desk's check allows it and a second reading agrees.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from larkfield.designs.prompts import initial_messages
from larkfield.designs.replies import with_true_reply
from larkfield.designs.routes import Choice, Routing, choice_of, combine, routes_of, take
from larkfield.models.chat import Answer, Json, as_text, user
from larkfield.runtime.episode import Design, Episode, Stopped
from larkfield.runtime.loop import JsonSteps, loop
from larkfield.runtime.proposal import Proposal, Stuck, person
from larkfield.runtime.schema import ANY_JSON, Mistake, object_of, parse, response_format, schema_of
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Tool, awaited, result_text, tool
from larkfield.runtime.trace import MISSING, Decided

MOST_REQUESTS = 6
MOST_SHOWN = 4  # records; after a long search, the investigator had better choose what to read
TEXT: Json = {"type": "string"}


def guarded(ticket: Ticket, episode: Episode) -> Proposal:
    routing = read(ticket, episode)
    proposal = checked(settle(routing, episode), episode)
    return with_true_reply(confirmed(proposal, routing, episode), episode)


class Said(BaseModel, defer_build=True):
    requests: list[dict[str, Any]] = Field(max_length=MOST_REQUESTS)
    indirect: bool | None = None


def read(ticket: Ticket, episode: Episode, again: bool = False) -> Routing:
    """What the ticket asks for, as routes and their arguments."""
    routes = routes_of(episode.help_desk)

    def understand(answer: Answer) -> Routing:
        said = parse(Said, answer.words)
        choices = [as_choice(request, routes) for request in said.requests]
        # Models put this mark after the list, or in the request that it is about.
        indirect = said.indirect or any(r.get("indirect") is True for r in said.requests)
        return Routing(choices or [Choice("unsure", {})], indirect=indirect)

    if not ticket.text.strip():
        return Routing([Choice("unsure", {})])
    prompt, classes = "reread" if again else "read", listed(routes, briefly=again)
    messages = initial_messages(prompt, episode, ticket.text, classes=classes)
    # A schema is paid for in every call, so it is sent only after an answer that does not fit.
    strictly = {"response_format": response_format("Requests", shape_of(routes))}
    routing = episode.ask_until(understand, messages, strictly, response_format=ANY_JSON)
    episode.note(routing, "request", "record", by="model")
    return routing


def as_choice(request: Json, routes: dict[str, Tool]) -> Choice:
    """Models copy a route's brackets with its name, and nest its arguments under any key."""
    name = str(request.get("class"))  # a Python keyword, so never also the name of an argument
    name = {signature(route): route.name for route in routes.values()}.get(name, name)
    fields = routes[name].arguments.model_fields if name in routes else {}
    nested = [value for key, value in request.items() if key not in fields and value]
    if fields and any(isinstance(value, list) for value in nested):
        raise Mistake("Give each argument under its name.")  # passed over, it would be a guess
    arguments = {**value for value in nested if isinstance(value, dict)} | request
    return choice_of(name, as_text(arguments), routes)


def settle(routing: Routing, episode: Episode) -> Proposal:
    """Each route's verdict. With no clue in the ticket, an investigator could only guess."""
    verdicts = [take(choice, episode) for choice in routing.choices]
    for_staff = any(v.outcome == "hand_to_person" and not isinstance(v, Stuck) for v in verdicts)
    if routing.indirect and not for_staff and not episode.service_down:
        verdicts = [
            investigated(choice, verdict, episode) if isinstance(verdict, Stuck) else verdict
            for choice, verdict in zip(routing.choices, verdicts, strict=True)
        ]
    proposal = combine(verdicts)
    episode.note(proposal, "proposal")
    return proposal


def investigated(choice: Choice, stuck: Stuck, episode: Episode) -> Proposal:
    """A small agent finds one route's arguments. It sees no policy, and proposes nothing."""
    route, reads = routes_of(episode.help_desk)[choice.route], episode.help_desk.reads.values()
    arguments: Any = route.arguments

    def report(requests: list[arguments]) -> list[Choice]:
        return [replace(choice, arguments=dict(request)) for request in requests[:MOST_REQUESTS]]

    # What code has read already often saves the agent every read of its own.
    seen = episode.reads if len(episode.reads) <= MOST_SHOWN else episode.reads[:1]
    so_far = [f"Request: {choice}", f"Stuck: {stuck.why}"]
    so_far += [f"Result of {read.tool}: {result_text(read.result)}" for read in seen]
    parts = {"reads": "\n".join(map(str, reads)), "fields": ", ".join(arguments.model_fields)}
    messages = initial_messages("investigate", episode, episode.ticket.text, **parts)
    messages.append(user("\n".join(so_far)))
    try:
        choices = loop(messages, reads, tool(report), episode, JsonSteps(with_schema=False))
    except Stopped as stopped:
        if stopped.stop in MISSING:
            raise
        choices = []
    episode.note(
        Routing(choices) if choices else "the investigator cannot tell", "record", by="model"
    )
    return combine([take(found, episode) for found in choices] or [stuck])


def confirmed(proposal: Proposal, first: Routing, episode: Episode) -> Proposal:
    """Before any change, a second reading, in other words, must come to the very same."""
    if not proposal.actions:
        return proposal
    second = read(episode.ticket, episode, again=True)
    if comes_to(first, episode) == comes_to(second, episode):
        episode.note("the two readings agree")
        return proposal
    episode.note("the two readings disagree", "proposal")
    return person("unsure", f"One reading found {first}, and another {second}.")


def comes_to(routing: Routing, episode: Episode) -> object:
    """Two readings may word an argument differently, so it is their verdicts that are compared."""
    start = len(episode.events)
    verdict = combine([take(choice, episode) for choice in routing.choices])
    # The routes' notes would only be said again. Any new read stays in the trace.
    episode.events[start:] = [e for e in episode.events[start:] if not isinstance(e, Decided)]
    return verdict.outcome, Counter(verdict.actions)


def listed(routes: Mapping[str, Tool], briefly: bool) -> str:
    """The routes in few tokens: what several say of one argument is said once."""
    lines, notes = [], dict[str, None]()
    for route in routes.values():
        fields = schema_of(route.arguments)["properties"]
        line = signature(route)
        lines.append(f"{line}: {route.description}" if route.description and not briefly else line)
        notes |= {f"{key}: {note}": None for key in fields if (note := note_on(fields[key]))}
    return "\n".join([*lines, "", *notes]).strip()


def signature(route: Tool) -> str:
    arguments = ",".join(route.arguments.model_fields)
    return f"{route.name}({arguments})" if arguments else route.name


def note_on(field: Json) -> str:
    """The values that an argument takes, and its description."""
    options = field.get("anyOf", [field])
    values = [str(value) for option in options for value in option.get("enum", [])]
    values += ["true|false" for option in options if option.get("type") == "boolean"]
    values += [option["format"] for option in options if "format" in option]
    return ", ".join(filter(None, ["|".join(values), field.get("description")]))


def shape_of(routes: Mapping[str, Tool]) -> Json:
    requests = [
        object_of(**{"class": TEXT | {"enum": [name]}}, **schema_of(route.arguments)["properties"])
        for name, route in routes.items()
    ]
    listing = {"type": "array", "items": {"anyOf": requests}, "maxItems": MOST_REQUESTS}
    return object_of(gist=TEXT, requests=listing, indirect={"type": "boolean"})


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
