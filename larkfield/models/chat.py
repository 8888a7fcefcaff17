"""A request to a chat model, and its answer."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

Json = dict[str, Any]

NO_TOOL_CALLING = 'does not support tools. Use `design="agent_structured"`.'
# Some servers leave out the opening tag, and an answer that was cut off lacks the closing one.
THINKING = re.compile(r"(?si)\A\s*<(think\w*|thought|reasoning)>.*?(</\1>|\Z)|\A.*?</think>")


class NoRecording(Exception):
    """Nobody has recorded an answer to this exact request."""


class ProviderError(Exception):
    """A server gave no usable answer."""


@dataclass(frozen=True)
class ChatRequest:
    model: str
    messages: list[Json]
    tools: list[Json] | None = None
    response_format: Json | None = None
    sample: int = 1  # a repeat or a vote: the same words, asked afresh
    max_tokens: int = 500
    task_id: str = ""  # who asked; the model sees neither this nor the design
    design: str = ""
    settings: Mapping[str, Any] = frozendict()  # an outside agent's own, such as tool_choice
    needs_call: bool = False  # only a tool call will do as an answer

    def body(self) -> Json:
        """What the model sees."""
        offers = {"tools": self.tools, "response_format": self.response_format}
        given = {name: offer for name, offer in offers.items() if offer}
        return {"model": self.model, "messages": self.messages, **given, **self.settings}

    @cached_property
    def key(self) -> str:
        """Change one letter of the request and this changes, so no old answer can fit it."""
        exact = json.dumps([self.body(), self.sample], sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(exact.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Call:
    """A tool that the model asks for. Its arguments are JSON text, which may be broken."""

    name: str
    arguments: str
    id: str = ""
    echo: Mapping[str, Any] = frozendict()  # what the server wants sent back with it


@dataclass(frozen=True)
class Answer:
    content: str | None = None
    calls: tuple[Call, ...] = ()
    cut_off: bool = False
    tokens_in: int | None = None  # None means unknown, here and everywhere
    tokens_out: int | None = None
    seconds: float | None = None
    own: bool = False  # from the learner's recordings, not the shipped ones
    flaw: str = ""  # why it cannot be used, if the model refused or the server could not read it
    echo: Mapping[str, Any] = frozendict()  # what the server wants sent back with it

    @property
    def words(self) -> str:
        """What it says, without any thinking."""
        return without_thinking(self.content or "")

    @property
    def is_no_answer(self) -> bool:
        """The length limit was used up before the model said anything."""
        return self.cut_off and not self.words and not self.calls

    def as_message(self) -> Json:
        return {"role": "assistant", "content": self.content or "", **self.echo}


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def answer(self, request: ChatRequest, timeout: float) -> Answer: ...


def request_of(body: Json, sample: int, task_id: str, design: str) -> ChatRequest:
    """The request in a body that somebody else has written."""
    known = "model", "messages", "tools", "response_format", "max_tokens", "max_completion_tokens"
    ours = "seed", "stream", "stream_options"
    return ChatRequest(
        body["model"],
        body["messages"],
        body.get("tools"),
        body.get("response_format"),
        sample,
        body.get("max_tokens") or body.get("max_completion_tokens") or 2000,
        task_id,
        design,
        settings={k: v for k, v in body.items() if k not in known + ours and v is not None},
    )


def without_thinking(content: str) -> str:
    return THINKING.sub("", content, count=1).strip()


def system(text: str) -> Json:
    return {"role": "system", "content": text}


def user(text: str) -> Json:
    return {"role": "user", "content": text}


def assistant(text: str) -> Json:
    return {"role": "assistant", "content": text}


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@dataclass
class Scripted:
    """A stand-in that says what it is told to. For tests and lessons; never among the results."""

    script: Sequence[Answer]
    name: str = "scripted"
    asked: int = 0

    def answer(self, request: ChatRequest, timeout: float) -> Answer:
        if self.asked == len(self.script):
            raise NoRecording("The script has no more answers.")
        self.asked += 1
        return self.script[self.asked - 1]


def calls(tool: str, /, **arguments: object) -> Answer:
    """An answer that asks for one tool."""
    return Answer(calls=(Call(tool, as_text(arguments)),))
