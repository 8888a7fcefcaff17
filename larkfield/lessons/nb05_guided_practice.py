from collections.abc import Callable
from dataclasses import replace
from typing import Any

from larkfield.lessons.course import (
    THREE,
    Settled,
    bench,
    exercise,
    lesson_bench,
    outcome,
    question,
    scored,
    the_one,
)
from larkfield.measure.scoring import Score
from larkfield.measure.tables import brief, proposals_text
from larkfield.measure.text import event_text, table
from larkfield.runtime.proposal import Action
from larkfield.runtime.tool import Failure
from larkfield.runtime.trace import Decided
from larkfield.shop.actions import Label, Refund, Reship
from larkfield.shop.records import Order
from larkfield.workbook.exercises import expect

MISREADING, BAD_RESULT, BAD_DECISION = "A misreading", "A bad tool result", "A bad decision"


@question(
    "05-neighbour",
    """With the large model, all three designs hand this to a person. Which of them try to read the
    order first?""",
    {
        "All three, since each needs the facts": """No fact about the order could change the result.
            The ticket alone settles it.""",
        "Only the two workflows": """Their code looks for reasons to hand over before it reads
            anything.""",
        "Only the agent": """It was free to. But the policy says that these rules come first, and it
            followed that.""",
        "None of them": """The ticket alone settles it. For the workflows that is certain, because
            the code says so. For the agent it is what happened this time, and the tool would have
            refused the read in any case.""",
    },
)
def _(every: str, workflows: str, agent: str, none: str) -> Settled:
    scores = [scored("T-80001", design) for design in THREE]
    who = tuple(score.run.design for score in scores if score.run.reads)
    rows = [[s.run.design, outcome(s), len(s.run.reads)] for s in scores]
    fits = {
        every: who == THREE,
        workflows: who == THREE[:2],
        agent: who == THREE[2:],
        none: not who,
    }
    return the_one(fits), table(["design", "outcome", "reads"], rows, left=2)


@question(
    "05-chairs",
    """The policy says to ask, and never to pick among several orders. Across both models, who
    guesses?""",
    {
        "The fixed workflow, which takes the first match": """It could have been written so. But its
            code counts the orders that fit, and asks unless there is exactly one.""",
        "The agent, on the small model": """It does not even pick one of Tom's orders: it copies
            one from the worked examples in its prompt. In a workflow, "never guess" is a line of
            code. In an agent it is a request, and it holds only as well as the model does.""",
        "Both agents": "The large model lists the orders, sees two that fit, and asks.",
        "Nobody": "That holds wherever code finds the order. It does not hold for every model.",
    },
)
def _(fixed: str, small: str, both: str, nobody: str) -> Settled:
    scores = [scored("T-90207", design) for design in THREE]
    scores += [scored("T-90207", d, "chat-small") for d in ("fixed", "router", "agent_structured")]
    who = {score.run.design for score in scores if score.actions}
    fits = {fixed: "fixed" in who, small: who == {"agent_structured"}, both: "agent" in who}
    return the_one(fits | {nobody: not who}), proposals_text(scores)


def stale_order(**arguments: Any) -> Order:
    order = bench.desk.reads["get_order"].function(**arguments)
    return replace(order, items=tuple(replace(item, stock=0) for item in order.items))  # type: ignore[no-any-return]


def case(number: int) -> Score:
    """A failed run to diagnose. Two are as recorded; in the third, we broke something ourselves."""
    if number == 1:
        return scored("T-80008", "agent_structured", "chat-small")
    if number == 2:
        return scored("T-88252", "router", "chat-small")
    stale = replace(bench.desk.reads["get_order"], function=stale_order)
    tools = [stale, bench.desk.reads["get_payments"]]
    staged = lesson_bench(bench.tasks, desk=replace(bench.desk, tools=tools))
    return staged.score(staged.run("T-90103", "router"))


def diagnosis(score: Score) -> Settled:
    """Compare the run, step by step, with the true reading and the true records."""
    task, read = score.task, score.run.reads[0]
    true_order = bench.desk.reads["get_order"].run(task.ticket, read.arguments)
    readings = [e for e in score.run.events if isinstance(e, Decided) and "request" in e.decides]
    quantity = task.facts["requests"][0].get("quantity") or 1
    wanted = ", ".join(map(brief, task.expected.actions or ())) if task.expected else ""
    label = f"The label: {wanted or 'no action'}"
    if readings and readings[0].what.requests[0].quantity != quantity:
        return MISREADING, f"Read as: {event_text(readings[0])}\nTrue quantity: {quantity}\n{label}"
    if read.result != true_order:
        stocks = read.result.items[0].stock, true_order.items[0].stock
        return BAD_RESULT, "Stock, as read: {}\nStock, in the shop: {}\n".format(*stocks) + label
    return BAD_DECISION, f"It read the right order, and the result was true.\n{label}"


