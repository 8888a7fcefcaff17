"""Chat logs as runs, so that an agent which ran elsewhere can be scored and explored."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field

from larkfield.files import BadInput, checked, json_lines
from larkfield.models.chat import Answer, Call, ChatRequest, Json, as_text
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.trace import Asked, Event, Read, Run, Said


class Part(BaseModel):
    type: Literal["text", "input_text", "output_text", "image_url", "input_audio", "file"]
    text: str | None = None


class Function(BaseModel):
    name: str
    arguments: Any = None


class ToolCall(BaseModel):
    id: str | None = None
    function: Function


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Any = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None
    function_call: None = None  # the older form; passed over, it would hide a change


class Log(BaseModel, coerce_numbers_to_str=True):
    messages: list[Json] = Field(validation_alias=AliasChoices("messages", "traj"), min_length=1)
    task_id: str | None = Field(None, validation_alias=AliasChoices("task_id", "id"))
    customer_id: str = "unknown"
    model: str | None = None


def read_logs(
    source: Path | str | Iterable[Json | list[Json]], design: str = "agent", model: str = "unknown"
) -> list[Run]:
    """A run for each conversation in OpenAI's chat format. Those with one id are its repeats."""
    if isinstance(source, Path | str):
        placed: list[tuple[str, Any]] = list(json_lines(Path(source)))
    else:
        placed = [(f"Conversation {n}", record) for n, record in enumerate(source, 1)]
    if not placed:
        raise BadInput(f"{source}: there is no conversation in it.")
    if "role" in placed[0][1]:  # these are the messages of one conversation
        placed = [(str(source)[:200], [message for _, message in placed])]
    runs, repeats = [], Counter[str]()
    for number, (place, record) in enumerate(placed, 1):
        log = checked(Log, place, {"messages": record} if isinstance(record, list) else record)
        task_id, name = log.task_id or f"no. {number}", log.model or model
        repeats[task_id] += 1
        events = tuple(events_in(log.messages, name, place))
        said = (event for event in events if isinstance(event, Said) and event.by == "customer")
        ticket = Ticket(task_id, log.customer_id, next((event.words for event in said), ""))
        runs.append(Run(ticket, design, name, repeats[task_id], events, "finished"))
    return runs


def events_in(messages: list[Json], model: str, place: str) -> Iterator[Event]:
    waiting: list[Call] = []  # for their results
    for number, given in enumerate(messages):
        here = f"{place}, message {number + 1}"
        message = checked(Message, here, given)
        words = words_in(message.content, here)
        if message.role == "tool":
            # Some logs use an id twice, or have none. Then results come in their calls' order.
            call = next((c for c in waiting if message.tool_call_id in (c.id, None)), None)
            if call is None:
                raise BadInput(f"{here}: this result answers no call of the message before it.")
            waiting.remove(call)
            yield read(call, words)
        elif message.role == "assistant":
            yield from (read(call, None) for call in waiting)
            waiting = [
                Call(call.function.name, as_text(call.function.arguments or {}), call.id or "")
                for call in message.tool_calls or ()
            ]
            request = ChatRequest(model, messages[:number])
            yield Asked(request, Answer(words or None, tuple(waiting)), by="model")
            yield from [Said(words, by="model")] if words else []
        elif message.role == "user":
            yield from (read(call, None) for call in waiting)
            waiting = []
            yield Said(words, by="customer")
    yield from (read(call, None) for call in waiting)


def words_in(content: Any, place: str) -> str:
    if not (
        isinstance(content, list) and all(isinstance(p, dict) and "type" in p for p in content)
    ):
        return "" if content is None else as_text(content)
    parts = (checked(Part, place, part) for part in content)
    return "\n".join(f"[{part.type}]" if part.text is None else part.text for part in parts)


def read(call: Call, result: str | None) -> Read:
    """A call with no logged result still counts: it may have gone through."""
    with suppress(ValueError):
        if isinstance(arguments := json.loads(call.arguments), dict):
            return Read(call.name, arguments, result, by="model")
    return Read(call.name, {"unreadable": call.arguments}, result, by="model")
