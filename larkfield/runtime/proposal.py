"""What a design gives back. A proposal changes nothing until a person approves it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from pydantic import BaseModel, ConfigDict

Outcome = Literal["resolve", "reply_only", "ask_customer", "hand_to_person"]


class Action(BaseModel):
    """One change to the records. Each kind narrows `tool` to its own name, and adds fields."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    tool: str
    # A pattern for how a reply speaks of this kind of action, if not in the words of its name.
    spoken_of: ClassVar[str] = ""

    # By value alone: a notebook's cell that is run again makes a new class for the same action.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    @classmethod
    def is_among(cls, actions: Iterable[Action]) -> bool:
        return any(action.tool == cls.model_fields["tool"].default for action in actions)

    def __str__(self) -> str:
        fields = (f"{name}={value}" for name, value in self if name != "tool" and value is not None)
        return f"{self.tool}({', '.join(fields)})"

    def in_words(self) -> str:
        """The action as a customer is told of it, after "we will"."""
        values = ", ".join(str(v) for name, v in self if name != "tool" and v is not None)
        return f"make this change: {self.tool}{f' ({values})' if values else ''}".replace("_", " ")

    def repeats(self, earlier: Action) -> bool:
        """Is this the remedy that another request of the same ticket has already earned?"""
        return self == earlier


@dataclass(frozen=True)
class Proposal:
    """A decision on a ticket: its outcome, the rule that applies, why, and any actions."""

    outcome: Outcome
    rule: str
    why: str
    actions: tuple[Action, ...] = ()
    reply: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "actions", tuple(self.actions))  # a list will do
        if self.outcome not in get_args(Outcome):
            raise ValueError(f"The outcome is one of {', '.join(get_args(Outcome))}.")
        if (self.outcome == "resolve") != bool(self.actions):
            raise ValueError("`resolve` needs at least one action, and no other outcome has any.")

    def __str__(self) -> str:
        return "; ".join([f"{self.outcome} ({self.rule})", *map(str, self.actions)])


class Stuck(Proposal):
    """A route's verdict that a closer look at the records might improve on.

    `guarded` then sends in its investigator. In any other design, the verdict stands as it is.
    """


def person(rule: str, why: str) -> Proposal:
    """Hand the ticket to a person."""
    return Proposal("hand_to_person", rule, why)
