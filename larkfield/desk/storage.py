"""A SQLite file that several processes share, and that a crash cannot leave half written."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from larkfield.files import BadInput

FORMAT = 1


@contextmanager
def transaction(
    path: Path, create: Callable[[sqlite3.Connection], None]
) -> Iterator[sqlite3.Connection]:
    """All of the block's changes are kept, or none. Other processes wait for their turn."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
        try:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE")
            (version,) = db.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            raise BadInput(f"{path}: {error}.") from None
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            create(db)
            db.execute(f"PRAGMA user_version = {FORMAT}")
        elif version != FORMAT:
            raise BadInput(f"{path} is in format {version}, and this version reads {FORMAT}.")
        yield db
        db.execute("COMMIT")


def digest(*parts: object) -> str:
    """A name that the same parts always give, and other parts never do."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
