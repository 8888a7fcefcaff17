"""The four read tools. Their docstrings are the descriptions that a model sees.

The customer always comes from the ticket, so no argument can reach another customer's records.
"""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import Failure
from larkfield.shop.database import Calendar, Shop
from larkfield.shop.records import (
    ORDER_ID,
    Box,
    EarlierRefund,
    Item,
    Line,
    Order,
    OrderSummary,
    Passage,
    Payment,
    Reshipment,
    ReturnLabel,
)


def get_order(shop: Shop, ticket: Ticket, order_id: str) -> Order | Failure:
    """Read one of this customer's orders: its items with price and stock, its boxes with due
    dates and lateness, and the refunds, return labels and reshipments already given."""
    found = own_order(shop, ticket, order_id)
    if isinstance(found, Failure):
        return found
    order_id, _, ordered_on, status, fee, note = found

    def rows(table: str) -> list[Any]:
        query = f"SELECT * FROM {table} WHERE order_id = ? ORDER BY rowid"
        return [row[1:] for row in shop.rows(query, order_id)]

    items = items_of(shop, order_id)
    return Order(
        order_id,
        date.fromisoformat(ordered_on),
        status,
        shipping_fee=Decimal(fee),
        total=sum((item.quantity * item.unit_price for item in items), Decimal(fee)),
        note=note,
        items=items,
        boxes=tuple(tracked(shop.calendar, *row) for row in rows("boxes")),
        refunds=tuple(
            EarlierRefund(Decimal(amount), code, payment_id, day(on))
            for amount, code, payment_id, on in rows("refunds")
        ),
        return_labels=tuple(ReturnLabel(s, why, day(on)) for s, why, on in rows("return_labels")),
        reshipments=tuple(Reshipment(s, units, day(on)) for s, units, on in rows("reshipments")),
    )


def get_customer_orders(shop: Shop, ticket: Ticket) -> list[OrderSummary]:
    """List this customer's orders and their items, newest first. Use it when the ticket gives
    no order id, or a malformed one."""
    query = """SELECT order_id, ordered_on, status FROM orders WHERE customer_id = ?
               ORDER BY ordered_on DESC, order_id"""
    return [
        OrderSummary(
            order_id,
            date.fromisoformat(ordered_on),
            status,
            tuple(Line(item.sku, item.name, item.quantity) for item in items_of(shop, order_id)),
        )
        for order_id, ordered_on, status in shop.rows(query, ticket.customer_id)
    ]


def get_payments(shop: Shop, ticket: Ticket, order_id: str) -> list[Payment] | Failure:
    """List the card payments of one of this customer's orders, oldest first, and say which are
    already refunded."""
    found = own_order(shop, ticket, order_id)
    if isinstance(found, Failure):
        return found
    query = """SELECT payment_id, amount, status, paid_on, status = 'refunded' OR EXISTS (
                   SELECT 1 FROM refunds WHERE order_id = p.order_id
                   AND payment_id = p.payment_id AND reason_code = 'RFD-DOUBLE')
               FROM payments AS p WHERE order_id = ? ORDER BY paid_on, payment_id"""
    return [
        Payment(payment_id, Decimal(amount), status, date.fromisoformat(on), bool(refunded))
        for payment_id, amount, status, on, refunded in shop.rows(query, found[0])
    ]


def search_policy(shop: Shop, query: str) -> list[Passage]:
    """Search the shop's help pages by keywords. Gives the three best passages, each with its
    status: some are out of date or not yet in force."""
    # Quoted, so that no word is taken as the search engine's own syntax.
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)[:50])
    search = "SELECT * FROM passages WHERE passages MATCH ? ORDER BY round(rank, 6), rowid LIMIT 3"
    return [Passage(*row) for row in shop.rows(search, words)] if words else []


def own_order(shop: Shop, ticket: Ticket, order_id: str) -> Any:
    """The order's row. Somebody else's order looks the same as no order at all."""
    if not (found := ORDER_ID.fullmatch(order_id.strip())):
        return Failure("malformed_id", "An order id is LK- and six digits.")
    query = "SELECT * FROM orders WHERE order_id = ? AND customer_id = ?"
    rows = shop.rows(query, f"LK-{found[1]}", ticket.customer_id)
    return rows[0] if rows else Failure("not_found", "This customer has no order with that id.")


def items_of(shop: Shop, order_id: str) -> tuple[Item, ...]:
    query = """SELECT sku, name, quantity, unit_price, box, stock, returnable
               FROM order_items JOIN products USING (sku)
               WHERE order_id = ? ORDER BY order_items.rowid"""
    return tuple(
        Item(sku, name, quantity, Decimal(price), box, stock, bool(returnable))
        for sku, name, quantity, price, box, stock, returnable in shop.rows(query, order_id)
    )


@lru_cache(maxsize=4096)  # counting business days is slow, and many boxes share their dates
def tracked(calendar: Calendar, box: str, shipped: str, delivered: str, note: str) -> Box:
    shipped_on, delivered_on = day(shipped), day(delivered)
    due_on = calendar.due_on(shipped_on) if shipped_on else None
    late = calendar.business_days_since(due_on) if due_on and not delivered_on else 0
    days = calendar.days_since(delivered_on) if delivered_on else None
    business_days = calendar.business_days_since(delivered_on) if delivered_on else None
    return Box(box, shipped_on, due_on, delivered_on, late, days, business_days, note)


def day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
