"""Larkfield as one HelpDesk. It is made of nothing that a help desk of your own would lack."""

from decimal import Decimal
from functools import partial
from pathlib import Path

from larkfield.designs.agent import agent, agent_structured
from larkfield.designs.guarded import guarded
from larkfield.designs.prompts import prompts_in
from larkfield.designs.replies import in_plain_words
from larkfield.designs.routes import router
from larkfield.files import DATA, json_lines, read_text
from larkfield.models.chat import Json, as_text
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Action, Proposal
from larkfield.runtime.ticket import Language
from larkfield.runtime.tool import tool
from larkfield.shop.actions import ACTIONS, refunded, worth
from larkfield.shop.check import check
from larkfield.shop.database import Shop
from larkfield.shop.fixed import fixed
from larkfield.shop.records import Order, Payment
from larkfield.shop.routes import ROUTES, reader
from larkfield.shop.rules import count, status
from larkfield.shop.tools import get_customer_orders, get_order, get_payments, search_policy
from larkfield.shop.wary import wary

PROMPTS = Path(__file__).with_name("prompts")


def garden_shop(shop: Shop) -> HelpDesk:
    reads = get_order, get_customer_orders, get_payments, search_policy
    return HelpDesk(
        policy=f"{read_text(DATA / 'policy.md')}\nToday is {shop.calendar.today}.",
        tools=[tool(read, shop=shop) for read in reads],
        actions=ACTIONS,
        routes=[*ROUTES.values()],
        name="Larkfield",
        worth=partial(worth, shop),
        check=check,
        designs=(fixed, router, agent, agent_structured, guarded, wary),
        approval_limits={"agent": 100, "team_lead": 500, "support_lead": Decimal("Infinity")},
        pays_out=refunded,
        describe=describe,
        prompts=prompts_in(PROMPTS),
        examples={path.stem: turns_in(path) for path in PROMPTS.glob("*.jsonl")},
        reader=reader,
        briefing=briefing,
        find_customer=partial(find_customer, shop),
        flaw_in=partial(flaw_in, shop),
    )


def turns_in(path: Path) -> list[Json]:
    return [turn | {"content": as_text(turn["content"])} for _, turn in json_lines(path)]


def briefing(proposal: Proposal, language: Language) -> str:
    tongue = "French" if language == "fr" else "English"
    return f"{in_plain_words(proposal)}\n\nWrite the reply in {tongue}."


def describe(record: Order | list[Payment]) -> str:
    if not isinstance(record, Order):
        return "\n".join(f"  {p.payment_id}: {p.amount}, {p.status}" for p in record)
    order = record
    lines = [f"{order.order_id}: total {order.total}, of which shipping {order.shipping_fee}"]
    lines += [f"  {i.quantity} {i.sku} at {i.unit_price}, {i.stock} in stock" for i in order.items]
    for box in order.boxes:
        since = f", {count(box.days_since_delivery or 0, 'day')} ago" if box.delivered_on else ""
        lines.append(f"  box {box.box} {status([box])}{since}")
    given = [f"refund of {refund.amount} ({refund.reason_code})" for refund in order.refunds]
    given += [f"label for {label.sku}" for label in order.return_labels]
    given += [f"reship of {sent.quantity} {sent.sku}" for sent in order.reshipments]
    return "\n".join([*lines, f"  given so far: {', '.join(given) or 'nothing'}"])


def find_customer(shop: Shop, customer_id: str) -> str | None:
    query = "SELECT customer_id FROM orders WHERE customer_id = ? COLLATE NOCASE LIMIT 1"
    return next((found for (found,) in shop.rows(query, customer_id)), None)


def flaw_in(shop: Shop, action: Action) -> str:
    fields = dict(action)
    for column, table in ("order_id", "orders"), ("sku", "products"):
        known = f"SELECT 1 FROM {table} WHERE {column} = ?"
        if column in fields and not shop.rows(known, fields[column]):
            return f"{column} {fields[column]} is not in the shop's {table}.csv"
    return ""
