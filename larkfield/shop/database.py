"""A shop's folder, checked and loaded into SQLite."""

import sqlite3
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

from larkfield.files import DATA, BadInput, Placed, checked, json_lines, read_text, read_toml
from larkfield.shop.tables import TABLES, Calendar, PassageRow, Row
from larkfield.tabular import csv_rows

SHOP = DATA / "shop"


class Shop(Protocol):
    @property
    def calendar(self) -> Calendar: ...

    def rows(self, query: str, *values: object) -> list[Any]: ...


@dataclass(frozen=True)
class LoadedShop:
    calendar: Calendar
    db: sqlite3.Connection
    lock: Lock = field(default_factory=Lock)  # live runs read from several threads

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.lock:
            return self.db.execute(query, values).fetchall()


def load_shop(folder: Path = SHOP) -> Shop:
    db = sqlite3.connect(":memory:", check_same_thread=False, factory=Closing)
    db.execute("PRAGMA foreign_keys = ON")
    create_shop(db, folder)
    db.commit()
    db.execute("PRAGMA query_only = ON")  # designs only propose
    return LoadedShop(calendar_in(folder), db)


class Closing(sqlite3.Connection):
    def __del__(self) -> None:
        self.close()  # Python warns of a connection that is dropped while open


def create_shop(db: sqlite3.Connection, folder: Path) -> None:
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such folder. A shop is a folder of CSV files.")
    for statement in read_text(Path(__file__).with_name("schema.sql")).split(";"):
        db.execute(statement)  # one by one: a script would end the caller's transaction
    today = str(calendar_in(folder).today)
    for table, shape in TABLES.items():
        path = folder / f"{table}.csv"
        if table != "reshipments" or path.exists():
            columns = [name for name in shape.model_fields if name != "note"]
            fill(db, table, shape, csv_rows(path, columns), today)
    own = folder / "passages.jsonl"
    fill(db, "passages", PassageRow, json_lines(own if own.exists() else SHOP / own.name), today)


def calendar_in(folder: Path) -> Calendar:
    path = folder / "calendar.toml"
    settings = read_toml(path)
    calendar = checked(Calendar, str(path), settings)
    if "holidays" not in settings and len(settings) > 1:  # they may be there, under another name
        raise BadInput(f"{path}: holidays is missing. If there are none, write `holidays = []`.")
    return calendar


def fill(db: sqlite3.Connection, table: str, shape: type[Row], records: Placed, today: str) -> None:
    insert = f"INSERT INTO {table} VALUES ({', '.join(f':{name}' for name in shape.model_fields)})"
    for place, record in records:
        row = checked(shape, place, record).model_dump(mode="json")
        if table == "order_items":
            row["box"] = box_of(db, place, row)
        if (row.get("delivered_on") or "") > today:
            raise BadInput(f"{place}: delivered_on is after calendar.toml's today, {today}.")
        if row.get("reason_code") == "RFD-DOUBLE" and which_charge_is_unclear(db, row):
            raise BadInput(f"{place}: payment_id must name the charge that this refund gave back.")
        try:
            db.execute(insert, row)
        except sqlite3.IntegrityError:
            raise BadInput(f"{place}: {clash(db, table, row)}.") from None


def box_of(db: sqlite3.Connection, place: str, item: dict[str, Any]) -> Any:
    """An item's box. The cell may be empty where the order has only one."""
    boxes = db.execute("SELECT box FROM boxes WHERE order_id = :order_id", item).fetchall()
    if item["box"] is None and len(boxes) > 1:
        raise BadInput(f"{place}: box is empty, and {item['order_id']} has several boxes.")
    return item["box"] or (boxes[0][0] if boxes else None)


def which_charge_is_unclear(db: sqlite3.Connection, refund: dict[str, Any]) -> bool:
    """Then the rules would give the same charge back once more."""
    query = "SELECT payment_id, amount, status FROM payments WHERE order_id = :order_id"
    payments = {name: tuple(rest) for name, *rest in db.execute(query, refund)}
    alike = list(payments.values()).count((refund["amount"], "captured"))
    return refund["payment_id"] not in payments and alike > 1


def clash(db: sqlite3.Connection, table: str, row: dict[str, Any]) -> str:
    """Why SQLite refused a row: it names something unknown, or it is there already."""
    for column, parent in ("order_id", "orders"), ("sku", "products"):
        known = f"SELECT 1 FROM {parent} WHERE {column} = :{column}"
        if column in row and table != parent and not db.execute(known, row).fetchone():
            return f"{column} {row[column]} is not in {parent}.csv"
    column, value = next(iter(row.items()))
    return f"{column} {value}{' with this box' if table == 'boxes' else ''} is listed twice"
