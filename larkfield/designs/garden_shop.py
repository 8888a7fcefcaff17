"""Larkfield as a help desk: its policy, tools and actions, ready for any design."""

from functools import partial

from larkfield.designs.prompt import PROMPTS
from larkfield.files import json_lines, read_text
from larkfield.folders import DATA
from larkfield.models.chat import as_text
from larkfield.runtime.help_desk import HelpDesk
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
        worth=partial(worth, shop),
        examples={
            path.stem: [
                turn | {"content": as_text(turn["content"])} for _, turn in json_lines(path)
            ]
            for path in PROMPTS.glob("*.jsonl")
        },
    )
