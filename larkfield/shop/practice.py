"""The learner's own copy of the shop, as a service that takes writes.

Like a real one, it commits by itself, and it remembers each operation id that it has carried out.
"""

import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from larkfield.desk.case import digest
from larkfield.desk.desk import DESK_FILE
from larkfield.desk.ledger import transaction
from larkfield.files import BadInput, read_text
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.ticket import Ticket
from larkfield.shop.actions import Change, Label, Refund, Reship
from larkfield.shop.database import SHOP, Calendar, calendar_in, create_shop, load_shop
from larkfield.shop.garden import garden_shop

SHOP_FILE = "shop.sqlite"
TABLE_OF = {Reship: "reshipments", Label: "return_labels", Refund: "refunds"}
CHANGE: TypeAdapter[Change] = TypeAdapter(Change)


class PracticeShop:
    def __init__(self, path: Path, source: Path | None = None) -> None:
        """`source` is the folder to copy. None is any copy that is there, or else Larkfield."""
        self.path, self.source = path, source or SHOP
        [(calendar, files)] = self.rows("SELECT calendar, files FROM origin")
        if source and files != fingerprint(source):
            raise BadInput(f"{path} is a copy of another shop. Reset it, or use a new folder.")
        self.calendar = Calendar.model_validate_json(calendar)

    def help_desk(self) -> HelpDesk:
        return replace(garden_shop(self), make_change=self.make_change, was_made=self.was_made)

    def rows(self, query: str, *values: object) -> list[Any]:
        with transaction(self.path, self.create) as db:
            return db.execute(query, values).fetchall()

    def create(self, db: sqlite3.Connection) -> None:
        create_shop(db, self.source)
        db.execute("CREATE TABLE origin (calendar, files)")
        origin = calendar_in(self.source).model_dump_json(), fingerprint(self.source)
        db.execute("INSERT INTO origin VALUES (?, ?)", origin)
        db.execute("CREATE TABLE operations (id PRIMARY KEY, task_id, order_id, action, row_id)")
        db.execute("CREATE INDEX operations_of_order ON operations (order_id)")

    def make_change(self, operation: str, action: Change, ticket: Ticket) -> None:
        """The change and its operation id are saved together, or neither is."""
        with transaction(self.path, self.create) as db:
            if db.execute("SELECT 1 FROM operations WHERE id = ?", [operation]).fetchone():
                return
            # An action's row has its fields and the date.
            fields = action.model_dump(mode="json", exclude={"tool"})
            values = *fields.values(), str(self.calendar.today)
            insert = f"INSERT INTO {TABLE_OF[type(action)]} VALUES ({','.join('?' * len(values))})"
            row_id = db.execute(insert, values).lastrowid
            if isinstance(action, Reship):
                db.execute("UPDATE products SET stock = stock - :quantity WHERE sku = :sku", fields)
            made = operation, ticket.task_id, action.order_id, action.model_dump_json(), row_id
            db.execute("INSERT INTO operations VALUES (?, ?, ?, ?, ?)", made)

    def was_made(self, operation: str) -> bool:
        """Only the shop's own rows can say so."""
        for action, row in self.rows(
            "SELECT action, row_id FROM operations WHERE id = ?", operation
        ):
            table = TABLE_OF[type(CHANGE.validate_json(action))]
            return bool(self.rows(f"SELECT 1 FROM {table} WHERE rowid = ?", row))
        return False


def fingerprint(folder: Path) -> str:
    return digest(*map(read_text, [*sorted(folder.glob("*.csv")), folder / "calendar.toml"]))


def reset(folder: Path, shop: Path | None = None) -> None:
    """Forget every case, and copy the shop afresh."""
    if shop:
        load_shop(shop)  # a bad folder must not cost the old copy
    for name in DESK_FILE, SHOP_FILE:  # approvals go first, so none can outlive its shop
        for ending in "", "-journal":
            (folder / f"{name}{ending}").unlink(missing_ok=True)
    PracticeShop(folder / SHOP_FILE, shop)
