"""One design at work on one ticket. Each model call and read goes through here, and is traced."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from larkfield.models.chat import (
    Answer,
    ChatRequest,
    Json,
    Model,
    NoRecording,
    ProviderError,
    user,
)
from larkfield.models.profiles import Profiles
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import Mistake, format_for, parse
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import OUTAGES, Failure, Fault, Tool, awaited, fault_at, is_outage
from larkfield.runtime.trace import (
    Asked,
    Decided,
    Decider,
    Decision,
    Event,
    Read,
    Rejected,
    Run,
    Stop,
)

type Design = Callable[[Ticket, Episode], Proposal | Awaitable[Proposal]]

CUT_OFF = "Your answer was cut off at the length limit. Be shorter."


@dataclass(frozen=True)
class Limits:
    """What one run may use. Each limit has a stop of its own."""

    steps: int = 10  # model calls
    seconds: float = 300
    tokens: int = 40_000
    errors: int = 3  # answers that code could not use
    same_call: int = 2  # a read and one retry


class Stopped(Exception):
    def __init__(self, stop: Stop, message: str) -> None:
        super().__init__(message)
        self.stop = stop


@dataclass
class Episode:
    """What a design works with: `ask`, `ask_for`, `read`, `note` and its `help_desk`."""

    ticket: Ticket
    help_desk: HelpDesk
    model: Model
    writer: Model | None = None  # drafts a workflow's reply, if not the model that decides
    design: str = "design"
    repeat: int = 1
    faults: tuple[Fault, ...] = ()
    limits: Limits = field(default_factory=Limits)
    profiles: Profiles = field(default_factory=Profiles)
    events: list[Event] = field(default_factory=list)
    results: dict[tuple[str, str], list[Any]] = field(default_factory=dict)  # of each distinct read
    uses: Counter[str] = field(default_factory=Counter)  # of each tool
    stopped: Stopped | None = None  # once set, no design can talk its way past it

    @property
    def reads(self) -> list[Read]:
        return [event for event in self.events if isinstance(event, Read)]

    def run(self, design: Design) -> Run:
        try:
            proposal = awaited(design(self.ticket, self))
        except Stopped as stopped:
            self.stopped = self.stopped or stopped
        except Exception as error:
            if not self.stopped:  # a framework wraps our stop in an error of its own
                error.add_note(f"{self.design} raised this on {self.ticket!r}")
                raise
        so_far = self.ticket, self.design, self.model.name, self.repeat, tuple(self.events)
        if self.stopped:
            return Run(*so_far, self.stopped.stop, message=str(self.stopped))
        if not isinstance(proposal, Proposal):
            raise TypeError(f"{self.design} must return a Proposal, not {proposal!r}.")
        flaws = [e.answer.flaw for e in self.events if isinstance(e, Asked) and e.answer]
        why_no_reply = flaws[-1] if flaws and not proposal.reply else ""
        return Run(*so_far, "finished", proposal, why_no_reply, self.faults)

    def ask(
        self,
        messages: list[Json],
        *,
        decides: tuple[Decision, ...] = (),
        model: Model | None = None,
        sample: int | None = None,
        **options: Any,
    ) -> Answer:
        """Call the model. `options` are a request's: tools, response_format, max_tokens."""
        model = model or self.model
        asker: Json = {"task_id": self.ticket.task_id, "design": self.design}
        request = ChatRequest(
            model.name, [*messages], sample=sample or self.repeat, **asker, **options
        )
        return self.send(request, model, decides)

    def send(self, request: ChatRequest, model: Model, decides: tuple[Decision, ...]) -> Answer:
        seconds_left = self.check_limits()
        answer = None
        try:
            answer = model.answer(request, seconds_left)
        except NoRecording as error:
            raise Stopped("no_recording", str(error)) from None
        except ProviderError as error:
            raise Stopped("provider_error", str(error)) from None
        finally:
            prices = self.profiles[model.name].prices
            self.events.append(Asked(request, answer, prices, by="model", decides=decides))
        return answer

    def ask_until[Meaning](
        self,
        understand: Callable[[Answer], Meaning],
        messages: list[Json],
        after_a_mistake: Json | None = None,  # options that change for the further tries
        **options: Any,
    ) -> Meaning:
        """Ask until an answer can be understood. Each mistake is added to `messages`."""
        while True:
            answer = self.ask(messages, **options)  # raises at a limit
            try:
                return understand(require_complete(answer))
            except Mistake as mistake:
                messages += answer.as_message(), user(self.reject(mistake))
                options |= {"decides": ()} | (after_a_mistake or {})

    def ask_for[Shape: BaseModel](
        self, shape: type[Shape], messages: list[Json], **options: Any
    ) -> Shape:
        """Ask for one JSON object of this shape, until the model gives one or a limit ends it."""
        options = {"response_format": format_for(shape)} | options
        return self.ask_until(lambda a: parse(shape, a.words), [*messages], **options)

    def write(self, messages: list[Json], max_tokens: int = 250) -> str | None:
        """Draft the reply to what code has decided. With no recording, the decision stands."""
        try:
            # Sample 1 in every repeat: repeats test decisions, so one draft serves them all.
            answer = self.ask(
                messages, decides=("reply",), model=self.writer, sample=1, max_tokens=max_tokens
            )
        except Stopped as stopped:
            if stopped.stop == "no_recording":
                return None
            raise
        return None if answer.cut_off or answer.flaw else answer.words or None

    def read(self, name: str, /, **arguments: Any) -> Any:
        """Run a tool that code has chosen."""
        tool = self.help_desk.reads[name]
        return self.use(tool, dict(tool.arguments(**arguments)), "code", ("facts",))

    def look_up(self, name: str, /, **arguments: Any) -> Any:
        """Read a record once for the whole ticket. If the service fails, try one more time."""
        tool = self.help_desk.reads[name]
        arguments = dict(tool.arguments(**arguments))
        results = self.earlier(tool, arguments)
        while not results or (len(results) == 1 and is_outage(results[0])):
            self.use(tool, arguments, "code", ("facts",))
        return results[-1]

    def use(self, tool: Tool, arguments: Json, by: Decider, decides: tuple[Decision, ...]) -> Any:
        mode = fault_at(self.faults, tool.name, self.uses[tool.name]) or ""
        self.uses[tool.name] += 1
        failure = Failure(mode, OUTAGES[mode]) if mode in OUTAGES else None
        result = failure or tool.run(self.ticket, arguments)
        self.earlier(tool, arguments).append(result)
        self.events.append(Read(tool.name, arguments, result, by=by, decides=decides))
        return result

    def earlier(self, tool: Tool, arguments: Json) -> list[Any]:
        """What this very call gave, each time that it was made."""
        return self.results.setdefault((tool.name, repr(arguments)), [])

    @property
    def service_down(self) -> bool:
        """Has any read failed on its last try?"""
        return any(is_outage(results[-1]) for results in self.results.values() if results)

    def note(self, what: object, *decides: Decision, by: Decider = "code") -> None:
        """Add a step to the trace, with the decisions that it settles."""
        self.events.append(Decided(what, by=by, decides=decides))

    def reject(self, mistake: Mistake) -> str:
        """Trace a model's mistake, and return the words that tell it so."""
        self.events.append(Rejected(str(mistake), by="code"))
        if sum(isinstance(event, Rejected) for event in self.events) >= self.limits.errors:
            raise Stopped("too_many_errors", f"Too many unusable answers. The last: {mistake}")
        return f"Error: {mistake}"

    def check_limits(self) -> float:
        """Stop the run if it may not make another call. Otherwise give the seconds left."""
        answers = [e.answer for e in self.events if isinstance(e, Asked) and e.answer]
        # Recorded time counts, so a replay stops exactly where its live run did.
        seconds = sum(answer.seconds or 0 for answer in answers)
        tokens = sum((answer.tokens_in or 0) + (answer.tokens_out or 0) for answer in answers)
        if len(answers) >= self.limits.steps:
            raise Stopped("max_steps", f"Reached the limit of {self.limits.steps} model calls.")
        if seconds >= self.limits.seconds:
            raise Stopped("max_time", f"Reached the limit of {self.limits.seconds} seconds.")
        if tokens >= self.limits.tokens:
            raise Stopped("over_budget", f"Reached the limit of {self.limits.tokens} tokens.")
        return self.limits.seconds - seconds


def require_complete(answer: Answer) -> Answer:
    if answer.flaw or answer.cut_off:
        raise Mistake(answer.flaw or CUT_OFF)
    return answer
