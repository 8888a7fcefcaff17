"""The agent loop: ask the model, do what it asks, show it the result, and ask again."""

from collections.abc import Sequence
from typing import Any

from larkfield.models.chat import Call, Json, assistant, user
from larkfield.runtime.dialects import Dialect
from larkfield.runtime.episode import Episode, Stopped, whole
from larkfield.runtime.schema import Mistake, parse
from larkfield.runtime.tool import Tool, result_text
from larkfield.runtime.trace import Decision


def loop(messages: list[Json], tools: Sequence[Tool], episode: Episode, dialect: Dialect) -> Any:
    """Run until the model calls the last of the tools, and give that tool's result."""
    offer, last = dialect.offer(tools), tools[-1]
    decides: tuple[Decision, ...] = ("request",)
    while True:
        answer = episode.ask(messages, decides=decides, **offer)  # raises at a limit
        decides = ()
        try:
            calls = dialect.calls_in(whole(answer), len(messages))
            if not calls:
                raise Mistake(f"Answer with a tool call. To finish, call `{last.name}`.")
        except Mistake as mistake:
            messages = [*messages, assistant(answer.content or ""), user(episode.reject(mistake))]
            continue
        results = []
        for call in calls:
            try:
                if call.name == last.name:
                    return finish(call, last, alone=len(calls) == 1)
                results.append(read(call, tools, episode))
            except Mistake as mistake:
                results.append(episode.reject(mistake))
        messages = [*messages, *dialect.turn(answer, calls, results)]


def read(call: Call, tools: Sequence[Tool], episode: Episode) -> str:
    *reads, last = (tool.name for tool in tools)
    if call.name not in reads:
        raise Mistake(f"There is no tool `{call.name}`. Use {', '.join(reads)} or {last}.")
    arguments = dict(parse(episode.desk.reads[call.name].arguments, call.arguments))
    if len(episode.earlier(call.name, arguments)) >= episode.limits.same_call:
        raise Stopped("no_progress", f"The model kept making the same call of {call.name}.")
    names_a_record = any(name.endswith("_id") for name in arguments)
    decides: tuple[Decision, ...] = ("record", "facts") if names_a_record else ("facts",)
    return result_text(episode.use(call.name, arguments, "model", decides))


def finish(call: Call, tool: Tool, alone: bool) -> Any:
    if not alone:
        raise Mistake(f"Call `{tool.name}` alone, after you have seen the results of your reads.")
    arguments = dict(parse(tool.arguments, call.arguments))
    try:
        return tool.function(**arguments)
    except ValueError as error:
        raise Mistake(str(error)) from None
