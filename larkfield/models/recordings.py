"""Recorded answers: one folder a model, one file a design. Only the very same request replays."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from urllib.parse import quote, unquote

from larkfield.files import RECORDINGS, append, first_by
from larkfield.models.chat import Answer, Call, ChatRequest, Json, Model, NoRecording

SHIPPED_MODELS = "chat-strong", "chat-small"


class Recordings:
    """One model's answers: the shipped ones first, then those in the learner's own folder."""

    def __init__(self, model: str, folder: Path) -> None:
        self.model = model
        self.folder = folder / file_name(model)
        self.shipped = entries_in(RECORDINGS / file_name(model))
        self.entries = entries_in(self.folder) | self.shipped
        self.lock = Lock()

    @cached_property
    def designs(self) -> dict[str, dict[str, set[int]]]:
        """What was recorded: for each design and task, the sample numbers."""
        designs: dict[str, dict[str, set[int]]] = {}
        for entry in list(self.entries.values()):
            tasks = designs.setdefault(entry["design"], {})
            tasks.setdefault(entry["task_id"], set()).add(entry["sample"])
        return designs

    def find(self, request: ChatRequest) -> Answer | None:
        if entry := self.entries.get(request.key):
            answer = entry["answer"]
            calls = tuple(Call(**call) for call in answer["calls"])
            return Answer(**answer | {"calls": calls, "own": request.key not in self.shipped})
        return None

    def add(self, request: ChatRequest, answer: Answer) -> Answer:
        """Keep an answer. The first one to a request stands, so a replay equals its live run."""
        entry = {
            "key": request.key,
            "model": self.model,
            "design": request.design,
            "task_id": request.task_id,
            "sample": request.sample,
            "answer": {name: value for name, value in asdict(answer).items() if name != "own"},
        }
        with self.lock:
            if earlier := self.find(request):
                return earlier
            append(self.folder / f"{file_name(request.design)}.jsonl", entry)
            self.entries[request.key] = entry
            self.__dict__.pop("designs", None)  # it is worked out again when next needed
        return replace(answer, own=True)


def recorded_models(folder: Path) -> list[str]:
    files = [*RECORDINGS.glob("*/*.jsonl"), *folder.glob("*/*.jsonl")]
    return sorted({unquote(path.parent.name) for path in files})


def file_name(name: str) -> str:
    """A name such as `org/model:7b`, made safe as a file name on every system."""
    return quote(name, safe="").replace(".", "%2E")


def entries_in(folder: Path) -> dict[str, Json]:
    entries: dict[str, Json] = {}
    for path in sorted(folder.glob("*.jsonl"), reverse=True):
        stat = path.stat()
        entries |= entries_of(path, (stat.st_mtime_ns, stat.st_size))
    return entries


@lru_cache(maxsize=256)
def entries_of(path: Path, version: tuple[int, int]) -> dict[str, Json]:
    """A file's entries by key. It is read again only when its `version` changes."""
    return first_by("key", path)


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

    def answer(self, request: ChatRequest, timeout: float) -> Answer:
        if recorded := self.recordings.find(request):
            return recorded
        if self.live is None:
            raise NoRecording(f"{why_missing(request, self.recordings)} {HOW_TO_RECORD}")
        return self.recordings.add(request, self.live.answer(request, timeout))


def why_missing(request: ChatRequest, recordings: Recordings) -> str:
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
