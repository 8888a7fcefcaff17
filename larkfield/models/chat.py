"""A request to a chat model, and its answer."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

Json = dict[str, Any]

# Reasoning models count their hidden thinking towards `max_completion_tokens`.
ROOM_TO_THINK = 4000
TEMPERATURE = 0.3  # low, yet above zero so that repeats can differ
NO_TOOL_CALLING = "does not support tools. Use --design agent_structured."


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

    def body(self) -> Json:
        """What the model sees."""
        offers = {"tools": self.tools, "response_format": self.response_format}
        return {"model": self.model, "messages": self.messages} | {
            name: offer for name, offer in offers.items() if offer
        }

    def sent(self, reasons: bool) -> Json:
        """Ollama ignores the newer name for the cap; reasoning models refuse the older one."""
        body = self.body() | {"seed": self.sample}
        if reasons:
            return body | {"max_completion_tokens": self.max_tokens + ROOM_TO_THINK}
        return body | {"max_tokens": self.max_tokens, "temperature": TEMPERATURE}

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


@dataclass(frozen=True)
class Answer:
    content: str | None = None
    calls: tuple[Call, ...] = ()
    cut_off: bool = False
    tokens_in: int | None = None  # None means unknown, here and everywhere
    tokens_out: int | None = None
    seconds: float | None = None
    own: bool = False  # from the learner's recordings, not the shipped ones


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def answer(self, request: ChatRequest, timeout: float) -> Answer: ...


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


def answer_in(completion: Any, seconds: float | None = None) -> Answer:
    """Read a chat completion, as a server or a Batch file gives it."""
    try:
        choice = completion["choices"][0]
        message, usage = choice["message"], completion.get("usage") or {}
        content = message.get("content")
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        tokens = [usage.get("prompt_tokens"), usage.get("completion_tokens")]
        tokens_in, tokens_out = (None if count is None else int(count) for count in tokens)
        return Answer(
            content=None if content is None else sendable(content),
            calls=tuple(call_in(call) for call in message.get("tool_calls") or []),
            cut_off=choice.get("finish_reason") == "length",
            tokens_in=tokens_in,
            tokens_out=tokens_out,
            seconds=seconds,
        )
    except LookupError, TypeError, AttributeError, ValueError:
        raise ProviderError(f"This is no chat completion: {as_text(completion)}") from None


def call_in(call: Json) -> Call:
    function = call["function"]
    arguments = sendable(function.get("arguments") or "{}")
    return Call(sendable(function.get("name") or ""), arguments, sendable(call.get("id") or ""))


def sendable(value: object) -> str:
    """A model can write half an emoji, and then the history could not be sent back."""
    return as_text(value).encode(errors="replace").decode()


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
