"""A chat completion on the wire: a request that suits the server, and the answer read from it.

Servers refuse different things. One step adapts a request, and what it learns is remembered.
"""

import json
import re
from typing import Any

from pydantic import BaseModel

from larkfield.models.chat import (
    THINKING,
    Answer,
    Call,
    ChatRequest,
    Json,
    ProviderError,
    as_text,
    without_thinking,
)
from larkfield.models.profiles import Profile

MOST_ROOM = 32_000  # tokens
TOO_LONG = re.compile(r"context|too (large|long)", re.IGNORECASE)
OPTIONAL = "seed", "temperature"
ROOM_TO_THINK = 4000  # tokens; a model's thinking counts towards the limit on its answer
ECHOED = "extra_content", "reasoning_content", "reasoning_details", "thinking_blocks"
# Servers have many words for each way that an answer can end. Any other word is a failure.
CUT_OFF = re.compile("length|max_tokens")
FINISHED = re.compile(r"^(stop|end|eos|complete|$)|tool|function")
FILTERED = re.compile("filter|safety|refusal|recitation|prohibited|block")


class Quirks(BaseModel, frozen=True):
    refuses: frozenset[str] = frozenset()  # fields, and kinds of response format
    room: int = 0  # tokens to think with, beyond the limit on the answer
    calls_tools: bool = False  # known to; False is "not seen yet"

    def __or__(self, other: Quirks) -> Quirks:
        return Quirks(
            refuses=self.refuses | other.refuses,
            room=max(self.room, other.room),
            calls_tools=self.calls_tools or other.calls_tools,
        )


def body_for(request: ChatRequest, profile: Profile, quirks: Quirks) -> Json:
    # Ollama ignores the newer name for the limit, and reasoning models refuse the older one.
    limit = "max_completion_tokens" if "max_tokens" in quirks.refuses else "max_tokens"
    body = {"seed": request.sample, "temperature": profile.temperature} | request.body()
    body |= {"model": profile.served_as or profile.name, limit: request.max_tokens + quirks.room}
    body["messages"] = [*map(never_empty, request.messages)]
    if (wanted := request.response_format) and wanted["type"] in quirks.refuses:
        body = in_another_format(body, wanted, quirks)
    return {name: value for name, value in body.items() if name not in quirks.refuses}


def never_empty(message: Json) -> Json:
    if message["role"] != "assistant" or message.get("content"):
        return message
    return message | {"content": None if message.get("tool_calls") else "(no answer)"}


def in_another_format(body: Json, wanted: Json, quirks: Quirks) -> Json:
    """The other JSON mode, or none. A schema that cannot be enforced is shown to the model."""
    if schema := wanted.get("json_schema", {}).get("schema"):
        first, *rest = body["messages"]
        shown = f"{as_text(first['content'])}\n\nAnswer as JSON in this schema: {as_text(schema)}"
        body = body | {"messages": [first | {"content": shown}, *rest]}
    any_object = {"name": "answer", "schema": {"type": "object"}}
    modes = {"type": "json_object"}, {"type": "json_schema", "json_schema": any_object}
    left = [{"response_format": mode} for mode in modes if mode["type"] not in quirks.refuses]
    return {k: v for k, v in body.items() if k != "response_format"} | (left[0] if left else {})


def after_refusal(quirks: Quirks, body: Json, said: str) -> Quirks:
    """Leave out what the server's complaint names, whatever else it says."""
    if TOO_LONG.search(said):  # such a complaint names the limit, and is about one ticket
        return quirks
    if "max_tokens" in body and "max_completion_tokens" in said:
        return quirks | Quirks(refuses=frozenset({"max_tokens"}), room=ROOM_TO_THINK)
    named = {name for name in OPTIONAL if name in body and re.search(rf"(?i)\b{name}\b", said)}
    if "response_format" in body and re.search(
        r"(?i)response.format|json.(object|schema|mode)", said
    ):
        named.add(body["response_format"]["type"])
    return quirks | Quirks(refuses=frozenset(named))


def with_more_room(quirks: Quirks) -> Quirks:
    return quirks | Quirks(room=min(max(ROOM_TO_THINK, 4 * quirks.room), MOST_ROOM))


class NoRoom(ProviderError):
    """The model's thinking left no room for its answer."""


class BrokeOff(ProviderError):
    """The server failed in the middle of an answer. Another try may do."""


class Filtered(ProviderError):
    """The server will not answer this one ticket."""


def answer_in(completion: Any, seconds: float | None = None) -> Answer:
    try:
        return read_choice(completion["choices"][0], completion.get("usage") or {}, seconds)
    except LookupError, TypeError, AttributeError, ValueError:
        if isinstance(completion, dict) and completion.get("error"):
            raise BrokeOff(f"The server failed: {as_text(completion['error']):.300}") from None
        raise ProviderError(
            f"This is no chat completion: {as_text(completion):.300} "
            "Check that `base_url=` names an OpenAI-compatible server."
        ) from None


def read_choice(choice: Json, usage: Json, seconds: float | None) -> Answer:
    finish = str(choice.get("finish_reason") or "").lower()
    cut_off = bool(CUT_OFF.search(finish))
    if choice.get("error") or not (cut_off or FINISHED.search(finish)):
        if FILTERED.search(finish):
            raise Filtered(f"The server's filter stopped the answer ({finish}).")
        cause = as_text(choice.get("error") or finish)
        raise BrokeOff(f"The server broke off its answer ({cause:.300}). Try again later.")
    message = choice["message"]
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    tokens_in, tokens_out = tokens_of(usage)
    refusal = message.get("refusal")
    answer = Answer(
        content=None if content is None else without_thinking(sendable(content)),
        calls=tuple(call_in(call) for call in message.get("tool_calls") or []),
        cut_off=cut_off,
        tokens_in=tokens_in,
        tokens_out=tokens_out,
        seconds=seconds,
        flaw=f"The model refused: {sendable(refusal)}" if refusal else "",
        echo=echo_in(message),
    )
    thought = (
        THINKING.match(str(content))
        or any(message.get(name) for name in ("reasoning", "reasoning_content"))
        or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        or tokens_out != usage.get("completion_tokens")
    )
    if answer.is_no_answer or (cut_off and thought):
        raise NoRoom("The model's thinking used up the length limit. Turn its thinking down.")
    return answer


def tokens_of(usage: Json) -> tuple[int | None, int | None]:
    counts = (usage.get(f"{part}_tokens") for part in ("prompt", "completion", "total"))
    tokens_in, tokens_out, both = (None if count is None else int(count) for count in counts)
    if tokens_in is not None and both:  # some count thinking in the total alone
        tokens_out = max(tokens_out or 0, both - tokens_in)
    return tokens_in, tokens_out


def call_in(call: Json) -> Call:
    function = call["function"]
    name, arguments = function.get("name") or "", function.get("arguments") or "{}"
    return Call(sendable(name), sendable(arguments), sendable(call.get("id") or ""), echo_in(call))


def echo_in(part: Json) -> Json:
    echo: Json = json.loads(sendable({k: part[k] for k in ECHOED if part.get(k) is not None}))
    return echo


def sendable(value: object) -> str:
    """A model can write half an emoji, and then the history could not be sent back."""
    return as_text(value).encode(errors="replace").decode()
