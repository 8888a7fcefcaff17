"""A tool is a typed function with a docstring. The model asks for it; our code runs it."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal
lazy import asyncio

from pydantic import BaseModel, Field, create_model
from pydantic_core import to_json

from larkfield.models.budget import in_background
from larkfield.models.chat import Json
from larkfield.runtime.schema import schema_of
from larkfield.runtime.ticket import Ticket


@dataclass(frozen=True)
class Failure:
    """A read that did not work. It is a result like any other, so a model can act on it."""

    error: str
    message: str


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]
    function: Callable[..., Any]
    takes_ticket: bool = False
    given: Collection[str] = ()  # the parameters that code has filled in

    def __str__(self) -> str:
        """The tool as a prompt describes it."""
        return f"{self.name}({', '.join(self.arguments.model_fields)}): {self.description}"

    @cached_property
    def schema(self) -> Json:
        about = {"name": self.name, "description": self.description}
        return {"type": "function", "function": about | {"parameters": schema_of(self.arguments)}}

    def run(self, ticket: Ticket, arguments: Json) -> Any:
        given = {"ticket": ticket} if self.takes_ticket else {}
        return awaited(self.function(**arguments, **given))


def awaited(result: Any) -> Any:
    """A tool or a design may be async. It gets a loop of its own: a notebook's is busy."""
    if inspect.iscoroutine(result):
        return in_background(partial(asyncio.run, result)).result()
    return result


def tool(function: Callable[..., Any], **given: Any) -> Tool:
    """Make a tool. A model chooses every argument but `ticket` and those given here."""
    parameters = inspect.signature(function, eval_str=True).parameters
    fields: Json = {}
    for name, parameter in parameters.items():
        if name == "ticket" or name in given:
            continue
        if parameter.annotation is parameter.empty:
            raise TypeError(f"the tool {function.__name__} needs a type on `{name}`.")
        required = parameter.default is parameter.empty
        fields[name] = parameter.annotation, ... if required else parameter.default
    arguments = create_model(function.__name__, **fields)
    schema_of(arguments)  # a type that no server takes is refused now, not in the middle of a run
    return Tool(
        name=function.__name__,
        description=" ".join((function.__doc__ or "").split()),
        arguments=arguments,
        function=partial(function, **given),
        takes_ticket="ticket" in parameters,
        given=tuple(given),
    )


def result_text(result: object) -> str:
    """A tool's result as the model reads it."""
    return to_json(result, exclude_none=True, fallback=plain_value).decode()


def plain_value(value: Any) -> Any:
    """A tool that is built on pandas gives tables, columns and NumPy's numbers."""
    if hasattr(value, "columns"):
        return value.to_dict("records")
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a tool's result cannot hold a {type(value).__name__}. Use a dict.")


class Fault(BaseModel, frozen=True):
    """A simulated outage: the first `times` calls of a tool fail, or all of them."""

    tool: str
    mode: Literal["timeout", "unavailable", "denied", "timeout_before_write", "timeout_after_write"]
    times: int | None = Field(default=None, ge=0)


OUTAGES = {
    "timeout": "The service did not answer in time.",
    "unavailable": "The service is unavailable.",
    "denied": "The service denied access.",
}


def is_outage(result: object) -> bool:
    return isinstance(result, Failure) and result.error in OUTAGES


def fault_at(faults: tuple[Fault, ...], name: str, earlier_calls: int) -> str | None:
    """The mode of the fault that this call meets, if any. A tool's faults come in turn."""
    for fault in faults:
        if fault.tool == name:
            if fault.times is None or earlier_calls < fault.times:
                return fault.mode
            earlier_calls -= fault.times
    return None
