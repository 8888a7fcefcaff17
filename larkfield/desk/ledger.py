"""The desk's own memory: its cases, and an audit trail that only grows.

A case's state, approval and receipts are all read back from that trail, so the two cannot disagree.
"""

import json
import sqlite3
from dataclasses import dataclass, replace
from typing import Any, get_args

from pydantic import TypeAdapter

from larkfield.desk.approval import Approval
from larkfield.desk.case import Case, State
from larkfield.files import BadInput
from larkfield.models.chat import Json

CASE = TypeAdapter(Case)


def create(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE cases (id PRIMARY KEY, proposal)")
    db.execute("CREATE TABLE audit (case_id REFERENCES cases, at, event, details)")
    db.execute("CREATE INDEX audit_of_case ON audit (case_id)")


@dataclass(frozen=True)
class Ledger:
    db: sqlite3.Connection
    now: float

    def add(self, case: Case) -> None:
        proposal = json.dumps(CASE.dump_python(case, mode="json"))
        self.db.execute("INSERT OR IGNORE INTO cases VALUES (?, ?)", (case.id, proposal))

    def log(self, case_id: str, event: str, **details: Any) -> None:
        entry = case_id, self.now, event, json.dumps(details)
        self.db.execute("INSERT INTO audit VALUES (?, ?, ?, ?)", entry)

    def ids(self) -> list[str]:
        return [case_id for (case_id,) in self.db.execute("SELECT id FROM cases ORDER BY rowid")]

    def trail(self, case_id: str) -> list[Json]:
        query = "SELECT at, event, details FROM audit WHERE case_id = ? ORDER BY rowid"
        return [
            {"at": at, "event": event} | json.loads(details)
            for at, event, details in self.db.execute(query, (case_id,))
        ]

    def case(self, case_id: str) -> Case:
        row = self.db.execute("SELECT proposal FROM cases WHERE id = ?", [str(case_id)]).fetchone()
        if not row:
            raise BadInput(f"There is no case with the id {case_id!r:.40} on this desk.")
        case = CASE.validate_python(json.loads(row[0]))
        for entry in self.trail(case_id):
            if entry["event"] in get_args(State):
                case = replace(case, state=entry["event"], note=entry.get("note", ""))
            elif entry["event"] == "receipt":
                case = replace(case, receipts=case.receipts | {entry["operation"]})
        return case

    def approval(self, case_id: str) -> Approval | None:
        given = [entry for entry in self.trail(case_id) if entry["event"] == "approved"]
        return Approval(case_id, given[-1]["role"], given[-1]["expires"]) if given else None

    def attempts(self, case_id: str, tool: str) -> int:
        return sum(e["event"] == "timeout" and e["tool"] == tool for e in self.trail(case_id))
