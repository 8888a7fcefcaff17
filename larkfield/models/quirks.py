"""Servers refuse different things. One step adapts a request, and what it learns is remembered."""

import re

from pydantic import BaseModel

from larkfield.models.chat import ChatRequest, Json, as_text
from larkfield.models.completions import ROOM_TO_THINK
from larkfield.models.profiles import Profile

MOST_ROOM = 32_000  # tokens
TOO_LONG = re.compile(r"context|too (large|long)", re.IGNORECASE)
OPTIONAL = "seed", "temperature"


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
