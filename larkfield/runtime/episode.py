"""One design at work on one ticket. Each model call and read goes through here, and is traced."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from larkfield.models.chat import (
    Answer,
    Json,
    Model,
    NoRecording,
    ProviderError,
    Request,
    assistant,
    user,
)
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.schema import Mistake, parse, response_format, schema_of
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import OUTAGES, Failure, Fault, fault_at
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

Design = Callable[[Ticket, "Episode"], Proposal]

CUT_OFF = "Your answer was cut off at the length limit. Be shorter."


@dataclass(frozen=True)
class Limits:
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
    ticket: Ticket
    desk: HelpDesk
    model: Model
    writer: Model | None = None  # drafts a workflow's reply, if not the model that decides
    design: str = "design"
    repeat: int = 1
    faults: tuple[Fault, ...] = ()
    limits: Limits = field(default_factory=Limits)
    events: list[Event] = field(default_factory=list)

    @property
    def reads(self) -> list[Read]:
        return [event for event in self.events if isinstance(event, Read)]

    def run(self, design: Design) -> Run:
        who = self.ticket, self.design, self.model.name, self.repeat
        try:
            proposal = design(self.ticket, self)
        except Stopped as stopped:
            return Run(*who, tuple(self.events), stopped.stop, message=str(stopped))
        except Exception as error:
            error.add_note(f"{self.design} raised this on {self.ticket!r}")
            raise
        if not isinstance(proposal, Proposal):
            raise TypeError(f"{self.design} must return a Proposal, not {proposal!r}.")
        return Run(*who, tuple(self.events), "finished", proposal, faults=self.faults)

    def ask(
        self,
        messages: list[Json],
        *,
        decides: tuple[Decision, ...] = (),
        model: Model | None = None,
        sample: int | None = None,
        **options: Any,
    ) -> Answer:
        """Call the model. `options` are a Request's: tools, response_format, max_tokens."""
        seconds_left = self.check_limits()
        model = model or self.model
        asker: Json = {"task_id": self.ticket.task_id, "design": self.design}
        request = Request(model.name, [*messages], sample=sample or self.repeat, **asker, **options)
        try:
            answer = model.answer(request, seconds_left)
        except (NoRecording, ProviderError) as error:
            self.events.append(Asked(request, None, by="model", decides=decides))
            stop: Stop = "no_recording" if isinstance(error, NoRecording) else "provider_error"
            raise Stopped(stop, str(error)) from None
        self.events.append(Asked(request, answer, by="model", decides=decides))
        return answer

    def ask_for[Shape: BaseModel](
        self, shape: type[Shape], messages: list[Json], **options: Any
    ) -> Shape:
        """Ask for one JSON object of this shape, until the model gives one or a limit ends it."""
        options = {"response_format": response_format(shape.__name__, schema_of(shape))} | options
        while True:
            answer = self.ask(messages, **options)
            try:
                return parse(shape, whole(answer).content or "")
            except Mistake as mistake:
                messages = [*messages, assistant(answer.content or ""), user(self.reject(mistake))]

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
        return None if answer.cut_off else (answer.content or "").strip() or None

    def read(self, name: str, /, **arguments: Any) -> Any:
        """Run a tool that code has chosen."""
        return self.use(
            name, dict(self.desk.reads[name].arguments(**arguments)), "code", ("facts",)
        )

    def use(self, name: str, arguments: Json, by: Decider, decides: tuple[Decision, ...]) -> Any:
        earlier_calls = sum(read.tool == name for read in self.reads)
        mode = fault_at(self.faults, name, earlier_calls) or ""
        failure = Failure(mode, OUTAGES[mode]) if mode in OUTAGES else None
        result = failure or self.desk.reads[name].run(self.ticket, arguments)
        self.events.append(Read(name, arguments, result, by=by, decides=decides))
        return result

    def earlier(self, name: str, arguments: Json) -> list[Read]:
        """The times that this very call was made before."""
        return [read for read in self.reads if read.tool == name and read.arguments == arguments]

    def note(self, what: object, *decides: Decision, by: Decider = "code") -> None:
        self.events.append(Decided(str(what), by=by, decides=decides))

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


def whole(answer: Answer) -> Answer:
    if answer.cut_off:
        raise Mistake(CUT_OFF)
    return answer
