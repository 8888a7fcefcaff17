"""Could the rules have proposed these actions, for any ticket at all?

The check knows no rule. It asks the rules what they would give for each request that could be made
about the order. So it shows that the records allow an action, and never that the customer wants it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from larkfield.runtime.proposal import Action
from larkfield.shop.actions import Refund, Reship
from larkfield.shop.reading import Kind, Request
from larkfield.shop.records import Order, Payment
from larkfield.shop.rules import RULES, Facts
from larkfield.shop.verdicts import same_remedy


def ruled_out(
    actions: Sequence[Action], order: Order, payments: Sequence[Payment], has_photo: bool
) -> list[Action]:
    """Those of one order's actions that its records do not allow."""
    left = Counter(actions)
    for sku, requests in matters(actions, order):
        facts = (Facts(request, order, sku, has_photo, payments) for request in requests)
        remedies = (Counter(RULES[known.request.kind](known).actions) for known in facts)
        # One remedy for each matter: a lost box is sent again or refunded, and never both.
        left -= max((remedy & left for remedy in remedies), key=lambda part: part.total())
    twice = [later for first, later in combinations(actions, 2) if same_remedy(first, later)]
    return [*left.elements(), *twice]


def matters(actions: Sequence[Action], order: Order) -> Iterator[tuple[str, list[Request]]]:
    """The delivery, the payments and each delivered item, with all that could be asked about it."""
    yield "", [Request(kind="where_is_order", prefers=wish) for wish in ("reship", "refund")]
    yield "", [Request(kind="charged_twice")]
    for item in {item.sku: item for item in order.items if order.box_that_brought(item)}.values():
        price = Facts(Request(kind="damaged"), order, item.sku).item.unit_price
        # Only the counts that these actions could stand for need trying.
        counts = {1} | {action.quantity for action in actions if isinstance(action, Reship)}
        counts |= {int(a.amount // price) for a in actions if isinstance(a, Refund) and price}
        kinds: tuple[Kind, ...] = "damaged", "wrong_item", "change_of_mind"
        yield item.sku, [Request(kind=kind, quantity=n) for kind in kinds for n in sorted(counts)]
