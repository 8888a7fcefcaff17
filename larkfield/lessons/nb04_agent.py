from collections import Counter
from collections.abc import Callable
from typing import Any

from larkfield.lessons import tool_variants
from larkfield.lessons.course import (
    Settled,
    bench,
    exercise,
    lesson_bench,
    nearest,
    question,
    right,
    solved,
    the_one,
    tokens,
)
from larkfield.lessons.exercises import NotYet, compare, expect, require, trying
from larkfield.measure.text import table
from larkfield.models.chat import Call
from larkfield.runtime.episode import Limits
from larkfield.runtime.tool import Failure, tool


@question(
    "04-one-round",
    """Suppose that we allowed only one round of tools: two model calls in all. On how many of the
    70 tickets would the agent run out of calls?""",
    {
        "About 3": """There are more. Think of every ticket with no order id, and every read that
            fails.""",
        "About 15": """Most tickets give an order id and need one read. The loop is for the rest: no
            id, a failed read, or a second record. You cannot know beforehand which those are.""",
        "About 45": "Long chains are rarer than that. Most tickets here need one read or none.",
    },
)
def _(*options: str) -> Settled:
    short = lesson_bench(bench.tasks, desk=bench.desk, limits=Limits(steps=2))
    stopped = sum(score.run.stop == "max_steps" for score in short.evaluate("agent"))
    calls = Counter(len(score.run.asks) for score in bench.evaluate("agent"))
    evidence = table(["model calls needed", "tickets"], sorted(calls.items()))
    answer = nearest(stopped, dict(zip(options, [3, 15, 45], strict=True)))
    return answer, evidence, f"Stopped by a limit of two calls: {stopped}"


@question(
    "04-unread",
    """The small model's prompt says "never guess a fact". Take every ticket on which it proposes a
    change. How often has it not read the order that it wants to change?""",
    {
        "Never: it would not know the SKU or the amount": """It does not know them. It makes them
            up, and they have the right shape.""",
        "About one time in twenty": """It is far more. Nothing in the loop makes a model read before
            it proposes.""",
        "More than one time in three": """In an agent, reading the facts is the model's choice,
            and a weak model often skips it. In a workflow that cannot happen.""",
    },
)
def _(never: str, rarely: str, often: str) -> Settled:
    rows = []
    for model in "chat-strong", "chat-small":
        changes = [score for score in bench.evaluate("agent_structured", model) if score.actions]
        unread = sum(score.unread for score in changes)
        rows.append([model, len(changes), unread])
    share = unread / len(changes)
    answer = the_one({never: not unread, rarely: 0 < share < 0.1, often: share > 1 / 3})
    return answer, table(["model", "tickets with a change", "order not read"], rows)


def against_usual(name: str) -> tuple[int, float, str]:
    """The tickets lost by a variant, how many times the tokens it uses, and both in a table."""
    runs = {kind: getattr(tool_variants, kind).evaluate("agent") for kind in ("usual", name)}
    if any(score.missing for score in runs[name]):
        raise LookupError(f"The {name} variant is not recorded.")
    rows = [
        [
            kind,
            f"{right(ran)}/{len(ran)}",
            sum(len(s.run.reads) for s in ran),
            f"{tokens(ran):,.0f}",
        ]
        for kind, ran in runs.items()
    ]
    evidence = table(["tools", "success", "reads in all", "tokens a ticket"], rows)
    usual, variant = runs.values()
    return right(usual) - right(variant), tokens(variant) / tokens(usual), evidence


@question(
    "04-vague",
    """Each read tool is now described only as "Gets data." How does the large model do on the ten
    tickets?""",
    {
        "About as well as before": """The names, `get_order` and `get_payments`, still say what the
            tools do, and a large model needs little more. That is ten tickets on one model, so it
            is no licence for bad descriptions. It does show that common advice needs measuring.""",
        "It fails on a few more": """That is the usual warning. But the description is not the
            model's only clue.""",
        "It fails on most of them": """It would, if it could not tell the tools apart. It still sees
            their names.""",
    },
)
def _(same: str, few: str, most: str) -> Settled:
    lost, _, evidence = against_usual("vague")
    return the_one({same: lost <= 1, few: 1 < lost <= 5, most: lost > 5}), evidence


