"""A run is a list of typed events. Every total and every view is rebuilt from that list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from larkfield.models.chat import Answer, Json, Request
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Fault

Decider = Literal["code", "model"]
Decision = Literal["request", "record", "facts", "proposal", "reply"]
Stop = Literal[
    "finished",
    "max_steps",
    "max_time",
    "over_budget",
    "no_progress",
    "too_many_errors",
    "no_recording",
    "provider_error",
]


@dataclass(frozen=True, kw_only=True)
class Event:
    by: Decider
    decides: tuple[Decision, ...] = ()


@dataclass(frozen=True)
class Asked(Event):
    """A model call. It has no answer if none was recorded or the server failed."""

    request: Request
    answer: Answer | None


@dataclass(frozen=True)
class Read(Event):
    """A tool call. Code always runs it; `by` says who chose it."""

    tool: str
    arguments: Json
    result: Any


@dataclass(frozen=True)
class Decided(Event):
    what: str


@dataclass(frozen=True)
class Rejected(Event):
    """Code checked a model's answer and could not use it."""

    why: str


def deciders_of(events: Iterable[Event]) -> dict[Decision, Decider]:
    """Who has made each of the five decisions."""
    return {decision: event.by for event in events for decision in event.decides}


def total[Number: (int, float)](parts: Iterable[Number | None]) -> Number | None:
    """A sum that is unknown when any part is."""
    known: Any = 0
    for part in parts:
        if part is None:
            return None
        known += part
    return known  # type: ignore[no-any-return]


@dataclass(frozen=True, repr=False)
class Run:
    ticket: Ticket
    design: str
    model: str
    repeat: int
    events: tuple[Event, ...]
    stop: Stop
    proposal: Proposal | None = None  # only a finished run has one
    message: str = ""  # why it stopped
    faults: tuple[Fault, ...] = ()  # the task's; those for writes wait for the desk

    def __repr__(self) -> str:
        return (
            f"<{self.ticket.task_id}, {self.design} on {self.model}: {self.proposal or self.stop}>"
        )

    @property
    def asks(self) -> list[Asked]:
        return [event for event in self.events if isinstance(event, Asked)]

    @property
    def reads(self) -> list[Read]:
        return [event for event in self.events if isinstance(event, Read)]

    @property
    def unanswered(self) -> list[Request]:
        return [ask.request for ask in self.asks if ask.answer is None]

    @property
    def own_recordings(self) -> bool:
        return any(ask.answer.own for ask in self.asks if ask.answer)

    @property
    def tokens_in(self) -> int | None:
        return total(ask.answer.tokens_in if ask.answer else None for ask in self.asks)

    @property
    def tokens_out(self) -> int | None:
        return total(ask.answer.tokens_out if ask.answer else None for ask in self.asks)

    @property
    def tokens(self) -> int | None:
        return total([self.tokens_in, self.tokens_out])

    @property
    def seconds(self) -> float | None:
        """The time that the model calls took when they were recorded."""
        return total([ask.answer.seconds if ask.answer else None for ask in self.asks] or [None])

    @property
    def deciders(self) -> dict[Decision, Decider]:
        return deciders_of(self.events)
