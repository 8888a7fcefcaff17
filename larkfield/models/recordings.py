"""Recorded answers: one folder a model, one file a design. Only the very same request replays."""

import tempfile
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from larkfield.files import RECORDINGS, BadInput, append, journal
from larkfield.models.chat import Answer, Call, ChatRequest, Json, Model, NoRecording
from larkfield.models.profiles import Profile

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
        entry = self.entries.get(request.key)
        answer = entry and answer_of(entry, own=request.key not in self.shipped)
        return answer if answer and not answer.is_no_answer else None

    def add(self, request: ChatRequest, answer: Answer) -> Answer:
        """Keep an answer. The first one to a request stands, so a replay equals its live run."""
        entry = {
            "key": request.key,
            "model": self.model,
            "design": request.design,
            "task_id": request.task_id,
            "sample": request.sample,
            "answer": asdict(answer, dict_factory=as_stored),
        }
        with self.lock:
            if earlier := self.find(request):
                return earlier
            append(self.folder / f"{file_name(request.design)}.jsonl", entry)
            self.entries[request.key] = entry
            self.__dict__.pop("designs", None)  # it is worked out again when next needed
        return replace(answer, own=True)

    def origins(self) -> dict[str, Json]:
        """Each server that these answers came from, with what was learnt about it."""
        path = self.folder / "servers.log"
        return {e["origin"]: e["quirks"] for e in journal(path, "origin")} if path.exists() else {}

    def note_origin(self, origin: str, quirks: Json) -> None:
        if self.origins().get(origin) != quirks:
            append(self.folder / "servers.log", {"origin": origin, "quirks": quirks})

    def require_origin(self, origin: str, same_model: bool) -> None:
        """Two servers may give one name to two models, whose answers must not be mixed."""
        known = self.origins()
        if origin in known or not known or self.entries.keys() == self.shipped.keys():
            return
        if not same_model:
            raise BadInput(
                f"The answers recorded as {self.model} are from {next(iter(known))}. This is "
                f"{origin}. If it is the same model, say so with `same_model=True`. If not, give "
                f'it another name: a profile in models.toml with served_as = "{self.model}".'
            )
        self.note_origin(origin, {})


def origin_of(profile: Profile, base_url: str) -> str:
    """Whose answers they are. It leaves out a URL's password and query, which may hold a key."""
    url = urlsplit(base_url)
    host = url.netloc.rpartition("@")[2].lower().replace("localhost", "127.0.0.1")
    served = profile.served_as or profile.name
    return f"{served} on {host}{url.path.rstrip('/')} at temperature {profile.temperature:g}"


def as_stored(fields: list[tuple[str, Any]]) -> Json:
    return {k: v for k, v in fields if k != "own" and (v or k not in ("flaw", "echo"))}


def answer_of(entry: Json, own: bool = False) -> Answer:
    calls = tuple(Call(**call) for call in entry["answer"]["calls"])
    return Answer(**entry["answer"] | {"calls": calls, "own": own})


def forget(model: str, folder: Path) -> Path:
    """Set a model's own recordings aside, where nothing replays them. They were paid for."""
    own = folder / file_name(model)
    if not model or not own.is_dir():
        raise BadInput(f"{folder} has no recordings of {model}.")
    (folder / ".forgotten").mkdir(exist_ok=True)
    return own.move_into(tempfile.mkdtemp(dir=folder / ".forgotten"))


def recorded_models(folder: Path) -> list[str]:
    files = [*RECORDINGS.glob("*/*.jsonl"), *folder.glob("*/*.jsonl")]
    return sorted({unquote(path.parent.name) for path in files})


def file_name(name: str) -> str:
    """A name such as `org/model:7b`, made safe as a file name on every system."""
    return quote(name, safe="").replace(".", "%2E")


def entries_in(folder: Path) -> dict[str, Json]:
    """The first answer to each request. A later one replaces only what was no answer."""
    entries: dict[str, Json] = {}
    for path in sorted(folder.glob("*.jsonl")):
        stat = path.stat()
        for entry in entries_of(path, (stat.st_mtime_ns, stat.st_size)):
            first = entries.setdefault(entry["key"], entry)
            if first is not entry and answer_of(first).is_no_answer:
                entries[entry["key"]] = entry
    return entries


@lru_cache(maxsize=256)
def entries_of(path: Path, version: tuple[int, int]) -> list[Json]:
    """A file is read again only when its `version` changes."""
    return list(journal(path, "key"))


HOW_TO_RECORD = (
    "To record it, name a live server with `base_url=` and `model=`, "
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
    if request.key in recordings.entries:
        return "What was recorded is no answer: the model's thinking used up the length limit."
    if design not in recorded:
        never = f"The design {design} was never recorded on {model}."
        if request.tools and "agent_structured" in recorded:
            return f"{never} The design agent_structured is the same loop, with no tool calling."
        return f"{never} Recorded on it: {', '.join(sorted(recorded)) or 'nothing'}."
    samples = recorded[design].get(request.task_id)
    if samples is None:
        return f"This ticket was never recorded for {design} on {model}."
    if request.sample not in samples:
        return f"Repeat {request.sample} of {design} was never recorded on {model}."
    return (
        f"The request has changed since {design} was recorded on {model}: a prompt, a tool, "
        "the ticket or the records differ. Undo the change to replay it. "
        "(If you are still recording this run, it has only reached a new step.)"
    )
