"""Recorded answers on disk: one folder a model, one JSON Lines file a design."""

import json
import os
from dataclasses import asdict
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from urllib.parse import quote, unquote

from larkfield.files import BadInput
from larkfield.folders import RECORDINGS
from larkfield.models.chat import Answer, Call, Json, Request

FORMAT = 1


class Recordings:
    """One model's answers: the shipped ones first, then those in the learner's own folder."""

    def __init__(self, model: str, folder: Path) -> None:
        self.model = model
        self.folder = folder / file_name(model)
        self.entries = entries_in(self.folder) | entries_in(RECORDINGS / file_name(model))
        self.lock = Lock()

    @cached_property
    def designs(self) -> dict[str, dict[str, set[int]]]:
        """What was recorded: for each design and task, the sample numbers."""
        designs: dict[str, dict[str, set[int]]] = {}
        for entry in self.entries.values():
            tasks = designs.setdefault(entry["design"], {})
            tasks.setdefault(entry["task_id"], set()).add(entry["sample"])
        return designs

    def find(self, request: Request) -> Answer | None:
        if entry := self.entries.get(request.key):
            answer = entry["answer"]
            return Answer(**answer | {"calls": tuple(Call(**call) for call in answer["calls"])})
        return None

    def add(self, request: Request, answer: Answer) -> Answer:
        """Keep an answer. The first one to a request stands, so a replay equals its live run."""
        entry = {
            "format": FORMAT,
            "key": request.key,
            "model": self.model,
            "design": request.design,
            "task_id": request.task_id,
            "sample": request.sample,
            "answer": asdict(answer),
        }
        with self.lock:
            if earlier := self.find(request):
                return earlier
            append(self.folder / f"{file_name(request.design)}.jsonl", entry)
            self.entries[request.key] = entry
        return answer


def recorded_models(folder: Path) -> list[str]:
    files = [*RECORDINGS.glob("*/*.jsonl"), *folder.glob("*/*.jsonl")]
    return sorted({unquote(path.parent.name) for path in files})


def file_name(name: str) -> str:
    """A name such as `org/model:7b`, made safe as a file name on every system."""
    return quote(name, safe="").replace(".", "%2E")


def append(path: Path, entry: Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b", buffering=0) as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        # After a crash the last line may lack its end. Do not let it swallow this one.
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(start + json.dumps(entry, separators=(",", ":")).encode() + b"\n")


def entries_in(folder: Path) -> dict[str, Json]:
    entries: dict[str, Json] = {}
    for path in sorted(folder.glob("*.jsonl"), reverse=True):
        stat = path.stat()
        entries |= entries_of(path, (stat.st_mtime_ns, stat.st_size))
    return entries


@lru_cache(maxsize=256)
def entries_of(path: Path, version: tuple[int, int]) -> dict[str, Json]:
    """A file's entries by key. It is read again only when its `version` changes."""
    entries: dict[str, Json] = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            entry = json.loads(line)
        except ValueError:
            continue  # a line cut off by a crash holds no finished answer
        if not isinstance(entry, dict) or entry.get("format") != FORMAT:
            raise BadInput(f"{path}, line {number}: not a recording in format {FORMAT}.")
        entries.setdefault(entry["key"], entry)
    return entries
