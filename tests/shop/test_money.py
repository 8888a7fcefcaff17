"""Money never goes out twice, whatever the shop's records hold."""

from functools import partial

import pytest
from helpers import edit

from larkfield import Bench, Proposal, with_check
from larkfield.measure.tasks import Task
from larkfield.shop.database import SHOP

OWNERS = {
    line.split(",")[0]: line.split(",")[1] for line in (SHOP / "orders.csv").open(encoding="utf-8")
}
TWICE = "LK-636750", "I was charged twice."
REFUND = "LK-588977", "It never arrived. I want a refund."
RESHIP = "LK-588977", "It never arrived. Send it again."
BROKEN = "LK-640436", "The planter came cracked."


def task_for(order_id, words):
    text = f"{order_id}: {words}"
    return Task(task_id="1", customer_id=OWNERS[order_id], text=text, attachments=["a.jpg"])


def assert_a_person_decides(bench, shop, ticket, why):
    task, changed = task_for(*ticket), Bench(shop=shop)
    due = bench.run(task, "fixed").proposal
    assert due.outcome == "resolve"
    insists = partial(with_check, lambda ticket, episode: Proposal("resolve", "", "", due.actions))
    assert changed.run(task, insists).proposal.outcome == "hand_to_person"
    proposal = changed.run(task, "fixed").proposal
    assert proposal.outcome == "hand_to_person" and why in proposal.why


@pytest.mark.parametrize(
    ("ticket", "table", "row"),
    [
        (TWICE, "refunds", "193.50,Duplicate charge,PAY-759399,2026-10-06"),
        (TWICE, "refunds", "193.50,,,2026-10-06"),
        (REFUND, "refunds", "5.00,Goodwill,,2026-10-06"),
        (RESHIP, "refunds", "20.00,Lost parcel,,2026-10-06"),
        (RESHIP, "refunds", "20.00,RFD-LATE,,2026-10-06"),
        (REFUND, "reshipments", "PLANTER,1,2026-10-06"),
        (BROKEN, "refunds", "89.00,RFD-DAMAGE,,2026-10-06"),
        (BROKEN, "return_labels", "PLANTER,change_of_mind,2026-10-06"),
    ],
)
def test_an_earlier_remedy_that_may_be_the_same(bench, shop, ticket, table, row):
    with (shop / f"{table}.csv").open("a", encoding="utf-8") as file:
        file.write(f"{ticket[0]},{row}\n")
    assert_a_person_decides(bench, shop, ticket, "already had")


@pytest.mark.parametrize("ticket", [REFUND, RESHIP])
@pytest.mark.parametrize("status", ["refunded", "released"])
def test_a_payment_that_the_shop_did_not_keep(bench, shop, ticket, status):
    (line,) = (x for x in (shop / "payments.csv").read_text("utf-8").split("\n") if ticket[0] in x)
    edit(shop / "payments.csv", line, line.replace("captured", status))
    assert_a_person_decides(bench, shop, ticket, "holds only 0.00")


def test_a_refund_never_exceeds_what_was_captured(bench, shop):
    (line,) = (x for x in (shop / "payments.csv").read_text("utf-8").split("\n") if REFUND[0] in x)
    edit(shop / "payments.csv", line, line.replace(line.split(",")[2], "10.00"))
    assert_a_person_decides(bench, shop, REFUND, "holds only 10.00")
