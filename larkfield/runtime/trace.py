"""A run is a list of typed events. Every total and every view is rebuilt from that list."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from larkfield.models.chat import Answer, ChatRequest, Json
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Fault

Decider = Literal["code", "model", "customer"]  # a customer speaks only in a chat log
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
MISSING = "no_recording", "provider_error"  # the stops that say nothing about a design


@dataclass(frozen=True, kw_only=True)
class Event:
    by: Decider
    decides: tuple[Decision, ...] = ()


@dataclass(frozen=True)
class Asked(Event):
    """A model call. It has no answer if none was recorded or the server failed."""

    request: ChatRequest
    answer: Answer | None
    prices: tuple[float, float] | None = None  # dollars for a million tokens, in and out

    @property
    def cost(self) -> float | None:
        answer, prices = self.answer, self.prices
        if not answer or not prices or answer.tokens_in is None or answer.tokens_out is None:
            return None
        return (answer.tokens_in * prices[0] + answer.tokens_out * prices[1]) / 1e6


@dataclass(frozen=True)
class Read(Event):
    """A tool call. Code always runs it; `by` says who chose it."""

    tool: str
    arguments: Json
    result: Any


@dataclass(frozen=True)
class Decided(Event):
    what: Any  # a reading, a proposal or a few words


@dataclass(frozen=True)
class Said(Event):
    """A turn of a conversation, by the customer or by the model."""

    words: str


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
    """One design's work on one ticket: every step, how it ended, and what it used."""

    ticket: Ticket
    design: str
    model: str | None  # None if the design asked no model through us; then its use is unknown
    repeat: int
    events: tuple[Event, ...]
    stop: Stop
    proposal: Proposal | None = None  # a stopped run has none, and nor has a chat log
    message: str = ""  # why it stopped, or has no reply
    faults: tuple[Fault, ...] = ()  # the task's; those for writes wait for the desk

    def __repr__(self) -> str:
        return f"<{self.ticket.task_id}, {self.who}: {self.proposal or self.stop}>"

    @property
    def who(self) -> str:
        return f"{self.design} on {self.model}" if self.model else f"{self.design} (no model)"

    @property
    def missing(self) -> bool:
        """No model ever answered, so the run says nothing about the design."""
        return self.stop in MISSING

    @cached_property
    def asks(self) -> list[Asked]:
        return [event for event in self.events if isinstance(event, Asked)]

    @property
    def reads(self) -> list[Read]:
        return [event for event in self.events if isinstance(event, Read)]

    @property
    def unanswered(self) -> list[ChatRequest]:
        return [ask.request for ask in self.asks if ask.answer is None]

    @property
    def own_recordings(self) -> bool:
        return any(ask.answer.own for ask in self.asks if ask.answer)

    def used[Number: (int, float)](self, parts: Iterable[Number | None]) -> Number | None:
        return total(parts) if self.model else None

    @property
    def tokens_in(self) -> int | None:
        return self.used(ask.answer.tokens_in if ask.answer else None for ask in self.asks)

    @property
    def tokens_out(self) -> int | None:
        return self.used(ask.answer.tokens_out if ask.answer else None for ask in self.asks)

    @property
    def tokens(self) -> int | None:
        return total([self.tokens_in, self.tokens_out])

    @property
    def cost(self) -> float | None:
        """Each call's tokens times its own model's prices, in dollars."""
        dollars = self.used(ask.cost for ask in self.asks)
        return None if dollars is None else round(dollars, 9)

    @property
    def seconds(self) -> float | None:
        """The time that the model calls took when they were recorded."""
        return self.used(ask.answer.seconds if ask.answer else None for ask in self.asks)

    @property
    def deciders(self) -> dict[Decision, Decider]:
        return deciders_of(self.events)
