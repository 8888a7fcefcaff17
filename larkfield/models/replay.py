"""A model that answers from recordings, and only when the request is exactly the same."""

from dataclasses import dataclass

from larkfield.models.chat import Answer, Model, NoRecording, Request
from larkfield.models.recordings import Recordings

HOW_TO_RECORD = (
    "To record it, add --base-url URL and --model NAME for a live server, "
    "or use `larkfield batch export`."
)


@dataclass
class Replay:
    recordings: Recordings
    live: Model | None = None  # asked on a miss; its answer is recorded

    @property
    def name(self) -> str:
        return self.recordings.model

    def answer(self, request: Request, timeout: float) -> Answer:
        if recorded := self.recordings.find(request):
            return recorded
        if self.live is None:
            raise NoRecording(f"{why_missing(request, self.recordings)} {HOW_TO_RECORD}")
        return self.recordings.add(request, self.live.answer(request, timeout))


def why_missing(request: Request, recordings: Recordings) -> str:
    design, model, recorded = request.design, request.model, recordings.designs
    if design not in recorded:
        never = f"The design {design} was never recorded on {model}."
        if request.tools and "agent_structured" in recorded:
            return f"{never} Use --design agent_structured: the same loop, with no tool calling."
        return f"{never} Recorded on it: {', '.join(sorted(recorded)) or 'nothing'}."
    samples = recorded[design].get(request.task_id)
    if samples is None:
        return f"The ticket {request.task_id} was never recorded for {design} on {model}."
    if request.sample not in samples:
        return f"Repeat {request.sample} of {design} was never recorded on {model}."
    return (
        f"The request has changed since {design} was recorded on {model}: a prompt, a tool, "
        "the ticket or the shop's records differ. Undo the change to replay it. "
        "(If you are still recording this run, it has only reached a new step.)"
    )
