"""The agent: a model has the policy and the tools, and makes all five decisions."""

from larkfield.designs.prompts import initial_messages
from larkfield.models.chat import Json
from larkfield.runtime.episode import Episode
from larkfield.runtime.loop import Dialect, JsonSteps, ToolCalls, loop
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket


def agent(ticket: Ticket, episode: Episode) -> Proposal:
    return until_it_proposes(initial_messages("agent", episode), episode, ToolCalls())


def agent_structured(ticket: Ticket, episode: Episode) -> Proposal:
    """The same loop, for a model that cannot call tools."""
    return until_it_proposes(structured_messages(episode), episode, JsonSteps())


def structured_messages(episode: Episode) -> list[Json]:
    """With no tool calling, the prompt has to describe the tools and the actions."""
    desk = episode.help_desk
    tools = "\n".join(f"- {tool}" for tool in desk.agent_tools)
    actions = "\n".join(
        f"- {name}: {', '.join(list(kind.model_fields)[1:])}"
        for name, kind in desk.kinds_of_action.items()
    )
    return initial_messages("agent_structured", episode, tools=tools, actions=actions)


def until_it_proposes(messages: list[Json], episode: Episode, dialect: Dialect) -> Proposal:
    reads, propose = episode.help_desk.reads.values(), episode.help_desk.propose
    proposal: Proposal = loop(messages, reads, propose, episode, dialect)
    episode.note(proposal, "proposal", "reply", by="model")
    return proposal
