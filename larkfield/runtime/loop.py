"""The agent loop: ask the model, do what it asks, show it the result, and ask again."""

from larkfield.models.chat import Call, Json, assistant, user
from larkfield.runtime.dialects import Dialect
from larkfield.runtime.episode import Episode, Stopped, whole
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import Mistake, parse
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import Decision


def loop(messages: list[Json], episode: Episode, dialect: Dialect) -> Proposal:
    """Run until the model proposes. The episode's limits end a run that never does."""
    offer = dialect.offer(episode.desk)
    decides: tuple[Decision, ...] = ("request",)
    while True:
        answer = episode.ask(messages, decides=decides, **offer)
        decides = ()
        try:
            calls = dialect.calls_in(whole(answer), len(messages))
        except Mistake as mistake:
            messages = [*messages, assistant(answer.content or ""), user(episode.reject(mistake))]
            continue
        results = []
        for call in calls:
            try:
                if call.name == "propose":
                    return propose(call, episode, alone=len(calls) == 1)
                results.append(read(call, episode))
            except Mistake as mistake:
                results.append(episode.reject(mistake))
        messages = [*messages, *dialect.turn(answer, calls, results)]


def read(call: Call, episode: Episode) -> str:
    tools = episode.desk.reads
    if call.name not in tools:
        raise Mistake(f"There is no tool `{call.name}`. Use {', '.join(tools)} or propose.")
    arguments = dict(parse(tools[call.name].arguments, call.arguments))
    if len(episode.earlier(call.name, arguments)) >= episode.limits.same_call:
        raise Stopped("no_progress", f"The model kept making the same call of {call.name}.")
    names_a_record = any(name.endswith("_id") for name in arguments)
    decides: tuple[Decision, ...] = ("record", "facts") if names_a_record else ("facts",)
    return result_text(episode.use(call.name, arguments, "model", decides))


def propose(call: Call, episode: Episode, alone: bool) -> Proposal:
    if not alone:
        raise Mistake("Call `propose` alone, after you have seen the results of your reads.")
    tool = episode.desk.propose
    arguments = dict(parse(tool.arguments, call.arguments))
    try:
        proposal: Proposal = tool.function(**arguments)
    except ValueError as error:
        raise Mistake(str(error)) from None
    episode.note(proposal, "proposal", "reply", by="model")
    return proposal
