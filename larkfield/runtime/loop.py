"""The agent loop: ask the model, do what it asks, show it the result, and ask again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from pydantic import BaseModel
from pydantic_core import from_json

from larkfield.models.chat import Answer, Call, Json, as_text, user
from larkfield.runtime.episode import Episode, Stopped
from larkfield.runtime.schema import ANY_JSON, Mistake, object_of, parse, response_format, schema_of
from larkfield.runtime.tool import Tool, result_text
from larkfield.runtime.trace import Decision


def loop(
    messages: list[Json], reads: Iterable[Tool], finish: Tool, episode: Episode, dialect: Dialect
) -> Any:
    """Run the reads that the model asks for, until it calls `finish`. Gives that tool's result."""
    messages, tools = [*messages], {tool.name: tool for tool in (*reads, finish)}
    offer = dialect.offer([*tools.values()])

    def understand(answer: Answer) -> tuple[Answer, list[Call]]:
        if calls := dialect.calls_in(answer, len(messages)):
            return answer, calls
        raise Mistake(f"Answer with a tool call. To finish, call `{finish.name}`.")

    decides: tuple[Decision, ...] = ("request",)
    while True:
        answer, calls = episode.ask_until(understand, messages, decides=decides, **offer)
        decides, results = (), []
        for call in calls:
            try:
                if call.name == finish.name:
                    return result_of(call, finish, alone=len(calls) == 1)
                results.append(read(call, tools, episode))
            except Mistake as mistake:
                results.append(episode.reject(mistake))
        messages += dialect.turn(answer, calls, results)


def read(call: Call, tools: Mapping[str, Tool], episode: Episode) -> str:
    if call.name not in tools:
        *others, last = tools
        raise Mistake(f"There is no tool `{call.name}`. Use {', '.join(others)} or {last}.")
    tool = tools[call.name]
    arguments = dict(parse(tool.arguments, call.arguments))
    if len(episode.earlier(tool, arguments)) >= episode.limits.same_call:
        raise Stopped("no_progress", f"The model kept making the same call of {call.name}.")
    return result_text(episode.use(tool, arguments, "model", decisions_in(arguments)))


def decisions_in(arguments: Json) -> tuple[Decision, ...]:
    """Whoever chooses a read chooses the facts; and with an id in it, the record too."""
    return ("record", "facts") if any(name.endswith("_id") for name in arguments) else ("facts",)


def result_of(call: Call, finish: Tool, alone: bool) -> Any:
    if not alone:
        raise Mistake(f"Call `{finish.name}` alone, after you have seen the results of your reads.")
    arguments = dict(parse(finish.arguments, call.arguments))
    try:
        return finish.function(**arguments)
    except ValueError as error:
        raise Mistake(str(error)) from None


class Dialect(Protocol):
    """How a model names its next step: by tool calls, or by one JSON object an answer."""

    def offer(self, tools: Sequence[Tool]) -> Json:
        """How a request tells the model which steps there are."""

    def calls_in(self, answer: Answer, turn: int) -> list[Call]:
        """The steps that an answer asks for. Raises a Mistake if it cannot be read."""

    def turn(self, answer: Answer, calls: list[Call], results: list[str]) -> list[Json]:
        """The messages that add these steps and their results to the conversation."""


class ToolCalls:
    """The API's own tool calling."""

    def offer(self, tools: Sequence[Tool]) -> Json:
        return {"tools": [tool.schema for tool in tools], "needs_call": True}

    def calls_in(self, answer: Answer, turn: int) -> list[Call]:
        ids = {call.id for call in answer.calls} - {""}
        if len(ids) == len(answer.calls):
            return list(answer.calls)
        # Some servers send no ids, and each result must name its own call.
        return [replace(call, id=f"call_{turn}_{n}") for n, call in enumerate(answer.calls)]

    def turn(self, answer: Answer, calls: list[Call], results: list[str]) -> list[Json]:
        return [with_calls(answer, calls)] + [
            {"role": "tool", "tool_call_id": call.id, "content": result}
            for call, result in zip(calls, results, strict=True)
        ]


def with_calls(answer: Answer, calls: Sequence[Call]) -> Json:
    asked = [{"id": c.id, "type": "function", "function": repeated(c), **c.echo} for c in calls]
    return answer.as_message() | {"content": answer.content, "tool_calls": asked}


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

    with_schema: bool = True  # or only the prompt says which steps there are, in fewer tokens

    def offer(self, tools: Sequence[Tool]) -> Json:
        if not self.with_schema:
            return {"response_format": ANY_JSON}
        steps = [
            object_of(tool={"type": "string", "enum": [t.name]}, arguments=schema_of(t.arguments))
            for t in tools
        ]
        return {"response_format": response_format("NextStep", object_of(step={"anyOf": steps}))}

    def calls_in(self, answer: Answer, turn: int) -> list[Call]:
        step = parse(NextStep, answer.words).step
        return [Call(step.tool, as_text(step.arguments))]

    def turn(self, answer: Answer, calls: list[Call], results: list[str]) -> list[Json]:
        return [answer.as_message(), user(f"Result of {calls[0].name}: {results[0]}")]
