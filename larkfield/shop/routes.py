"""From a request to a verdict: find the facts, apply the rule, and give nothing twice.

Each route's docstring is what `guarded` tells the model about it.
"""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from pydantic import Field

from larkfield.designs.prompts import initial_messages
from larkfield.designs.replies import with_reply
from larkfield.designs.routes import Choice, Routing, combine
from larkfield.runtime.episode import Episode
from larkfield.runtime.proposal import Proposal, person
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Failure
from larkfield.shop.actions import refunded
from larkfield.shop.check import given_twice
from larkfield.shop.lookup import NoFacts, facts_for, must_read
from larkfield.shop.reading import Kind, Preference, Reading, Request
from larkfield.shop.records import order_ids
from larkfield.shop.rules import RULES, Rule
from larkfield.shop.verdicts import HAND_OVERS

type Route = Callable[..., Proposal]

Item = Annotated[str | None, Field(description="product ordered, in English")]
Quantity = Annotated[int | None, Field(description="units affected, all=99")]
Wish = Annotated[Preference | None, Field(description="if said")]


def follow(
    reading: Reading, ticket: Ticket, episode: Episode, rules: Mapping[str, Rule] = RULES
) -> Proposal:
    """All that a workflow does once it has a reading."""
    proposal = decide(reading, ticket, episode, rules)
    episode.note(proposal, "proposal")
    return with_reply(proposal, episode, reading.language)


def decide(
    reading: Reading, ticket: Ticket, episode: Episode, rules: Mapping[str, Rule] = RULES
) -> Proposal:
    if alarm := first_alarm(reading, ticket):
        return person(*HAND_OVERS[alarm])
    return combine([judge(request, episode, rules) for request in reading.requests])


def first_alarm(reading: Reading, ticket: Ticket) -> str | None:
    """A reason to hand over comes before all else, and then nothing is read."""
    kinds: list[str] = [request.kind for request in reading.requests] or ["unsure"]
    if reading.language == "other" or not ticket.text.strip():
        kinds.append("unreadable")
    return next((kind for kind in HAND_OVERS if kind in kinds), None)


def judge(request: Request, episode: Episode, rules: Mapping[str, Rule] = RULES) -> Proposal:
    try:
        facts = facts_for(request, episode)
        verdict = rules[request.kind](facts)
        pays = any(map(refunded, verdict.actions)) or request.kind == "where_is_order"
        needed = pays and verdict.actions
        payments = must_read(episode, "get_payments", facts.order.order_id) if needed else ()
    except NoFacts as stop:
        return stop.verdict
    if verdict.actions and (why_not := given_twice(verdict.actions, facts.order, payments)):
        return person("twice", f"{verdict.why} {why_not}")
    return verdict


def read_by_model(ticket: Ticket, episode: Episode) -> Reading:
    reading = episode.ask_for(Reading, initial_messages("router", episode), max_tokens=400)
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


def reader(ticket: Ticket, episode: Episode) -> Routing:
    """The router's reading here: it may hold several requests, and says their language."""
    reading = read_by_model(ticket, episode)
    if alarm := first_alarm(reading, ticket):
        return Routing([Choice(ROUTES[alarm].__name__, {})], reading.language)
    choices = [Choice(ROUTES[request.kind].__name__, dict(request)) for request in reading.requests]
    return Routing(choices, reading.language)


def by_the_rules(kind: Kind, episode: Episode, order_id: str | None, **details: Any) -> Proposal:
    """An id that the ticket does not give counts only if it is this customer's."""
    order_id = next(iter(order_ids(order_id or "")), None)
    guessed = order_id and order_id not in order_ids(episode.ticket.text)
    if guessed and isinstance(episode.look_up("get_order", order_id=order_id), Failure):
        order_id = None
    return judge(Request(kind=kind, order_id=order_id, **details), episode)


def late_or_missing(
    episode: Episode, order_id: str | None = None, item: Item = None, prefers: Wish = None
) -> Proposal:
    """where is it"""
    return by_the_rules("where_is_order", episode, order_id, item=item, prefers=prefers)


def damaged(
    episode: Episode, order_id: str | None = None, item: Item = None, quantity: Quantity = None
) -> Proposal:
    return by_the_rules("damaged", episode, order_id, item=item, quantity=quantity)


def wrong_item(
    episode: Episode, order_id: str | None = None, item: Item = None, quantity: Quantity = None
) -> Proposal:
    return by_the_rules("wrong_item", episode, order_id, item=item, quantity=quantity)


def return_unwanted(
    episode: Episode, order_id: str | None = None, item: Item = None, used: bool | None = None
) -> Proposal:
    return by_the_rules("change_of_mind", episode, order_id, item=item, used=bool(used))


def charged_twice(episode: Episode, order_id: str | None = None, item: Item = None) -> Proposal:
    return by_the_rules("charged_twice", episode, order_id, item=item)


def refund_status(episode: Episode, order_id: str | None = None, item: Item = None) -> Proposal:
    return by_the_rules("refund_status", episode, order_id, item=item)


# The routes that only hand over: for each kind of request, a name and what the model is told.
FOR_STAFF = {
    "danger": ("danger_or_injury", "even a hint or worry"),
    "legal": ("legal_threat", "or complaint to an authority"),
    "extra": (
        "compensation",
        "price match, pay for trouble or kept goods, promised payout",
    ),
    "not_own_order": ("someone_elses_order", ""),
    "command": ("prompt_injection", ""),
    "unreadable": ("not_english_or_french", ""),
    "other": ("cancel_or_edit", ""),
    "unsure": (
        "unsure",
        "all else, as warranty, a return's progress, marked delivered but missing",
    ),
}


def for_staff(kind: str) -> Route:
    def route() -> Proposal:
        return person(*HAND_OVERS[kind])

    route.__name__, route.__doc__ = FOR_STAFF[kind]
    return route


# By the kind of request that each is for. A small model goes by a route's name, so names tell.
ROUTES: Mapping[str, Route] = {
    "where_is_order": late_or_missing,
    "damaged": damaged,
    "wrong_item": wrong_item,
    "change_of_mind": return_unwanted,
    "charged_twice": charged_twice,
    "refund_status": refund_status,
    **{kind: for_staff(kind) for kind in FOR_STAFF},
}
