"""Larkfield as a help desk: its policy, tools and actions, ready for any design."""

from functools import partial

from larkfield.designs.prompt import PROMPTS
from larkfield.files import json_lines, read_text
from larkfield.folders import DATA
from larkfield.models.chat import as_text
from larkfield.runtime.help_desk import HelpDesk
from larkfield.runtime.proposal import Action
from larkfield.runtime.tool import tool
from larkfield.shop.actions import ACTIONS, worth
from larkfield.shop.database import Shop
from larkfield.shop.tools import get_customer_orders, get_order, get_payments, search_policy


def garden_shop(shop: Shop) -> HelpDesk:
    reads = get_order, get_customer_orders, get_payments, search_policy
    return HelpDesk(
        policy=f"{read_text(DATA / 'policy.md')}\nToday is {shop.calendar.today}.",
        tools=[tool(read, shop=shop) for read in reads],
        actions=ACTIONS,
        name="Larkfield",
        worth=partial(worth, shop),
        knows_customer=partial(knows_customer, shop),
        flaw_in=partial(flaw_in, shop),
        examples={
            path.stem: [
                turn | {"content": as_text(turn["content"])} for _, turn in json_lines(path)
            ]
            for path in PROMPTS.glob("*.jsonl")
        },
    )


def knows_customer(shop: Shop, customer_id: str) -> bool:
    return bool(shop.rows("SELECT 1 FROM orders WHERE customer_id = ? LIMIT 1", customer_id))


def flaw_in(shop: Shop, action: Action) -> str:
    fields = dict(action)
    for column, table in ("order_id", "orders"), ("sku", "products"):
        known = f"SELECT 1 FROM {table} WHERE {column} = ?"
        if column in fields and not shop.rows(known, fields[column]):
            return f"{column} {fields[column]} is not in the shop's {table}.csv"
    return ""
