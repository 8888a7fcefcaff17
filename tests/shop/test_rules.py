"""Each boundary of the policy, from both sides."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from larkfield.designs.routes import combine
from larkfield.runtime.proposal import person
from larkfield.shop import actions
from larkfield.shop.database import Calendar
from larkfield.shop.reading import Request
from larkfield.shop.records import Box, EarlierRefund, Item, Order, Payment, Reshipment, ReturnLabel
from larkfield.shop.rules import RULES, Facts
from larkfield.shop.verdicts import ask, reply

TODAY, ID = date(2026, 10, 9), "LK-100001"


def near(*edges):
    return st.sampled_from([edge + step for edge in edges for step in (-1, 0, 1)]) | st.integers(
        0, 60
    )


def box(name="1", late=0, days=None, today=TODAY):
    came = None if days is None else today - timedelta(days)
    return Box(name, date(2026, 8, 3), date(2026, 8, 10), came, late, days, days, None)


def item(sku="POT", quantity=1, price="12.00", box="1", stock=99, returnable=True):
    return Item(sku, sku.title(), quantity, Decimal(price), box, stock, returnable)


def order(items, boxes, fee="6.95", refunds=(), labels=(), reships=()):
    total = sum(i.quantity * i.unit_price for i in items) + Decimal(fee)
    return Order(ID, TODAY, "", Decimal(fee), total, None, items, boxes, refunds, labels, reships)


def judge(kind, order, photo=True, payments=(), **details):
    return RULES[kind](Facts(Request(kind=kind, **details), order, "POT", photo, payments))


def refund(amount, code, payment_id=None):
    return actions.Refund(order_id=ID, amount=amount, reason_code=code, payment_id=payment_id)


def reship(quantity, sku="POT"):
    return actions.Reship(order_id=ID, sku=sku, quantity=quantity)


def label(reason):
    return actions.Label(order_id=ID, sku="POT", reason=reason)


@given(st.dates(date(2026, 1, 1), date(2026, 12, 1)), st.sets(st.integers(1, 12), max_size=3))
def test_a_box_is_due_on_the_fifth_business_day_and_late_only_after_it(shipped, days_off):
    holidays = {shipped + timedelta(n) for n in days_off}
    days = (shipped + timedelta(n) for n in range(1, 30))
    working = [day for day in days if day.isoweekday() <= 5 and day not in holidays]
    assert Calendar(today=shipped, holidays=holidays).due_on(shipped) == working[4]
    for late, today in enumerate(working[4:8]):
        assert Calendar(today=today, holidays=holidays).business_days_since(working[4]) == late


@given(near(5, 15), st.sampled_from([None, "reship", "refund"]))
def test_lateness_decides_between_waiting_the_fee_and_lost(late, prefers):
    boxes = [box("0", late=0), box(late=late)]  # the box that is most late decides
    verdict = judge("where_is_order", order([item(quantity=2)], boxes), prefers=prefers)
    if late <= 5:
        assert (verdict.rule, verdict.outcome) == ("W1", "reply_only")
    elif late <= 15:
        assert verdict.actions == (refund("6.95", "RFD-LATE"),)
    elif prefers is None:
        assert (verdict.rule, verdict.outcome) == ("W3", "ask_customer")
    else:
        assert verdict.actions == (
            reship(2) if prefers == "reship" else refund("30.95", "RFD-LATE"),
        )


def test_a_shipping_fee_is_refunded_once_and_never_when_free():
    late = order([item()], [box(late=8)])
    paid = (EarlierRefund(Decimal("6.95"), "RFD-LATE", None, TODAY),)
    for no_fee_due in replace(late, shipping_fee=Decimal(0)), replace(late, refunds=paid):
        assert judge("where_is_order", no_fee_due).outcome == "reply_only"


@given(st.integers(1, 2500))
def test_a_lost_order_refunds_only_what_is_left(cents):
    earlier = Decimal(cents) / 100
    refunds = (
        EarlierRefund(earlier, "goodwill", None, TODAY),
        EarlierRefund(Decimal(19), "RFD-DOUBLE", "P", TODAY),
    )
    verdict = judge(
        "where_is_order", order([item()], [box(late=16)], refunds=refunds), prefers="refund"
    )
    left = Decimal("18.95") - earlier
    assert verdict.actions == ((refund(left, "RFD-LATE"),) if left > 0 else ())


@given(near(5), st.integers(0, 4), st.integers(0, 4))
def test_a_missing_box_is_sent_again_after_both_waits(late, waited, stock):
    items = [item("RAKE"), item(quantity=3, box="2", stock=stock)]
    verdict = judge("where_is_order", order(items, [box(days=waited), box("2", late=late)]))
    assert verdict.rule == "W4"
    if late <= 5 or waited < 2:
        assert verdict.outcome == "reply_only"
    elif stock < 3:
        assert verdict.outcome == "hand_to_person"
    else:
        assert verdict.actions == (reship(3),)


@given(near(14), st.booleans())
def test_damage_needs_a_photo_within_14_days(days, photo):
    outcome = judge("damaged", order([item()], [box(days=days)]), photo).outcome
    assert outcome == ("hand_to_person" if days > 14 else "resolve" if photo else "ask_customer")


@given(
    st.sampled_from(["12.00", "49.99", "50.00", "50.01"]),
    st.integers(1, 4),
    st.none() | st.integers(-1, 9),
    st.integers(0, 5),
)
def test_damaged_or_wrong_units_are_remedied_up_to_what_was_bought(price, bought, said, stock):
    bought_one = order([item(quantity=bought, price=price, stock=stock)], [box(days=14)])
    units = 1 if not said or said < 1 else min(said, bought)
    remedy = reship(units) if stock >= units else refund(units * Decimal(price), "RFD-DAMAGE")
    labels = (label("damaged"),) if price.startswith("5") else ()
    assert judge("damaged", bought_one, quantity=said).actions == (remedy, *labels)
    wrong = judge("wrong_item", bought_one, quantity=said)
    assert wrong.outcome == ("resolve" if stock >= units else "hand_to_person")
    assert set(wrong.actions) == ({reship(units), label("wrong_item")} if stock >= units else set())


@given(st.booleans(), st.booleans())
def test_a_remedy_is_given_once(reshipped, labelled):
    reships = (Reshipment("POT", 1, TODAY),) * reshipped
    labels = (ReturnLabel("POT", "damaged", TODAY),) * labelled
    verdict = judge(
        "damaged", order([item(price="60")], [box(days=2)], labels=labels, reships=reships)
    )
    assert verdict.actions == (reship(1),) * (not reshipped) + (label("damaged"),) * (not labelled)


@given(near(30, 45), st.booleans(), st.booleans())
def test_a_return_needs_an_unused_returnable_item_within_30_days(days, used, returnable):
    verdict = judge(
        "change_of_mind", order([item(returnable=returnable)], [box(days=days)]), used=used
    )
    allowed = days <= 30 and returnable and not used
    assert verdict.actions == ((label("change_of_mind"),) if allowed else ())


@given(near(30, 45), st.sampled_from([date(2026, 10, 31), date(2026, 11, 1)]))
def test_the_45_day_window_starts_with_deliveries_in_november(days, came):
    bought = order([item()], [box(days=days, today=came + timedelta(days))])
    assert bool(judge("change_of_mind", bought).actions) == (
        days <= (45 if came.month == 11 else 30)
    )


@given(st.lists(st.tuples(st.sampled_from([10, 20]), st.booleans(), st.booleans()), max_size=6))
def test_after_w7_the_customer_has_paid_each_amount_exactly_once(charges):
    payments = [
        Payment(f"P{n}", Decimal(amount), "captured" if captured else "released", TODAY, refunded)
        for n, (amount, captured, refunded) in enumerate(charges)
    ]
    verdict = judge("charged_twice", order([item()], []), payments=payments)
    standing = {
        p.payment_id: p.amount
        for p in payments
        if p.status == "captured" and not p.already_refunded
    }
    amounts = set(standing.values())
    for action in verdict.actions:
        assert standing.pop(action.payment_id) == action.amount
    assert sorted(standing.values()) == sorted(amounts)


def test_only_an_approved_refund_has_a_status():
    waiting = order([item()], [box(days=3)])
    approved = replace(waiting, refunds=(EarlierRefund(Decimal(5), "any", None, TODAY),))
    assert judge("refund_status", approved).outcome == "reply_only"
    assert judge("refund_status", waiting).outcome == "hand_to_person"


DAMAGE = judge("damaged", order([item()], [box(days=2)]))


@given(
    st.lists(
        st.sampled_from([person("H1", ""), DAMAGE, ask("W5", ""), reply("W1", "")]), min_size=1
    )
)
def test_several_requests_give_one_proposal(verdicts):
    outcomes = {verdict.outcome for verdict in verdicts}
    first = next(
        o for o in ("hand_to_person", "resolve", "ask_customer", "reply_only") if o in outcomes
    )
    assert combine(verdicts).outcome == first
    assert combine(verdicts).actions == ((reship(1),) if first == "resolve" else ())
