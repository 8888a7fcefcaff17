"""A shop's files as people really save them."""

import csv
import re
from datetime import date

import pandas as pd
import pytest
from helpers import edit

from larkfield import BadInput, Bench
from larkfield.shop.database import TABLES, load_shop


def contents(folder):
    shop = load_shop(folder)
    return {table: shop.rows(f"SELECT * FROM {table}") for table in TABLES}


def in_each_cell(pattern, change):
    return lambda rows: [
        [change(c) if re.fullmatch(pattern, c) else c for c in row] for row in rows
    ]


SAVED_AS = {
    "decimal commas": in_each_cell(r"\d+\.\d\d", lambda cell: cell.replace(".", ",")),
    "currency": in_each_cell(r"\d+\.\d\d", lambda cell: f"${float(cell):g}"),
    "month names": in_each_cell(r"2026-.*", lambda c: f"{date.fromisoformat(c):%d %b %Y}"),
    "times of day": in_each_cell(r"2026-.*", lambda cell: f"{cell} 00:00:00"),
    "am and pm": in_each_cell(r"2026-.*", lambda c: f"{date.fromisoformat(c):%b %d, %Y} 3:04 pm"),
    "codes in lower case": in_each_cell(r"RFD-.*", str.lower),
    "leading zeros": in_each_cell(r"\d", lambda cell: f"0{cell}"),
    "headers in words": lambda rows: [[c.replace("_", " ").title() for c in rows[0]], *rows[1:]],
    "title and empty rows": lambda rows: [["Export"], [], *rows[:2], ["", ""], *rows[2:]],
    "an extra column first": lambda rows: [["x", *row] for row in rows],
}


@pytest.mark.parametrize("habit", SAVED_AS)
@pytest.mark.parametrize("separator", ",;")
def test_a_spreadsheets_habits_change_nothing(shop, habit, separator):
    clean = contents(shop)
    for path in shop.glob("*.csv"):
        rows = list(csv.reader(path.read_text("utf-8").splitlines()))
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(SAVED_AS[habit](rows))
    assert contents(shop) == clean


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "boxes.csv",
            "LK-581106,1,2026-10-05",
            "LK-581106,1,05/10/2026",
            r"row \d+: shipped_on.*two ways",
        ),
        ("boxes.csv", "2026-10-05", "9999-12-31", "less than 2200"),
        ("products.csv", "89.00", "1.234", "row 2: price is '1.234'"),
        ("products.csv", "89.00", "89,00", "row 2: more cells than columns"),
        ("products.csv", "Cedar", '"Cedar', "row 2: .*quotes"),
        ("products.csv", "SHED,", "PLANTER,", "row 3: sku PLANTER is listed twice"),
        ("products.csv", "stock", "left", "no header with the column stock"),
        ("order_items.csv", "LK-581106,SHED", "LK-581106,HUT", "sku HUT is not in products.csv"),
        ("payments.csv", "LK-581106", "LK-999999", "order_id LK-999999 is not in orders.csv"),
        ("products.csv", "89.00,14", "89.00,1.000", "row 2: stock.*two ways"),
        ("boxes.csv", "2026-09-30,2026-10-03", "2026-09-30,2027-10-03", "row 2: .*after"),
        ("refunds.csv", "PAY-746591", "", "row 2: payment_id must name"),
        ("calendar.toml", "holidays =", "holiday =", "holidays is missing"),
        ("calendar.toml", "today =", "now =", "today is missing"),
    ],
)
def test_a_bad_shop_is_refused_with_file_place_and_cause(shop, file, old, new, message):
    edit(shop / file, old, new)
    with pytest.raises(BadInput, match=f"{file}.*{message}"):
        load_shop(shop)


def test_reshipments_and_passages_are_optional(shop):
    (shop / "reshipments.csv").unlink()
    (shop / "passages.jsonl").unlink()
    assert load_shop(shop).rows("SELECT count(*) FROM passages") == [(24,)]


def test_a_lost_order_with_no_items_on_record_goes_to_a_person(shop, bench):
    (refund,) = bench.task("T-88252").expected.actions
    items = shop / "order_items.csv"
    items.write_text(re.sub(rf"{refund.order_id}.*\n", "", items.read_text("utf-8")), "utf-8")
    assert Bench(shop=shop).run("T-88252", "router").proposal.outcome == "hand_to_person"


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
def test_other_rows_settle_the_order_of_a_date(shop, form):
    clean, boxes = contents(shop), shop / "boxes.csv"
    text = boxes.read_text("utf-8")
    boxes.write_text(
        re.sub(r"2026-..-..", lambda d: f"{date.fromisoformat(d[0]):{form}}", text), "utf-8"
    )
    assert contents(shop) == clean
    edit(boxes, f"{date(2026, 9, 30):{form}}", "09/30/2026" if form[1] == "d" else "30/09/2026")
    with pytest.raises(BadInput, match="two ways"):
        load_shop(shop)


def test_names_in_another_spelling_change_nothing(shop):
    clean, items = contents(shop), shop / "order_items.csv"
    (shop / "reshipments.csv").rename(shop / "Reshipments.CSV")
    items.write_text(re.sub(r"(?m),(\d)$", r",Box \1", items.read_text("utf-8")), "utf-8")
    edit(shop / "orders.csv", ",note", ",Notes")
    pd.read_csv(shop / "payments.csv").to_excel(shop / "Payments.xlsx", index=False)
    (shop / "payments.csv").unlink()
    assert contents(shop) == clean


def test_one_thing_under_two_names_is_refused(shop):
    edit(shop / "order_items.csv", "HAMMOCK,1,68.00,1", "HAMMOCK,1,68.00,first")
    with pytest.raises(BadInput, match=r"in box first, but boxes\.csv has an empty box 1"):
        load_shop(shop)
    with (shop / "orders.csv").open("a", encoding="utf-8") as orders:
        orders.write("LK-000001,c-50533,2026-10-01,,0,\n")
    with pytest.raises(BadInput, match="C-50533 and c-50533"):
        load_shop(shop)
    (shop / "reshipments.csv").rename(shop / "reshipment.csv")
    with pytest.raises(BadInput, match=r"reshipment\.csv: is this reshipments\.csv"):
        load_shop(shop)


def test_one_files_dates_settle_the_order_in_another(shop):
    clean = contents(shop)
    for path in shop.glob("*.csv"):
        text = re.sub(r"(2026)-(..)-(..)(?=,|$)", r"\3/\2/\1", path.read_text("utf-8"), flags=re.M)
        path.write_text(text, "utf-8")
    assert contents(shop) == clean
