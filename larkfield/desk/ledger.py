"""The desk's own memory: its cases, and an audit trail that only grows.

A case's state, approval and receipts are all read back from that trail, so the two cannot disagree.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from larkfield.desk.case import Approval, Case, State
from larkfield.files import BadInput
from larkfield.models.chat import Json
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.ticket import Ticket

FORMAT = 1
CASE = TypeAdapter(Case)


@contextmanager
def transaction(
    path: Path, create: Callable[[sqlite3.Connection], None]
) -> Iterator[sqlite3.Connection]:
    """All of the block's changes are kept, or none. Other processes wait for their turn."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                create(db)
                db.execute(f"PRAGMA user_version = {FORMAT}")
            elif version != FORMAT:
                raise BadInput(f"{path} is in format {version}, and this version reads {FORMAT}.")
            yield db
            db.execute("COMMIT")
    except (sqlite3.DatabaseError, OSError) as error:
        raise BadInput(
            f"{path}: {error}. Check that its disk has room and can be written, then try again."
        ) from None


def create(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE cases (id PRIMARY KEY, proposal)")
    db.execute("CREATE TABLE audit (case_id REFERENCES cases, at, event, details)")
    db.execute("CREATE INDEX audit_of_case ON audit (case_id)")


@dataclass(frozen=True)
class Ledger:
    path: Path
    help_desk: HelpDesk
    clock: Callable[[], float]

    def rows(self, query: str, *values: object) -> list[Any]:
        with transaction(self.path, create) as db:
            return db.execute(query, values).fetchall()

    def add(self, case: Case) -> None:
        proposal = json.dumps(CASE.dump_python(case, mode="json", serialize_as_any=True))
        if self.case_in(proposal).id != case.id:
            raise BadInput(
                "An action changes when it is saved as JSON. Give its fields plain types."
            )
        self.rows("INSERT OR IGNORE INTO cases VALUES (?, ?)", case.id, proposal)

    def log(self, case_id: str, event: str, **details: Any) -> None:
        entry = case_id, self.clock(), event, json.dumps(details)
        self.rows("INSERT INTO audit VALUES (?, ?, ?, ?)", *entry)

    def ids(self) -> list[str]:
        return [case_id for (case_id,) in self.rows("SELECT id FROM cases ORDER BY rowid")]

    def ids_for(self, ticket: Ticket) -> list[str]:
        query = """SELECT id FROM cases WHERE json_extract(proposal, '$.ticket.task_id') = ?
                   AND json_extract(proposal, '$.ticket.customer_id') = ?"""
        return [case_id for (case_id,) in self.rows(query, ticket.task_id, ticket.customer_id)]

    def trail(self, case_id: str) -> list[Json]:
        query = "SELECT at, event, details FROM audit WHERE case_id = ? ORDER BY rowid"
        return [
            {"at": at, "event": event} | json.loads(details)
            for at, event, details in self.rows(query, case_id)
        ]

    def case(self, case_id: str) -> Case:
        rows = self.rows("SELECT proposal FROM cases WHERE id = ?", str(case_id))
        if not rows:
            raise BadInput(f"There is no case with the id {case_id!r:.40} on this desk.")
        case = self.case_in(rows[0][0])
        for entry in self.trail(case_id):
            if entry["event"] in get_args(State):
                case = replace(case, state=entry["event"], note=entry.get("note", ""))
            elif entry["event"] == "receipt":
                case = replace(case, receipts=case.receipts | {entry["operation"]})
        return case

    def case_in(self, proposal: str) -> Case:
        stored, kinds = json.loads(proposal), self.help_desk.kinds_of_action
        if foreign := [a["tool"] for a in stored["actions"] if a["tool"] not in kinds]:
            raise BadInput(f"{self.path}: {foreign[0]} is no action of {self.help_desk.name}.")
        actions = [kinds[action["tool"]].model_validate(action) for action in stored["actions"]]
        return CASE.validate_python(stored | {"actions": actions})

    def approval(self, case_id: str) -> Approval | None:
        given = [entry for entry in self.trail(case_id) if entry["event"] == "approved"]
        return Approval(case_id, given[-1]["role"], given[-1]["expires"]) if given else None

    def sent(self, case_id: str) -> set[str]:
        return {entry["operation"] for entry in self.trail(case_id) if entry["event"] == "intent"}

    def has_receipt(self, operation: str) -> bool:
        query = """SELECT 1 FROM audit
                   WHERE event = 'receipt' AND json_extract(details, '$.operation') = ?"""
        return bool(self.rows(query, operation))
