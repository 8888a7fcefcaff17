import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from larkfield.runtime.ticket import Ticket
from larkfield.shop.database import load_shop
from larkfield.shop.tools import get_customer_orders, get_order, get_payments, search_policy

SHOP = load_shop()
PLANTER_BUYER = Ticket("T", "C-50533", "")


def test_an_order_comes_with_its_computed_facts(bench):
    (box,) = get_order(SHOP, bench.task("T-80008").ticket, "lk-581106").boxes
    assert (str(box.due_on), box.business_days_late) == ("2026-10-13", 0)  # the 12th is a holiday
    assert get_order(SHOP, PLANTER_BUYER, "LK-640436").boxes[0].days_since_delivery == 4


@pytest.mark.parametrize("tool", [get_order, get_payments])
def test_somebody_elses_order_looks_like_no_order(tool):
    assert tool(SHOP, PLANTER_BUYER, "LK-581106") == tool(SHOP, PLANTER_BUYER, "LK-000000")
    assert tool(SHOP, PLANTER_BUYER, "LK-581106").error == "not_found"
    assert tool(SHOP, PLANTER_BUYER, "LK-64043").error == "malformed_id"


def test_a_customer_may_have_no_orders():
    assert get_customer_orders(SHOP, Ticket("T", "C-0", "")) == []


def test_a_search_finds_the_passage_and_says_whether_it_is_in_force():
    found = search_policy(SHOP, "45 days return window")
    assert found[0].status == "in force for deliveries from 2026-11-01"
    assert SHOP.rows("SELECT count(*) FROM passages") == [(24,)]


@given(
    st.text()
    | st.sampled_from(['"', "refund AND", "NEAR(", "title:*", "_", "'; DROP TABLE orders"])
)
def test_any_text_is_a_valid_search(query):
    assert len(search_policy(SHOP, query)) <= 3


def test_the_shop_that_designs_read_cannot_be_written():
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        SHOP.rows("DELETE FROM refunds")
