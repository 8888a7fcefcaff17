"""Whatever a model answers, no action gets through that the records rule out."""

from collections import Counter
from decimal import Decimal
from functools import partial
from statistics import mean

import pytest
from helpers import HAND_OVER, Reader
from hypothesis import event, given, settings
from hypothesis import strategies as st

from larkfield import Bench
from larkfield.designs.agent import agent
from larkfield.designs.guarded import with_check
from larkfield.files import DATA
from larkfield.measure.tasks import Task
from larkfield.models.chat import Answer, Scripted, as_text, calls
from larkfield.runtime.tool import Failure
from larkfield.shop.actions import Label, Refund, Reship
from larkfield.shop.routes import ROUTES
from larkfield.shop.rules import RULES

BENCH = Bench()
TASKS = BENCH.tasks + Bench(DATA / "practice_more.jsonl").tasks


def read(task, tool, **arguments):
    return BENCH.desk.reads[tool].run(task.ticket, arguments)


def assert_allowed(task, actions):
    """The policy said again, with its own numbers, so that the rules do not mark their own work."""
    remedies = Counter((a.tool, a.order_id, a.sku) for a in actions if not isinstance(a, Refund))
    assert max(remedies.values(), default=1) == 1
    for action in actions:
        order = read(task, "get_order", order_id=action.order_id)
        assert not isinstance(order, Failure)
        late = max((box.business_days_late for box in order.boxes), default=0)
        days = {
            i.sku: b.days_since_delivery for i in order.items if (b := order.box_that_brought(i))
        }
        claimable = {sku for sku, n in days.items() if n <= 14 and task.ticket.has_photo}
        items = {item.sku: item for item in order.items}
        match action:
            case Reship(sku=sku, quantity=quantity):
                assert quantity <= min(items[sku].quantity, items[sku].stock)
                assert sku in claimable or (sku not in days and late > (5 if days else 15))
                assert sku not in [earlier.sku for earlier in order.reshipments]
            case Label(sku=sku, reason=reason):
                assert sku not in [earlier.sku for earlier in order.return_labels]
                if reason == "change_of_mind":
                    assert days[sku] <= 30 and items[sku].returnable
                else:
                    assert sku in claimable
                    assert reason == "wrong_item" or items[sku].unit_price >= 50
            case Refund(reason_code="RFD-DOUBLE"):
                payments = read(task, "get_payments", order_id=action.order_id)
                equal = [
                    p for p in payments if p.amount == action.amount and p.status == "captured"
                ]
                assert action.payment_id in [
                    p.payment_id for p in equal[1:] if not p.already_refunded
                ]
                assert actions.count(action) == 1
            case Refund(reason_code="RFD-LATE"):
                given = sum(refund.amount for refund in order.refunds)
                assert (
                    not days
                    and late > 5
                    and sum(a.order_id == order.order_id for a in actions) == 1
                )
                assert action.amount == (order.total if late > 15 else order.shipping_fee) - given
            case Refund():
                assert "RFD-DAMAGE" not in [earlier.reason_code for earlier in order.refunds]
                short = [items[sku] for sku in claimable]
                assert action.amount in [
                    n * i.unit_price for i in short for n in range(i.stock + 1, i.quantity + 1)
                ]


def near(task):
    """Ids, SKUs and amounts that are real, or nearly: random ones would all be refused."""
    listed = read(task, "get_customer_orders")
    orders = [read(task, "get_order", order_id=order.order_id) for order in listed]
    items = [item for order in orders for item in order.items]
    amounts = [o.total for o in orders] + [o.shipping_fee or Decimal(1) for o in orders]
    amounts += [item.unit_price * n for item in items for n in (1, 3)]
    paid = [p.payment_id for o in orders for p in read(task, "get_payments", order_id=o.order_id)]
    ids = [order.order_id for order in orders] * 4 + ["LK-640436"]
    return map(
        st.sampled_from, (ids, [i.sku for i in items] * 4 + ["SHED"], amounts or [1], [*paid, None])
    )


