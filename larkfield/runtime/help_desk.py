"""All that the engine knows of a business: its policy, what it can read, what it can change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import cached_property, reduce
from operator import or_
from typing import Annotated, Any

from pydantic import Field

from larkfield.models.chat import Json
from larkfield.runtime.proposal import Action, Outcome, Proposal
from larkfield.runtime.ticket import Language, Ticket
from larkfield.runtime.tool import Tool, tool


@dataclass(frozen=True)
class HelpDesk:
    """A policy, tools that read, the actions that may be proposed, and routes that decide.

    The rest is optional, and docs/own-help-desk.md explains each part.
    """

    policy: str
    tools: Sequence[Tool | Callable[..., Any]]  # a typed function with a docstring will do
    actions: Sequence[type[Action]]
    routes: Sequence[Callable[..., Proposal]] = ()
    name: str = "your help desk"
    worth: Callable[[Any], Decimal | float] | None = None  # the dollars at stake in an action
    _: KW_ONLY
    check: Callable[..., str | None] | None = None  # (episode, actions) -> why not, if anything
    replies: bool = True  # False for a job that answers nobody, such as sorting requests
    designs: Sequence[Callable[..., Proposal]] = ()  # listed before the general ones

    # For the approval desk
    approval_limits: Mapping[str, float | Decimal] = frozendict(approver=Decimal("Infinity"))
    pays_out: Callable[[Any], Decimal] | None = None  # what counts towards a limit, if not `worth`
    make_change: Callable[[str, Any, Ticket], object] | None = None  # once for each operation id
    was_made: Callable[[str], bool] | None = None  # do the records show this operation id?
    describe: Callable[[Any], str] = str  # a record, as an approver sees it

    # Its own words, in place of the general ones
    prompts: Mapping[str, str] = frozendict()
    examples: Mapping[str, list[Json]] = frozendict()  # worked turns, by prompt
    reader: Callable[..., Any] | None = None  # the router's: (ticket, episode) -> Reading
    briefing: Callable[[Proposal, Language], str] | None = None  # what the reply's writer is told

    # To refuse a file of tasks that is not this help desk's
    find_customer: Callable[[str], str | None] | None = None  # the id as its records spell it
    flaw_in: Callable[[Action], str] | None = None  # why a label's action cannot be right, or ""

    def __post_init__(self) -> None:
        if not self.actions or not all(isinstance(name, str) for name in self.kinds_of_action):
            raise TypeError('Give each action a field such as `tool: Literal["pay"] = "pay"`.')
        _ = self.reads  # a tool that cannot be offered to a model is refused at once

    @cached_property
    def kinds_of_action(self) -> dict[str, type[Action]]:
        return {kind.model_fields["tool"].default: kind for kind in self.actions}

    @cached_property
    def reads(self) -> dict[str, Tool]:
        made = (given if isinstance(given, Tool) else tool(given) for given in self.tools)
        return {read.name: read for read in made}

    @cached_property
    def propose(self) -> Tool:
        """The tool with which an agent ends its run."""
        action: Any = Annotated[reduce(or_, self.actions), Field(discriminator="tool")]

        def propose(
            why: Annotated[str, Field(description="The facts that decide it, in a sentence.")],
            rule: Annotated[str, Field(description="The id of the policy's rule that applies.")],
            outcome: Outcome,
            actions: list[action],
            reply: Annotated[str, Field(description="A short reply to the customer.")],
        ) -> Proposal:
            """Give your decision and end the run. Only `resolve` has actions."""
            return Proposal(outcome, rule, why, tuple(actions), reply.strip() or None)

        return tool(propose) if self.replies else tool(propose, reply="")

    @cached_property
    def agent_tools(self) -> list[Tool]:
        return [*self.reads.values(), self.propose]
