"""Where files live, and how they are read and written. A complaint names the place and cause."""

import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
lazy import shutil
lazy import tempfile
lazy from uuid import uuid4

from pydantic import BaseModel, ValidationError

PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a clone has them beside it.
SHIPPED = PACKAGE if (PACKAGE / "data").is_dir() else PACKAGE.parent
DATA = SHIPPED / "data"
RECORDINGS = SHIPPED / "recordings"
NOTEBOOKS = SHIPPED / "notebooks"
FORMAT = 1  # of the entries in a journal

Placed = Iterator[tuple[str, dict[str, Any]]]  # each record, after its place: "a.csv, row 3"


def home() -> Path:
    """The learner's folder. All that they make lives here."""
    return Path(os.environ.get("LARKFIELD_HOME") or "larkfield-work").expanduser().resolve()


class BadInput(ValueError):
    """Something that the user gave cannot be used. The message says what to mend."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows, in place of a traceback."""
        return [str(self), *getattr(self, "__notes__", ())]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None


def read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        text = data.decode(json.detect_encoding(data))  # any form of Unicode
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadInput(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside the file, then rename. A full disk or a crash leaves the old file as it was."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        path.write_bytes(data)
        return
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def require_writable(folder: Path) -> None:
    """Find out before the work, not after it. This leaves nothing behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as file:
            file.write(b"?")
    except OSError as error:
        raise BadInput(f"{folder} cannot be written: {error.strerror}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: {error}.") from None


def json_lines(path: Path) -> Placed:
    """The objects in a file that has one on each line, or one array of them."""
    text = read_text(path)
    if text.lstrip().startswith("["):
        values = ((f"item {n}", item) for n, item in enumerate(parsed(path, text), 1))
    else:
        lines = ((n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip())
        values = ((f"line {n}", parsed(path, line, n)) for n, line in lines)
    for place, record in values:
        if not isinstance(record, dict):
            raise BadInput(f"{path}, {place}: not a JSON object.")
        yield f"{path}, {place}", record


def parsed(path: Path, text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line, cause = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "msg", error)
        raise BadInput(
            f"{path}, line {line}: not one JSON object a line, nor one array ({cause})."
        ) from None


def checked[Row: BaseModel](
    kind: type[Row], place: str, record: dict[str, Any], **context: Any
) -> Row:
    try:
        return kind.model_validate(record, context=context)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        if first["type"] == "missing":
            raise BadInput(f"{place}: {field} is missing.") from None
        cause = first["msg"].removeprefix("Value error, ")
        found = f"{field} is {first['input']!r:.60}: " if field else ""
        raise BadInput(f"{place}: {found}{cause}.") from None


def append(path: Path, entry: dict[str, Any]) -> None:
    """Add to a journal. A crash, or two kernels writing at once, loses no finished line."""
    line = json.dumps({"format": FORMAT} | entry, separators=(",", ":")).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        # After a crash the last line may lack its end. Do not let it swallow this one.
        start = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(start + line + b"\n")


def journal(path: Path, key: str) -> Iterator[dict[str, Any]]:
    """Its entries, each of which has this key."""
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            entry = json.loads(line)
        except ValueError:
            continue  # cut off by a crash
        if not isinstance(entry, dict) or entry.get("format") != FORMAT or key not in entry:
            raise BadInput(f"{path}, line {number}: not an entry in format {FORMAT}.")
        yield entry
