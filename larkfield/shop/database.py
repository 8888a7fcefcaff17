"""A shop's folder: what each file may hold, and how it is checked and loaded into SQLite."""

import re
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, Literal, Protocol

from pydantic import BaseModel, BeforeValidator, Field

from larkfield.files import DATA, BadInput, Placed, checked, json_lines, read_text, read_toml
from larkfield.shop.records import ORDER_ID
from larkfield.tabular import TABLE_FILES, Amount, Count, Day, order_of, plain, records

SHOP = DATA / "shop"
DAYS_TO_DELIVER = 5  # business days


class Calendar(BaseModel, frozen=True):
    """The shop's days. Dates are computed here, never by a model and never from the clock."""

    today: Day
    holidays: frozenset[Day] = frozenset()

    def is_business_day(self, day: date) -> bool:
        return day.weekday() < 5 and day not in self.holidays

    def due_on(self, shipped_on: date) -> date:
        day, left = shipped_on, DAYS_TO_DELIVER
        while left:
            day += timedelta(days=1)
            left -= self.is_business_day(day)
        return day

    def days_since(self, day: date) -> int:
        return (self.today - day).days

    def business_days_since(self, day: date) -> int:
        """The business days after this one, up to and including today."""
        later = (day + timedelta(days=n + 1) for n in range(self.days_since(day)))
        return sum(map(self.is_business_day, later))


def order_id_in(cell: object) -> str:
    if found := ORDER_ID.fullmatch(str(cell)):
        return f"LK-{found[1]}"
    raise ValueError("an order id is LK- and six digits")


OrderId = Annotated[str, BeforeValidator(order_id_in)]
# A spreadsheet may turn box 1 into 1.0, or box 01 into 1.
BoxName = Annotated[str, BeforeValidator(lambda cell: re.sub(r"^0+(?=\d)|\.0$", "", cell))]
ReasonCode = Annotated[str, BeforeValidator(lambda c: c.upper() if c[:4].upper() == "RFD-" else c)]


class Row(BaseModel, defer_build=True):
    """A field with a default may be an empty cell."""


class ProductRow(Row):
    sku: str
    name: str
    price: Amount
    stock: Count
    returnable: bool


class OrderRow(Row):
    order_id: OrderId
    customer_id: str
    ordered_on: Day
    status: str = ""
    shipping_fee: Amount
    note: str | None = None


class OrderItemRow(Row):
    order_id: OrderId
    sku: str
    quantity: Annotated[Count, Field(ge=1)]
    unit_price: Amount
    box: BoxName | None = None


class BoxRow(Row):
    order_id: OrderId
    box: BoxName
    shipped_on: Day | None = None
    delivered_on: Day | None = None
    note: str | None = None


class PaymentRow(Row):
    payment_id: str
    order_id: OrderId
    amount: Amount
    status: Annotated[Literal["captured", "released", "refunded"], BeforeValidator(str.lower)]
    paid_on: Day


class RefundRow(Row):
    order_id: OrderId
    amount: Amount
    reason_code: ReasonCode = ""
    payment_id: str | None = None
    approved_on: Day | None = None


class ReturnLabelRow(Row):
    order_id: OrderId
    sku: str
    reason: str = ""
    created_on: Day | None = None


class ReshipmentRow(Row):
    order_id: OrderId
    sku: str
    quantity: Count
    created_on: Day | None = None


class PassageRow(Row):
    title: str = ""
    status: str = "current"
    text: str


# In loading order: a table refers only to those above it.
TABLES: dict[str, type[Row]] = {
    "products": ProductRow,
    "orders": OrderRow,
    "boxes": BoxRow,
    "order_items": OrderItemRow,
    "payments": PaymentRow,
    "refunds": RefundRow,
    "return_labels": ReturnLabelRow,
    "reshipments": ReshipmentRow,
}

