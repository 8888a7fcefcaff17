"""Recorded answers on disk: one folder a model, one JSON Lines file a design."""

from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from urllib.parse import quote, unquote

from larkfield.folders import RECORDINGS
from larkfield.journal import append, first_by
from larkfield.models.chat import Answer, Call, Json, Request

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

    def find(self, request: Request) -> Answer | None:
        if entry := self.entries.get(request.key):
            answer = entry["answer"]
            calls = tuple(Call(**call) for call in answer["calls"])
            return Answer(**answer | {"calls": calls, "own": request.key not in self.shipped})
        return None

    def add(self, request: Request, answer: Answer) -> Answer:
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