@question(
    "04-crowded",
    "Now it has twenty needless tools beside the four real ones. What happens?",
    {
        "It picks wrong tools, and fails more": """A weaker model might. This one finds the tools
            that it needs.""",
        "None: a tool that is not called is free": """It is not free. Every tool's schema is sent
            with every call.""",
        "It uses many more tokens": """Every schema is sent with every call, used or not. You pay
            for each tool on each ticket, so offer only those that the job needs.""",
    },
)
def _(fails: str, free: str, dearer: str) -> Settled:
    lost, times, evidence = against_usual("crowded")
    return fails if lost > 1 else dearer if times > 1.2 else free, evidence


def play(loop: Callable[..., Any], names: list[str]) -> tuple[Any, list[list[object]], list[str]]:
    """Run a loop on a scripted model. Gives its result, what the model saw, and what ran."""
    seen: list[list[object]] = []
    ran: list[str] = []

    def ask(history: list[object]) -> Call:
        seen.append(list(history))
        if len(seen) > 5:
            raise NotYet("it was asked a sixth time. Stop after five.")
        return Call(names[min(len(seen), len(names)) - 1], "{}")

    def run_tool(call: Call) -> str:
        ran.append(call.name)
        if len(ran) > 5:
            raise NotYet("your loop keeps running tools without asking the model again.")
        return f"the result of {call.name}"

    return loop("the ticket", ask, run_tool), seen, ran


@exercise(
    "04-loop",
    hint="""Use `for _ in range(5)`. Inside it: ask; if the call is `propose`, return it; otherwise
    run the tool, and add both the call and its result to the history.""",
    solution="""
    def my_loop(ticket, ask, run_tool):
        history = [ticket]
        for _ in range(5):
            call = ask(history)
            if call.name == "propose":
                return call
            history += [call, run_tool(call)]
        return None
    """,
)
def _(loop: Callable[..., Any]) -> str:
    for reads in range(8):
        names = [*(f"read_{n + 1}" for n in range(reads)), "propose"]
        case = f"A model that reads {reads} times, then proposes"
        wanted, told, run = play(solved("04-loop"), names)
        with trying(case):
            got, seen, ran = play(loop, names)
        expect(f"{case}. The result", got, wanted)
        expect(f"{case}. The times that it was asked", len(seen), len(told))
        # After the fifth ask, nobody would see a tool's result. It may run or not.
        expect(f"{case}. The tools run", ran if reads < 5 else ran[:4], run[:4])
        for number, (history, right_one) in enumerate(zip(seen, told, strict=True), 1):
            expect(f"{case}. The history at ask {number}", history, right_one)
    return "That is a whole agent: it loops, it remembers, and it always stops."


@exercise(
    "04-tool",
    hint="""The schema needs a type on `sku`, and the description comes from the docstring. For an
    unknown SKU, return `Failure("not_found", "...")`.""",
    solution='''
    def get_stock(sku: str):
        """Say how many units of a product are in stock. Takes a SKU, such as PLANTER."""
        if sku not in STOCK:
            return Failure("not_found", "No product has that SKU.")
        return STOCK[sku]
    ''',
)
def _(function: Callable[..., Any]) -> str:
    if function.__annotations__.get("sku") not in (str, "str"):
        raise NotYet("`sku` needs the type `str`, or the model will not know what to send.")
    if not tool(function).description:
        raise NotYet("It has no docstring, so the model would get no description.")
    stock = {"PLANTER": 14, "PARASOL": 0}
    for sku in stock:
        compare(f"The stock of {sku}", function, solved("04-tool", STOCK=stock), sku)
    for sku in "UNICORN", "PLANT", "":
        with trying(case := f"The unknown SKU {sku!r}"):
            try:
                failure = require(function(sku), Failure, "a Failure")
            except KeyError:
                raise NotYet("a KeyError would crash the run. Return a Failure.") from None
        expect(f"{case}. The Failure's first argument", failure.error, "not_found")
        if not failure.message.strip():
            raise NotYet(f"{case}: the Failure's message is empty, so the model learns nothing.")
    return "A model can find your tool, call it, and recover when it asks for the wrong thing."
