from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from math import comb, nan
from random import Random

import pandas as pd

from larkfield.lessons.course import Settled, bench, exercise, question, solved, the_one
from larkfield.lessons.exercises import compare
from larkfield.lessons.nb06_measure import every_run
from larkfield.measure.economics import Assumptions, monthly_cost
from larkfield.measure.text import table
from larkfield.runtime.trace import Run


@question(
    "07-retry",
    """The small model's router fails on about 25 tickets in a run. You let it try each ticket
    three times. How many tickets does it fail all three times?""",
    {
        "About 3": """That is what you would get if each run were a fresh roll of the dice: about a
            third, cubed, times 70. But a model's mistakes are not random.""",
        "About 10": "Some tickets do come out differently. Most failures come back.",
        "About 20": """It misreads the same tickets in the same way. So asking again, or taking a
            vote, mends little. A mistake that repeats needs a change to the design.""",
    },
)
def _(three: str, ten: str, twenty: str) -> Settled:
    tries = every_run().query("pair == 'router on chat-small'").groupby("task_id")["success"].sum()
    counts = tries.value_counts().sort_index()
    never = counts.get(0, 0)
    answer = the_one({three: never < 6, ten: 6 <= never < 15, twenty: never >= 15})
    return answer, table(["right, of three runs", "tickets"], counts.items())


def cached_cost(runs: Sequence[Run], share: float) -> float:
    """An estimate of dollars a ticket, if input that was sent before costs this share of its price.

    A later call in a conversation repeats the whole call before it. A first call repeats the
    instructions, which we take to be as long as the shortest request that opens with them.
    """
    if any(run.tokens is None for run in runs):
        return nan
    calls = [
        (
            n,
            ask.request.messages[0]["content"],
            ask.answer.tokens_in or 0,
            ask.answer.tokens_out or 0,
        )
        for n, run in enumerate(runs)
        for ask in run.asks
        if ask.answer
    ]
    shortest: dict[str, int] = {}
    for _, opening, tokens_in, _ in calls:
        shortest[opening] = min(tokens_in, shortest.get(opening, tokens_in))
    price_in, price_out = runs[0].asks[0].prices or (nan, nan)
    cost, sent = 0.0, dict[tuple[int, str], int]()
    for n, opening, tokens_in, tokens_out in calls:
        again = sent.get((n, opening), shortest[opening])
        sent[n, opening] = tokens_in
        cost += (tokens_in - again + share * again) * price_in + tokens_out * price_out
    return cost / 1e6 / len(runs)


@question(
    "07-cache",
    "Give the router the same caching. On the large model, how does the agent's cost compare now?",
    {
        "The agent is now the cheaper one": """It gains more from caching than the router does, but
            it starts from much further behind.""",
        "The agent costs about twice as much": """Caching removes most of the price of repeating
            the policy. What is left is new input, such as tool results, and the output, which
            costs more. So tokens overstate the gap in dollars, if your provider caches.""",
        "The gap is unchanged, as both gain alike": """Most of the agent's tokens are repeats. Far
            fewer of the router's are.""",
    },
)
def _(cheaper: str, twice: str, unchanged: str) -> Settled:
    costs = {}
    for design in "router", "agent":
        runs = [score.run for score in bench.evaluate(design)]
        costs[design] = [1000 * cached_cost(runs, share) for share in (1, 0.1)]
    before, after = (a / r for a, r in zip(costs["agent"], costs["router"], strict=True))
    rows = [[design, *(f"{cost:.2f}" for cost in both)] for design, both in costs.items()]
    rows.append(["agent / router", f"{before:.1f}", f"{after:.1f}"])
    fits = {cheaper: after < 1, twice: 1.5 < after < 2.7, unchanged: after > 0.9 * before}
    return the_one(fits), table(["$ for 1,000 tickets", "no cache", "cache"], rows)


def dollars(costs: pd.DataFrame) -> str:
    rows = [[pair, *(f"{n:,.0f}" for n in parts)] for pair, *parts in costs.head(4).itertuples()]
    return table(["dollars a month", *costs.columns], rows)


@question(
    "07-price",
    """Suppose that the large model cost ten times as much, and our other figures stayed as they
    are. Which design would be cheapest in all?""",
    {
        "An agent on the large model": """Even then, its calls cost cents and a mistake costs
            dollars. Tokens are the cost that is easiest to see, and here they are the smallest.""",
        "The router on the large model": """It saves a few cents on each ticket, and loses $20 on
            each extra mistake.""",
        "The router on the small model": """Its calls are almost free. Its mistakes and needless
            hand-overs are not.""",
        "The fixed workflow": "It pays least for tokens, and a great deal for people's time.",
    },
)
def _(agent: str, router: str, small: str, fixed: str) -> Settled:
    price_in, price_out = bench.profiles["chat-strong"].prices or (0, 0)
    dearer = Assumptions(prices={"chat-strong": (10 * price_in, 10 * price_out)})
    costs = monthly_cost(every_run(), dearer)
    design, model = costs.index[0].split(" on ")
    routers = router if model == "chat-strong" else small
    return {"fixed": fixed, "router": routers}.get(design, agent), dollars(costs)


@exercise(
    "07-pass-k",
    hint="""For one task with `c` successes in `n` runs, the chance is `comb(c, k) / comb(n, k)`.
    Work it out for each task, then take the mean.""",
    solution="""
    def my_pass_k(tries, k):
        chances = [comb(sum(runs), k) / comb(len(runs), k) for runs in tries]
        return sum(chances) / len(chances)
    """,
)
def _(attempt: Callable[[list[list[bool]], int], float]) -> str:
    def rounded(pass_k: Callable[..., float], tries: list[list[bool]], k: int) -> float:
        chance = pass_k(tries, k)
        return round(chance, 6) if isinstance(chance, float) else chance

    solution, dice = solved("07-pass-k", comb=comb), Random(7)
    for repeats, tasks in product([3, 2, 5], [2, 1, 3, 4, 6]):
        tries = [[dice.random() < 0.7 for _ in range(repeats)] for _ in range(tasks)]
        for k in range(1, repeats + 1):
            case = f"k={k} on {tries}"
            compare(case, partial(rounded, attempt), partial(rounded, solution), tries, k)
    return "You can now tell a steady design from a lucky one."
