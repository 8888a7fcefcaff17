"""The agent: a model has the policy and the tools, and makes all five decisions."""

from larkfield.designs.prompt import opening
from larkfield.models.chat import Json
from larkfield.runtime.dialects import Dialect, JsonSteps, ToolCalls
from larkfield.runtime.episode import Episode
from larkfield.runtime.loop import loop
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket


def agent(ticket: Ticket, episode: Episode) -> Proposal:
    messages = opening("agent", episode, policy=episode.desk.policy)
    return until_it_proposes(messages, episode, ToolCalls())


def agent_structured(ticket: Ticket, episode: Episode) -> Proposal:
    """The same loop, for a model that cannot call tools."""
    return until_it_proposes(structured_opening(episode), episode, JsonSteps())


def structured_opening(episode: Episode) -> list[Json]:
    """With no tool calling, the prompt has to describe the tools and the actions."""
    desk = episode.desk
    tools = "\n".join(f"- {tool}" for tool in desk.agent_tools)
    actions = "\n".join(
        f"- {action.model_fields['tool'].default}: {', '.join(list(action.model_fields)[1:])}"
        for action in desk.actions
    )
    return opening("agent_structured", episode, policy=desk.policy, tools=tools, actions=actions)


def until_it_proposes(messages: list[Json], episode: Episode, dialect: Dialect) -> Proposal:
    proposal: Proposal = loop(messages, episode.desk.agent_tools, episode, dialect)
    episode.note(proposal, "proposal", "reply", by="model")
    return proposal
