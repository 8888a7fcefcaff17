"""Two ways for a model to name its next step: tool calls, or one JSON object an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from pydantic import BaseModel
from pydantic_core import from_json

from larkfield.models.chat import Answer, Call, Json, as_text, assistant, user
from larkfield.runtime.schema import ANY_JSON, object_of, parse, response_format, schema_of
from larkfield.runtime.tool import Tool


class Dialect(Protocol):
    def offer(self, tools: Sequence[Tool]) -> Json:
        """How a request tells the model which steps there are."""

    def calls_in(self, answer: Answer, turn: int) -> list[Call]:
        """The steps that an answer asks for. Raises a Mistake if it cannot be read."""

    def turn(self, answer: Answer, calls: list[Call], results: list[str]) -> list[Json]:
        """The messages that add these steps and their results to the conversation."""


class ToolCalls:
    """The API's own tool calling."""

    def offer(self, tools: Sequence[Tool]) -> Json:
        return {"tools": [tool.schema for tool in tools]}

    def calls_in(self, answer: Answer, turn: int) -> list[Call]:
        ids = {call.id for call in answer.calls} - {""}
        if len(ids) == len(answer.calls):
            return list(answer.calls)
        # Some servers send no ids, and each result must name its own call.
        return [replace(call, id=f"call_{turn}_{n}") for n, call in enumerate(answer.calls)]

    def turn(self, answer: Answer, calls: list[Call], results: list[str]) -> list[Json]:
        asked = [{"id": c.id, "type": "function", "function": repeated(c)} for c in calls]
        return [{"role": "assistant", "content": answer.content, "tool_calls": asked}] + [
            {"role": "tool", "tool_call_id": call.id, "content": result}
            for call, result in zip(calls, results, strict=True)
        ]


def repeated(call: Call) -> Json:
    """A call as the history repeats it. Servers refuse a history that holds broken JSON."""
    try:
        sound = isinstance(from_json(call.arguments.encode(errors="replace")), dict)
    except ValueError:
        sound = False
    return {"name": call.name, "arguments": call.arguments if sound else "{}"}


class Step(BaseModel, defer_build=True):
    tool: str
    arguments: dict[str, Any] = {}


class NextStep(BaseModel, defer_build=True):
    step: Step


@dataclass(frozen=True)
class JsonSteps:
    """For a model with no tool calling: the server holds each answer to a JSON schema."""

    with_schema: bool = True  # without it, the prompt must show the form

    def offer(self, tools: Sequence[Tool]) -> Json:
        if not self.with_schema:
            return {"response_format": ANY_JSON}
        steps = [
            object_of(tool={"type": "string", "enum": [t.name]}, arguments=schema_of(t.arguments))
            for t in tools
        ]
        return {"response_format": response_format("NextStep", object_of(step={"anyOf": steps}))}

    def calls_in(self, answer: Answer, turn: int) -> list[Call]:
        step = parse(NextStep, answer.content or "").step
        return [Call(step.tool, as_text(step.arguments))]

    def turn(self, answer: Answer, calls: list[Call], results: list[str]) -> list[Json]:
        return [assistant(answer.content or ""), user(f"Result of {calls[0].name}: {results[0]}")]