question(
    "05-case-1",
    "Case 1. What is the first thing that went wrong?",
    {
        MISREADING: """The model fetched the right order, and dealt with it as a question about
            delivery.""",
        BAD_RESULT: "The tool said that the box is 0 days late, and that is true.",
        BAD_DECISION: """It had the true facts, and applied the rule for late boxes to one that is
            not late. The cure is a better model, or moving this decision into code.""",
    },
)(lambda *_: diagnosis(case(1)))
question(
    "05-case-2",
    "Case 2. What is the first thing that went wrong?",
    {
        MISREADING: """Three lanterns broke, and the reading says one. Every later step is right
            for that reading. (Stock covers only two, so the true remedy is a refund.) The cure is
            in the prompt or the model that reads.""",
        BAD_RESULT: "The order's record is true: four lanterns were bought, and two are in stock.",
        BAD_DECISION: """The proposal is wrong, but for the reading that the rule was given, it is
            correct. Look earlier.""",
    },
)(lambda *_: diagnosis(case(2)))
question(
    "05-case-3",
    "Case 3. What is the first thing that went wrong?",
    {
        MISREADING: "One damaged planter, in the right order. The reading is true.",
        BAD_RESULT: """The tool said that there is no stock, and there is. We staged this one, as a
            stale cache would. No prompt and no model can mend it: the cure is in the tool.""",
        BAD_DECISION: """With no stock, a refund is what rule W5 calls for. Was there really no
            stock?""",
    },
)(lambda *_: diagnosis(case(3)))


@question(
    "05-sample-a",
    "What is sample A?",
    {
        "An agent, since it has a loop with a model in it": """A loop is not enough. Code chose each
            step of it, and code ends it.""",
        "A router": "No model picks among paths here. There is only one path.",
        "A fixed workflow": """Code picks every step, and code stops after at most three rounds. You
            can draw the whole graph beforehand: write, check, and back.""",
    },
)
def _(agent: str, router: str, fixed: str) -> Settled:
    return fixed, "Next step: code.   Stops: code.   Graph known beforehand: yes."


@question(
    "05-sample-b",
    "And what is sample B?",
    {
        "A router": """The model picks one of three paths, once, and never sees the result. The
            name of the class tells you nothing.""",
        "An agent, since a model picks the function": """It picks once. An agent would see the
            result and pick again, until it chose to stop.""",
        "A fixed workflow": "The paths are fixed, but it is the model that picks among them.",
    },
)
def _(router: str, agent: str, fixed: str) -> Settled:
    return router, "Next step: the model, once.   Stops: code.   Graph known beforehand: yes."


@exercise(
    "05-fits",
    hint="""Return False first if `order` is a `Failure`. Then use `action.tool` to tell a refund
    from the rest. `{item.sku: item.quantity for item in order.items}` is handy.""",
    solution="""
    def fits(action, order):
        if isinstance(order, Failure):
            return False
        if action.tool == "request_refund":
            return action.amount <= order.total
        bought = {item.sku: item.quantity for item in order.items}
        if action.tool == "reship_item":
            return action.quantity <= bought.get(action.sku, 0)
        return action.sku in bought
    """,
)
def _(fits: Callable[[Action, Order | Failure], bool]) -> str:
    order = bench.run("T-90103", "fixed").reads[0].result  # one planter; the total is 95.95
    on: dict[str, Any] = {"order_id": order.order_id}
    cases = {
        Reship(**on, sku="PLANTER", quantity=1): True,
        Reship(**on, sku="PLANTER", quantity=2): False,
        Reship(**on, sku="SIEVE", quantity=1): False,
        Label(**on, sku="PLANTER", reason="damaged"): True,
        Label(**on, sku="SIEVE", reason="damaged"): False,
        Refund(**on, amount=order.total, reason_code="RFD-LATE"): True,
        Refund(**on, amount=order.total + 1, reason_code="RFD-LATE"): False,
    }
    for action, wanted in cases.items():
        expect(f"{brief(action)}, on an order of one planter", bool(fits(action, order)), wanted)
    missing = Failure("not_found", "")
    expect("An order that was not found", bool(fits(next(iter(cases)), missing)), False)
    return "Your check lets sound actions through, and stops impossible ones."