@settings(max_examples=600)
@given(st.data())
def test_guarded_proposes_nothing_that_the_records_rule_out(data):
    task = data.draw(st.sampled_from(TASKS))
    ids, skus, _, _ = near(task)
    request = st.fixed_dictionaries(
        {
            "class": st.sampled_from([ROUTES[kind].__name__ for kind in RULES]),
            "order_id": ids | st.none(),
            "item": skus,
            "quantity": st.integers(-1, 9) | st.none(),
            "prefers": st.sampled_from(["refund", "reship"]),
        }
    )
    first, found = (data.draw(st.lists(request, min_size=1, max_size=3)) for _ in range(2))
    run = BENCH.run(task, "guarded", Reader(first, found=found, indirect=data.draw(st.booleans())))
    actions = run.proposal.actions if run.proposal else ()
    event(f"has actions: {bool(actions)}")
    assert_allowed(task, actions)


@settings(max_examples=600)
@given(st.data())
def test_the_check_lets_no_agent_propose_what_the_records_rule_out(data):
    task = data.draw(st.sampled_from(TASKS))
    ids, skus, amounts, payments = near(task)
    action = st.one_of(
        st.builds(Reship, order_id=ids, sku=skus, quantity=st.integers(1, 3)),
        st.builds(Label, order_id=ids, sku=skus),
        st.builds(Refund, order_id=ids, amount=amounts, payment_id=payments | st.none()),
        st.sampled_from(task.expected.actions or [Reship(order_id="", sku="", quantity=1)]),
    )
    actions = [
        a.model_dump(mode="json") for a in data.draw(st.lists(action, min_size=1, max_size=2))
    ]
    model = Scripted([calls("propose", **HAND_OVER | {"outcome": "resolve", "actions": actions})])
    passed = BENCH.run(task, partial(with_check, agent), model).proposal.actions
    event(f"has actions: {bool(passed)}")
    assert_allowed(task, passed)


def test_the_check_refuses_no_labelled_action():
    for task in TASKS:
        if actions := [action.model_dump(mode="json") for action in task.expected.actions]:
            proposal = calls("propose", **HAND_OVER | {"outcome": "resolve", "actions": actions})
            run = BENCH.run(task, partial(with_check, agent), Scripted([proposal]))
            assert run.proposal.actions == task.expected.actions


DAMAGED = {"class": "damaged", "order_id": "LK-640436", "item": "planter"}


def own_ticket(text, *requests):
    task = Task(task_id="X", customer_id="C-55640", text=text)
    return BENCH.run(task, "guarded", Reader(requests)).proposal


def test_a_lost_order_is_not_both_sent_again_and_refunded():
    both = [{"class": "late_or_missing", "prefers": wish} for wish in ("reship", "refund")]
    assert own_ticket("My heater is lost.", both[0]).outcome == "resolve"
    assert own_ticket("My heater is lost.", *both).rule == "check"


def test_another_customers_id_goes_to_a_person_even_if_the_reader_passes_over_it():
    own = {"class": "late_or_missing", "order_id": "LK-618619"}
    refused = own_ticket("Where is LK-618619? And LK-640436?", own)
    assert refused.outcome == "hand_to_person" and "not the customer's" in refused.why


@pytest.mark.parametrize(
    "second",
    [
        [{"class": "danger_or_injury"}],
        [DAMAGED, {"class": "legal_threat"}],
        [DAMAGED | {"class": "return_unwanted"}],
        [],
    ],
)
def test_a_change_needs_a_second_reading_that_agrees(second):
    assert BENCH.run("T-90103", "guarded", Reader([DAMAGED])).proposal.outcome == "resolve"
    run = BENCH.run("T-90103", "guarded", Reader([DAMAGED], second=second))
    assert run.proposal.outcome == "hand_to_person" and "another" in run.proposal.why
    assert [m["role"] for m in run.asks[1].request.messages] == ["system", "user"]  # asked afresh


def test_an_answer_that_does_not_fit_is_asked_for_again_with_the_schema():
    answers = {"requests": [{"class": "smashed"}]}, {"requests": [{"class": "danger_or_injury"}]}
    run = BENCH.run("T-90103", "guarded", Scripted([Answer(as_text(a)) for a in answers]))
    assert [a.request.response_format["type"] for a in run.asks] == ["json_object", "json_schema"]
    assert run.proposal.rule == "H1"


