"""Measure the agent that you already have: its calls go through the episode, as ours do."""

import inspect
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

from pydantic_core import to_json

from larkfield.models.chat import Answer, Call, ChatRequest, Json, request_of
from larkfield.runtime.episode import Episode, Stopped
from larkfield.runtime.loop import ToolCalls, decisions_in, repeated, with_calls
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import Mistake, parse
from larkfield.runtime.tool import Tool, result_text
from larkfield.runtime.trace import Read
lazy from larkfield.models.clients import async_client_of, client_of


class Bridge:
    """What an outside agent needs of an episode: an OpenAI client, tools, and a way to propose."""

    def __init__(self, episode: Episode) -> None:
        self.episode, self.proposed = episode, list[Proposal]()
        self.model = episode.model.name
        self.awaiting: dict[str, tuple[Call, int]] = {}  # each call, and its tool's uses until then

    @cached_property
    def client(self) -> Any:
        """An `openai.OpenAI`. Whichever model it is asked for, the episode's answers."""
        return client_of(self.complete)

    @cached_property
    def async_client(self) -> Any:
        """The same, as an `openai.AsyncOpenAI`."""
        return async_client_of(self.complete)

    @cached_property
    def tools(self) -> list[Callable[..., str]]:
        """The help desk's read tools and `propose`, as plain typed functions."""
        return [self.as_function(tool) for tool in self.episode.help_desk.agent_tools]

    @property
    def proposal(self) -> Proposal:
        """What the agent gave to `propose`."""
        if not self.proposed:
            raise Stopped("no_progress", "The agent ended without calling `propose`.")
        self.episode.note(self.proposed[-1], "proposal", "reply", by="model")
        return self.proposed[-1]

    def complete(self, body: Json) -> tuple[int, Json]:
        episode = self.episode
        self.trace_results(body["messages"])
        asker = episode.repeat, episode.ticket.task_id, episode.design
        request = request_of(body | {"model": self.model}, *asker)
        try:
            answer = episode.send(request, episode.model, () if episode.events else ("request",))
        except Stopped as stopped:
            episode.stopped = stopped
            return 400, {"error": {"message": str(stopped)}}
        calls = ToolCalls().calls_in(answer, len(request.messages))
        self.awaiting |= {call.id: (call, episode.uses[call.name]) for call in calls}
        return 200, completion_of(request, answer, calls)

    def trace_results(self, messages: list[Json]) -> None:
        """A tool of the framework's own shows only in the next request, which holds its result."""
        for message in messages:
            if asked := self.awaiting.pop(message.get("tool_call_id", ""), None):
                call, uses = asked
                if self.episode.uses[call.name] == uses and call.name != "propose":
                    arguments = json.loads(repeated(call)["arguments"])
                    decides, result = decisions_in(arguments), message.get("content")
                    read = Read(call.name, arguments, result, by="model", decides=decides)
                    self.episode.events.append(read)

    def as_function(self, tool: Tool) -> Callable[..., str]:
        whole = inspect.signature(tool.function, eval_str=True).parameters
        chosen = inspect.Signature([whole[name] for name in tool.arguments.model_fields])

        def function(*args: Any, **kwargs: Any) -> str:
            try:
                given = to_json(chosen.bind_partial(*args, **kwargs).arguments).decode()
                arguments = dict(parse(tool.arguments, given))
                if tool.name == "propose":
                    self.proposed.append(tool.function(**arguments))
                    return "Proposed. Your work is done."
            except (Mistake, TypeError, ValueError) as mistake:
                return self.episode.reject(Mistake(mistake))
            return result_text(self.episode.use(tool, arguments, "model", decisions_in(arguments)))

        function.__name__ = function.__qualname__ = tool.name
        function.__doc__ = tool.description or tool.name
        function.__annotations__ = {name: whole[name].annotation for name in chosen.parameters}
        function.__signature__ = chosen  # type: ignore[attr-defined]
        return function


def completion_of(request: ChatRequest, answer: Answer, calls: list[Call]) -> Json:
    message = with_calls(answer, calls) if calls else answer.as_message()
    for index, call in enumerate(message.get("tool_calls", [])):
        call["index"] = index  # which a stream needs
    finish = "length" if answer.cut_off else "tool_calls" if calls else "stop"
    tokens_in, tokens_out = answer.tokens_in or 0, answer.tokens_out or 0  # for the framework alone
    return {
        "id": request.key,
        "object": "chat.completion",
        "created": 1,
        "model": request.model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": tokens_in,
            "completion_tokens": tokens_out,
            "total_tokens": tokens_in + tokens_out,
        },
    }