# One thing under two names. Read as two things, it would give wrong proposals with no sign of why.
SLIPS = {
    """SELECT min(customer_id), max(customer_id) FROM orders GROUP BY customer_id COLLATE NOCASE
       HAVING min(customer_id) != max(customer_id)""": (
        "orders.csv has the customers {} and {}. If they are one, spell the id in one way."
    ),
    """SELECT order_id, item.box, sent.box FROM order_items AS item JOIN boxes AS sent
       USING (order_id) WHERE NOT EXISTS (
           SELECT 1 FROM boxes WHERE order_id = item.order_id AND box = item.box
       ) AND NOT EXISTS (
           SELECT 1 FROM order_items WHERE order_id = sent.order_id AND box = sent.box)""": (
        "order_items.csv has {} in box {}, but boxes.csv has an empty box {}. Use one name."
    ),
}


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
    for statement in read_text(Path(__file__).with_name("schema.sql")).split(";"):
        db.execute(statement)  # one by one: a script would end the caller's transaction
    today, sources = str(calendar_in(folder).today), dict[str, Callable[[], Placed]]()
    for table, shape in TABLES.items():
        path = file_in(folder, table, *TABLE_FILES)
        if table != "reshipments" or path.exists():
            columns = [name for name in shape.model_fields if name != "note"]
            sources[table] = partial(records, path, columns, ["note"])

    @cache
    def date_order(*tables: str) -> str | None:
        """Day first or month first? A file's own dates tell, or else the whole shop's."""
        rows = (row for table in tables or sources for _, row in sources[table]())
        order = order_of(row[name] for row in rows for name in row if name.endswith("_on"))
        return order or (date_order() if tables else None)

    for table, rows in sources.items():
        shape, order = TABLES[table], partial(date_order, table)
        fill(
            db,
            table,
            ((at, checked(shape, at, row, date_order=order)) for at, row in rows()),
            today,
        )
    own = file_in(folder, "passages", ".jsonl", ".json")
    passages = json_lines(own if own.exists() else SHOP / "passages.jsonl")
    fill(db, "passages", ((at, checked(PassageRow, at, row)) for at, row in passages), today)
    for query, cause in SLIPS.items():
        for names in db.execute(query):
            raise BadInput(f"{folder}: {cause.format(*names)}")


def file_in(folder: Path, name: str, *endings: str) -> Path:
    """The file of this name, in any letter case. An optional one must not be passed over."""
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such folder. A shop is a folder of CSV files.")
    usual = folder / f"{name}{endings[0]}"
    files = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in endings]
    alike = [path for path in files if get_close_matches(plain(path.stem), [plain(name)], 1, 0.85)]
    if usual in alike or not alike:
        return usual
    if len(alike) > 1 or plain(alike[0].stem) != plain(name):
        raise BadInput(f"{alike[0]}: is this {usual.name}? Give the right file that name.")
    return alike[0]


def calendar_in(folder: Path) -> Calendar:
    path = file_in(folder, "calendar", ".toml")
    settings = read_toml(path)
    calendar = checked(Calendar, str(path), settings)
    if "holidays" not in settings and len(settings) > 1:  # they may be there, under another name
        raise BadInput(f"{path}: holidays is missing. If there are none, write `holidays = []`.")
    return calendar


def fill(db: sqlite3.Connection, table: str, rows: Iterable[tuple[str, Row]], today: str) -> None:
    columns = TABLES.get(table, PassageRow).model_fields
    insert = f"INSERT INTO {table} VALUES ({', '.join(f':{name}' for name in columns)})"
    for place, valid in rows:
        row = valid.model_dump(mode="json")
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
    names = [name for (name,) in boxes]
    if item["box"] is None or item["box"] in names:
        return item["box"] or next(iter(names), None)
    return next((name for name in names if bare(name) == bare(item["box"])), item["box"])


def bare(box: str) -> str:
    """`Box 01` is box 1."""
    return plain(box).removeprefix("box").lstrip("0")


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
