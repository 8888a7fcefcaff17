"""All that a design may know of a business: its policy, what it can read, what it can change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, reduce
from operator import or_
from typing import Annotated, Any

from pydantic import Field

from larkfield.models.chat import Json
from larkfield.runtime.proposal import Action, Outcome, Proposal
from larkfield.runtime.tool import Tool, tool


@dataclass(frozen=True)
class HelpDesk:
    policy: str
    tools: Sequence[Tool | Callable[..., Any]]  # a typed function with a docstring will do
    actions: Sequence[type[Action]]
    routes: Sequence[Callable[..., Proposal]] = ()  # for a router: see designs/routes.py
    name: str = "your help desk"
    worth: Callable[[Action], Decimal] | None = None  # the dollars at stake in an action
    examples: Mapping[str, list[Json]] = field(default_factory=dict)  # worked turns, by prompt
    knows_customer: Callable[[str], bool] | None = None
    flaw_in: Callable[[Action], str] | None = None  # why a label's action cannot be right, or ""

    def __post_init__(self) -> None:
        names = [kind.model_fields["tool"].default for kind in self.actions]
        if not names or not all(isinstance(name, str) for name in names):
            raise TypeError('Give each action a field such as `tool: Literal["pay"] = "pay"`.')

    @cached_property
    def reads(self) -> dict[str, Tool]:
        made = (given if isinstance(given, Tool) else tool(given) for given in self.tools)
        return {read.name: read for read in made}

    @cached_property
    def any_action(self) -> Any:
        """The type of one action: whichever kind its `tool` field names."""
        return Annotated[reduce(or_, self.actions), Field(discriminator="tool")]

    @cached_property
    def propose(self) -> Tool:
        """The tool with which an agent ends its run."""
        action = self.any_action

        def propose(
            why: Annotated[str, Field(description="The facts that decide it, in a sentence.")],
            rule: Annotated[str, Field(description="The id of the policy's rule that applies.")],
            outcome: Outcome,
            actions: list[action],  # type: ignore[valid-type]
            reply: Annotated[str, Field(description="A short reply to the customer.")],
        ) -> Proposal:
            """Give your decision and end the run. Only `resolve` has actions."""
            return Proposal(outcome, rule, why, tuple(actions), reply.strip() or None)

        return tool(propose)

    @cached_property
    def agent_tools(self) -> list[Tool]:
        return [*self.reads.values(), self.propose]
