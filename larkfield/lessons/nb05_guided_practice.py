from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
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
    solved,
    the_one,
)
from larkfield.lessons.exercises import compare
from larkfield.measure.scoring import Score
from larkfield.measure.tables import brief, proposals_text
from larkfield.measure.text import table
from larkfield.runtime.proposal import Action, Proposal
from larkfield.runtime.tool import Failure
from larkfield.runtime.trace import Decided, Read
from larkfield.shop.actions import Label, Refund, Reship
from larkfield.shop.reading import Reading
from larkfield.shop.records import Order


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


def first_wrong_step(score: Score) -> tuple[int, str]:
    """Compare the run, step by step, with the true reading and the true records."""
    task = score.task
    quantity = task.facts["requests"][0].get("quantity") or 1
    for number, event in enumerate(score.run.events, 1):
        match event:
            case Decided(what=Reading(requests=[request])) if request.quantity != quantity:
                return number, f"Read as: {request.quantity}. True quantity: {quantity}."
            case Read(result=Order() as order):
                true = bench.desk.reads["get_order"].run(task.ticket, event.arguments)
                if order != true:
                    stocks = order.items[0].stock, true.items[0].stock
                    return number, "Stock, as read: {}. Stock, in the shop: {}.".format(*stocks)
            case Decided(what=Proposal()):
                return number, "It read the right order, and the result was true."
    raise LookupError(f"No step of {score.run} is wrong.")


def diagnose(number: int, options: dict[str, str]) -> None:
    def settle(*steps: str) -> Settled:
        step, evidence = first_wrong_step(score := case(number))
        answer = the_one({option: str(step) in option for option in steps})
        return answer, evidence, " ".join(how for _, how in score.mismatches())

    question(f"05-case-{number}", f"Case {number}. Which is the first wrong step?", options)(settle)


diagnose(
    1,
    {
        "Step 1, the first call": """The model asked for the order that the ticket names. That is
            just what it should do.""",
        "Step 2, the tool's result": "The tool said that the box is 0 days late, and that is true.",
        "Steps 3 and 4, the proposal": """A bad decision. It had the true facts, and applied the
            rule for late boxes to one that is not late. The cure is a better model, or moving this
            decision into code.""",
    },
)
diagnose(
    2,
    {
        "Steps 1 and 2, the reading": """A misreading. Three lanterns broke, and the reading says
            one. Every later step is right for that reading. (Stock covers only two, so the true
            remedy is a refund.) The cure is in the prompt or the model that reads.""",
        "Step 3, the order's record": """The record is true: four lanterns were bought, and two are
            in stock.""",
        "Step 4, what the rule proposes": """The proposal is wrong, but for the reading that the
            rule was given, it is correct. Look earlier.""",
        "Step 5, the reply": "The reply only puts a decision into words. Look earlier.",
    },
)
diagnose(
    3,
    {
        "Steps 1 and 2, the reading": "One damaged planter, in the right order. That is true.",
        "Step 3, the order's record": """A bad tool result. The tool said that there is no stock,
            and there is. We staged this one, as a stale cache would. No prompt and no model can
            mend it: the cure is in the tool.""",
        "Step 4, the payments": "She paid once, and the record says so.",
        "Step 5, what the rule proposes": """With no stock, a refund is what rule W5 calls for. Was
            there really no stock?""",
    },
)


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
    return fixed, "Next step: code. Stops: code. Graph known beforehand: yes."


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
    return router, "Next step: the model, once. Stops: code. Graph known beforehand: yes."


def actions_on(order: Order) -> Iterator[Action]:
    """Actions just inside and just outside each of an order's limits."""
    on: dict[str, Any] = {"order_id": order.order_id}
    for item in *order.items, replace(order.items[0], sku="UNICORN"):
        yield Label(**on, sku=item.sku, reason="damaged")
        yield from (Reship(**on, sku=item.sku, quantity=n + 1) for n in range(item.quantity + 1))
    for amount in order.total, order.total + Decimal("0.01"), Decimal(1):
        yield Refund(**on, amount=amount, reason_code="RFD-LATE")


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
    def attempt(action: Action, order: Order | Failure) -> bool:
        return bool(fits(action, order))

    solution = solved("05-fits", Failure=Failure)
    results = [read.result for score in bench.evaluate("fixed") for read in score.run.reads]
    for order in (result for result in results if isinstance(result, Order)):
        holds = ", ".join(f"{item.quantity} {item.sku}" for item in order.items)
        for action in actions_on(order):
            case = f"{brief(action)}, on an order of {holds} with a total of {order.total}"
            compare(case, attempt, solution, action, order)
    compare("An order that was not found", attempt, solution, action, Failure("not_found", ""))
    return "Your check lets sound actions through, and stops impossible ones."
