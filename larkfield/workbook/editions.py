"""Keep a learner's notebooks at the shipped edition, with their work in them.

A copy is stamped with a digest of each cell as we shipped it. A cell that differs from its digest,
or has none, is the learner's work.
"""

import ast
import hashlib
import json
import pkgutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import nbformat
from filelock import FileLock
from nbformat import NotebookNode as Node

from larkfield.files import NOTEBOOKS, read_text, write_whole

EARLIER = "earlier-editions"
FIRST_EDITION = Path(__file__).with_name("first_edition.json")  # its copies carry no stamp
Stamp = dict[str, str]


def lay_out(folder: Path) -> list[str]:
    """Bring each notebook in the folder up to date. Gives what the learner should be told."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".editions.lock"):  # two labs may start at once
        shipped = sorted(NOTEBOOKS.glob("*.ipynb"))
        return [line for source in shipped for line in update(folder / source.name, source)]


def update(copy: Path, source: Path) -> list[str]:
    new = fresh_copy(source)
    said = []
    if copy.exists():
        try:
            old = nbformat.reads(read_text(copy), as_version=4)
        except Exception:  # nbformat raises many kinds, and each means the same to us
            said = [f"{copy.name} could not be read as a notebook, so you have a fresh one."]
        else:
            stamp = old.metadata.get("larkfield", {}).get("cells") or first_stamp(copy.name)
            if stamp == new.metadata.larkfield.cells:
                return []
            said = carry_over(old, stamp, new, copy.name)
        said.append(f"  The earlier file is {keep(copy).relative_to(copy.parent)}.")
    write_whole(copy, nbformat.writes(new) + "\n")
    return said


def fresh_copy(source: Path) -> Node:
    """The shipped notebook, stamped, with no outputs to spoil a prediction."""
    notebook: Node = nbformat.from_dict(json.loads(read_text(source)))
    for cell in notebook.cells:
        cell.source = "".join(cell.source)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    notebook.metadata.larkfield = {"cells": {cell.id: digest(cell) for cell in notebook.cells}}
    return notebook


def first_stamp(name: str) -> Stamp:
    stamps: dict[str, Stamp] = json.loads(read_text(FIRST_EDITION))
    return stamps.get(name, {})


def digest(cell: Node) -> str:
    return hashlib.sha256(cell.source.strip().encode(errors="replace")).hexdigest()[:8]


def carry_over(old: Node, stamp: Stamp, new: Node, name: str) -> list[str]:
    """Put the learner's cells into the new edition, each after the cell that it followed."""
    ours, now = {cell.id: cell for cell in new.cells}, new.metadata.larkfield.cells
    work, notes, place = 0, [], 0
    for cell in old.cells:
        twin = ours.get(cell.get("id"))
        if twin:
            place = new.cells.index(twin) + 1
        if cell.get("id") in stamp and digest(cell) in (stamp[cell.id], now.get(cell.id)):
            continue  # the learner has not changed it
        work += 1
        if twin and (is_theirs(twin) or stamp.get(cell.id) == now[cell.id]):
            new.cells[place - 1] = cell
        else:
            if cell.get("id") in stamp:  # both they and we have changed it
                notes.append(f'Your edit of "{first_line(cell)}" is set aside, under the new cell.')
                cell = set_aside(cell)
            new.cells.insert(place, cell)
            place += 1
        notes += [f"Your code imports {gone}, which has moved." for gone in lost_imports(cell)]
    kept = f", with your work from {work} of its cells" if work else ""
    return [f"{name} is a new edition{kept}.", *(f"  {note}" for note in notes)]


def is_theirs(cell: Node) -> bool:
    """An exercise, or an example that is there to be replaced."""
    return any(tag.startswith(("exercise:", "yours")) for tag in cell.metadata.get("tags", []))


def first_line(cell: Node) -> str:
    return str(cell.source).strip().partition("\n")[0][:50]


def set_aside(cell: Node) -> Node:
    """The learner's version, where they can read it and it cannot break the lesson."""
    words = cell.source if cell.cell_type == "markdown" else f"````python\n{cell.source}\n````"
    aside: Node = nbformat.v4.new_markdown_cell(f"**From your earlier edition:**\n\n{words}")
    aside.update({"attachments": cell.attachments} if "attachments" in cell else {})
    return aside


def lost_imports(cell: Node) -> Iterator[str]:
    try:
        tree = ast.parse(cell.source if cell.cell_type == "code" else "")
    except SyntaxError, ValueError:
        return  # unfinished code, or IPython's own syntax
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("larkfield"):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                try:
                    pkgutil.resolve_name(name.removesuffix(".*"))
                except ImportError, AttributeError:
                    yield name


def keep(copy: Path) -> Path:
    """Save the file byte for byte among the earlier editions, and never over another."""
    names = (copy.parent / EARLIER / f"{copy.stem}.{number}.ipynb" for number in count(1))
    content = copy.read_bytes()
    kept = next(path for path in names if not path.exists() or path.read_bytes() == content)
    write_whole(kept, content)
    return kept
