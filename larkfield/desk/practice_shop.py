"""The learner's own copy of the shop, as a service that takes writes.

Like a real one, it commits by itself, and it remembers each operation id that it has carried out.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from larkfield.desk.case import Case
from larkfield.desk.storage import digest, transaction
from larkfield.files import BadInput, read_text
from larkfield.models.chat import Json
from larkfield.runtime.tool import Failure, fault_at
from larkfield.shop.actions import Change, Label, Refund, Reship, by_order
from larkfield.shop.calendar import Calendar
from larkfield.shop.check import ruled_out
from larkfield.shop.database import SHOP, Shop, calendar_in, create_shop
from larkfield.shop.tools import get_order, get_payments

TABLES = {Reship: "reshipments", Label: "return_labels", Refund: "refunds"}
CHANGE: TypeAdapter[Change] = TypeAdapter(Change)


class Refused(Exception):
    """The shop has said no. Asking again will not help."""


@dataclass(frozen=True)
class PracticeShop:
    path: Path
    source: Path | None = None  # the folder to copy; None is any copy there is, or Larkfield

    @contextmanager
    def opened(self) -> Iterator[Shop]:
        with transaction(self.path, self.create) as db:
            (calendar,) = db.execute("SELECT calendar FROM origin").fetchone()
            yield Shop(Calendar.model_validate_json(calendar), db)

    def create(self, db: sqlite3.Connection) -> None:
        folder = self.source or SHOP
        create_shop(db, folder)
        db.execute("CREATE TABLE origin (calendar, files)")
        origin = calendar_in(folder).model_dump_json(), fingerprint(folder)
        db.execute("INSERT INTO origin VALUES (?, ?)", origin)
        db.execute("CREATE TABLE operations (id PRIMARY KEY, task_id, order_id, action, row_id)")
        db.execute("CREATE INDEX operations_of_order ON operations (order_id)")

    def check_source(self) -> None:
        with self.opened() as shop:
            [(files,)] = shop.rows("SELECT files FROM origin")
        if self.source and files != fingerprint(self.source):
            raise BadInput(f"{self.path} is a copy of another shop. Reset it, or use a new folder.")

    def write(self, case: Case, operation: str, attempt: int = 0) -> None:
        """Make one change, unless this operation is already made. May time out, before or after."""
        action = case.operations[operation]
        fault = fault_at(case.faults, action.tool, attempt)
        if fault == "denied":
            raise Refused(f"The shop denied {action.tool}.")
        if fault in (None, "timeout_after_write"):
            with self.opened() as shop:  # the check and the write are one transaction
                if not shop.rows("SELECT 1 FROM operations WHERE id = ?", operation):
                    if objection := objection_to(case, shop):
                        raise Refused(objection)
                    made = case.ticket.task_id, action.order_id, action.model_dump_json()
                    row = operation, *made, apply(action, shop)
                    shop.rows("INSERT INTO operations VALUES (?, ?, ?, ?, ?)", *row)
        if fault:
            raise TimeoutError(f"The shop did not answer {action.tool}.")

    def made(self, case: Case) -> set[str]:
        """Those of a case's operations that the shop's own records show."""
        with self.opened() as shop:
            query = "SELECT 1 FROM operations JOIN {} AS t ON t.rowid = row_id WHERE id = ?"
            return {
                operation
                for operation, action in case.operations.items()
                if shop.rows(query.format(TABLES[type(action)]), operation)
            }

    def evidence(self, case: Case) -> tuple[dict[str, Any], str]:
        """For an approver: each order and its payments as they are now, and any objection."""
        with self.opened() as shop:
            reads = {
                order_id: [read(shop, case.ticket, order_id) for read in (get_order, get_payments)]
                for order_id in by_order(case.actions)
            }
            return reads, objection_to(case, shop)

    def changes(self) -> list[Json]:
        with self.opened() as shop:
            rows = shop.rows("SELECT id, task_id, action FROM operations ORDER BY rowid")
        return [
            {"operation": operation, "task_id": task_id}
            | CHANGE.validate_json(action).model_dump(mode="json")
            for operation, task_id, action in rows
        ]


def apply(action: Change, shop: Shop) -> int:
    """Add the action's row, whose columns are its fields and the date. Gives the row's id."""
    values = [*action.model_dump(mode="json", exclude={"tool"}).values(), str(shop.calendar.today)]
    insert = f"INSERT INTO {TABLES[type(action)]} VALUES ({', '.join('?' * len(values))})"
    row_id = shop.db.execute(insert, values).lastrowid
    restock(action, shop, -1)
    return row_id or 0


def restock(action: Change, shop: Shop, sign: int) -> None:
    if isinstance(action, Reship):
        units = sign * action.quantity
        shop.rows("UPDATE products SET stock = stock + ? WHERE sku = ?", units, action.sku)


def objection_to(case: Case, shop: Shop) -> str:
    """Check all that this ticket would have got, against the records without its own changes.

    So a case's first write does not rule out its second, and two cases cannot give one ticket two
    different remedies.
    """
    for order_id in by_order(case.actions):
        actions = {op: a for op, a in case.operations.items() if a.order_id == order_id}
        shop.rows("SAVEPOINT looking_back")
        query = "SELECT id, action, row_id FROM operations WHERE order_id = ? AND task_id = ?"
        for operation, stored, row_id in shop.rows(query, order_id, case.ticket.task_id):
            earlier = actions[operation] = CHANGE.validate_json(stored)
            shop.rows(f"DELETE FROM {TABLES[type(earlier)]} WHERE rowid = ?", row_id)
            restock(earlier, shop, +1)
        order = get_order(shop, case.ticket, order_id)
        payments = get_payments(shop, case.ticket, order_id)
        shop.rows("ROLLBACK TO looking_back")
        if isinstance(order, Failure) or isinstance(payments, Failure):
            return f"{order_id} is no order of this customer's."
        if wrong := ruled_out([*actions.values()], order, payments, case.ticket.has_photo):
            if got := [action for op, action in actions.items() if op not in case.operations]:
                return f"The records rule this case out. This ticket already got {got[0]}."
            return f"The records rule out {wrong[0]}."
    return ""


def fingerprint(folder: Path) -> str:
    return digest(*map(read_text, [*sorted(folder.glob("*.csv")), folder / "calendar.toml"]))
