"""JSON Lines that only grow. A crash, or two kernels writing at once, loses no finished line."""

import json
import os
from pathlib import Path
from typing import Any

from larkfield.files import BadInput

FORMAT = 1


def append(path: Path, entry: dict[str, Any]) -> None:
    line = json.dumps({"format": FORMAT} | entry, separators=(",", ":")).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        # After a crash the last line may lack its end. Do not let it swallow this one.
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(start + line + b"\n")


def first_by(key: str, path: Path) -> dict[str, dict[str, Any]]:
    """The first entry for each value of `key`. A later one never replaces it."""
    entries: dict[str, dict[str, Any]] = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            entry = json.loads(line)
        except ValueError:
            continue  # cut off by a crash
        if not isinstance(entry, dict) or entry.get("format") != FORMAT or key not in entry:
            raise BadInput(f"{path}, line {number}: not an entry in format {FORMAT}.")
        entries.setdefault(entry[key], entry)
    return entries