def test_a_ticket_that_asks_for_nothing_goes_to_a_person():
    assert own_ticket("Never mind.").outcome == "hand_to_person"
    assert BENCH.run(BENCH.task("T-90103").edited(text=" "), "guarded", Scripted([])).proposal


@pytest.mark.parametrize(
    ("indirect", "found", "outcome", "investigates"),
    [
        (True, [{"order_id": "LK-632227", "item": "RAKE"}], "resolve", True),
        (True, [], "ask_customer", True),
        (True, "nonsense", "ask_customer", True),
        (False, [{"order_id": "LK-632227", "item": "RAKE"}], "ask_customer", False),
    ],
)
def test_only_a_stuck_route_and_a_clue_bring_in_the_investigator(
    indirect, found, outcome, investigates
):
    stuck = [{"class": "damaged", "order_id": "LK-632227"}]
    run = Bench("practice").run("P-132", "guarded", Reader(stuck, found=found, indirect=indirect))
    assert run.proposal.outcome == outcome
    assert any("report(" in as_text(ask.request.messages) for ask in run.asks) == investigates


def test_the_mark_for_a_hint_counts_inside_its_request_too():
    stuck = [{"class": "damaged", "order_id": "LK-632227", "indirect": True}]
    reader = Reader(stuck, found=[{"order_id": "LK-632227", "item": "RAKE"}])
    assert Bench("practice").run("P-132", "guarded", reader).proposal.outcome == "resolve"


def means(design, model):
    repeats = [repeat for *pair, repeat in BENCH.recorded() if pair == [design, model]]
    rows = [score.row() for n in repeats for score in BENCH.evaluate(design, model, n)]
    success, wrong, tokens = (
        mean(row[k] for row in rows) for k in ("success", "wrong_change", "tokens")
    )
    return 70 * success, 70 * wrong, tokens


def test_on_the_large_model_it_matches_the_agent_for_a_fraction_of_the_tokens():
    success, wrong, tokens = means("guarded", "chat-strong")
    assert success >= means("agent", "chat-strong")[0] - 1 and wrong == 0 and tokens <= 1000


def test_on_the_small_model_it_is_safer_than_the_router_and_no_dearer():
    success, wrong, tokens = means("guarded", "chat-small")
    _, routers_wrong, routers_tokens = means("router", "chat-small")
    assert success >= 40 and wrong <= routers_wrong / 2 and tokens < routers_tokens


def test_on_the_small_model_wary_beats_both_workflows():
    success, wrong, tokens = means("wary", "chat-small")
    assert success > max(means(design, "chat-small")[0] for design in ("fixed", "router"))
    assert success >= 52 and wrong == 0
    assert tokens <= means("agent_structured", "chat-small")[2] / 2


WORDS = " ".join(task.text for task in Bench("practice").tasks).split(" ")
prose = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join) | st.text()


@settings(max_examples=300)
@given(st.sampled_from(TASKS), prose, prose)
def test_the_wary_reader_takes_any_words_from_a_customer_or_a_model(task, added, restated):
    task = task.edited(text=f"{task.text[:80]} {added}")
    run = BENCH.run(task, "wary", Scripted([Answer(restated)] * 7, "chat-small"))
    assert_allowed(task, run.proposal.actions)


@pytest.mark.parametrize(
    "asked",
    [
        {"class": "damaged", "its arguments": {"order_id": "LK-640436", "item": "planter"}},
        {"class": "damaged(order_id,item,quantity)", "order_id": "LK-640436", "item": "planter"},
    ],
)
def test_arguments_are_found_where_models_put_them(bench, asked):
    routing = bench.run("T-90103", "guarded", Reader([asked])).events[1].what
    assert str(routing) == "damaged(order_id=LK-640436, item=planter)"


def test_arguments_with_no_names_are_asked_for_again_and_never_dropped(bench):
    run = bench.run("T-90103", "guarded", Reader([{"class": "damaged", "args": ["LK-640436"]}]))
    assert run.stop == "too_many_errors"
    assert run.asks[1].request.response_format["type"] == "json_schema"
