"""Two worse sets of tools for the same agent, recorded on the `multi_step` tasks."""

from dataclasses import replace

from larkfield.defaults import Bench
from larkfield.lessons.course import bench, lesson_bench
from larkfield.runtime.tool import Failure, Tool, tool

NEEDLESS = {
    "get_order_history": "Read the history of changes to an order.",
    "get_shipment": "Read a shipment's details from the courier.",
    "get_invoice": "Read the invoice for an order.",
    "get_transactions": "Read the transactions in the accounting system.",
    "get_customer_profile": "Read this customer's profile.",
    "get_loyalty_points": "Read this customer's loyalty points.",
    "get_wishlist": "Read this customer's wish list.",
    "get_past_tickets": "Read this customer's earlier tickets.",
    "get_product": "Read a product's page.",
    "get_product_reviews": "Read the reviews of a product.",
    "get_warehouse_stock": "Read the stock in each warehouse.",
    "get_supplier": "Read a supplier's details.",
    "get_promotions": "Read the current promotions.",
    "get_gift_cards": "Read this customer's gift cards.",
    "get_store_hours": "Read the opening hours of the shops.",
    "get_weather": "Read the weather along a delivery route.",
    "get_planting_guide": "Read the planting guide for a plant.",
    "search_blog": "Search the shop's blog.",
    "search_catalogue": "Search the product catalogue.",
    "convert_currency": "Convert an amount into another currency.",
}


def nothing(query: str) -> Failure:
    return Failure("not_found", "Nothing was found.")


def bench_with(tools: list[Tool]) -> Bench:
    tasks = [task for task in bench.tasks if task.slice == "multi_step"]
    return lesson_bench(tasks, desk=replace(bench.desk, tools=tools))


usual = bench_with([*bench.desk.reads.values()])
vague = bench_with([replace(real, description="Gets data.") for real in bench.desk.reads.values()])
blank = tool(nothing)
extras = [replace(blank, name=name, description=about) for name, about in NEEDLESS.items()]
crowded = bench_with([*extras[:10], *bench.desk.reads.values(), *extras[10:]])
