from collections import Counter
from collections.abc import Callable
from itertools import product

from larkfield.lessons.course import (
    Measured,
    Settled,
    exercise,
    question,
    right,
    solved,
    the_one,
    tokens,
)
from larkfield.lessons.exercises import compare
from larkfield.measure.tables import totals_text
from larkfield.measure.text import table
from larkfield.runtime.proposal import Proposal, person
from larkfield.runtime.trace import Decided
from larkfield.shop.verdicts import reply


@question(
    "08-fallback",
    "On the large model, one reading fails on eight tickets. What does the fallback do?",
    {
        "It wins back most, for a third of the agent's tokens": """Those failures were mostly ones
            that the cheap path could see: it could not tell which order or item. So only a few
            tickets pay for the agent. The next notebook builds on this.""",
        "It wins back most, and costs nearly as much as the agent": """It would, if most tickets
            fell back. Few do.""",
        "It wins back one or two": """That is so when the cheap path fails without knowing it, as
            the small model does. Here it mostly knows.""",
    },
)
def _(cheap: str, dear: str, few: str, measured: Measured) -> Settled:
    one, fallback, agent = measured.values()
    gain, share = right(fallback) - right(one), tokens(fallback) / tokens(agent)
    fits = {cheap: gain > 4 and share < 0.4, dear: gain > 4 and share > 0.7, few: gain <= 2}
    return the_one(fits), totals_text(measured)


@question(
    "08-workers",
    "These ten tickets need several steps. With the large model, what does splitting them give?",
    {
        "A few more right, for more tokens": """There would have to be some that one reading gets
            wrong. A reading can already hold several requests.""",
        "The same result, for fewer tokens": """Each part is shorter. But each worker needs the
            whole prompt, and the plan is a call too.""",
        "The same result, for more tokens": """One call could already do it. An orchestrator pays
            when a job is too large for one call, and a ticket is not.""",
    },
)
def _(better: str, cheaper: str, dearer: str, measured: Measured) -> Settled:
    one, split = measured.values()
    same, more = right(split) == right(one), tokens(split) > tokens(one)
    fits = {better: right(split) > right(one), cheaper: same and not more, dearer: same and more}
    return the_one(fits), totals_text(measured)


@question(
    "08-judge",
    """The large model reads the ticket either way, and its tokens cost ten times the small one's.
    Is it cheaper to have it judge the small model's reply than to let it write the reply?""",
    {
        "Yes, since a verdict is shorter than a reply": """One verdict is shorter. But the judge has
            to read the draft, and to read it again after each rewrite.""",
        "No, it costs clearly more": """The judge reads more than a writer would, up to three times.
            A judge that could write the reply itself is seldom worth its price.""",
        "It costs about the same": "It would be close if most first drafts passed. Few do.",
    },
)
def _(cheaper: str, dearer: str, same: str, measured: Measured) -> Settled:
    costs = [sum(s.run.cost or 0 for s in run) / len(run) for run in measured.values()]
    rows = [
        [name, f"{sum(s.reply_ok is False for s in scores)}/{len(scores)}", f"{1000 * cost:.2f}"]
        for (name, scores), cost in zip(measured.items(), costs, strict=True)
    ]
    _, judged, _ = measured.values()
    accepted = [
        s for s in judged if s.run.events[-1] == Decided("The judge accepts it.", by="code")
    ]
    at_once = sum(len(score.run.asks) == 3 for score in accepted)
    evidence = (
        table(["", "replies with a fault", "$/1000"], rows),
        f"The judge accepted {at_once} first drafts, and {len(accepted)} in the end. "
        "It is stricter than our table, whose patterns miss many an untrue sentence.",
    )
    times = costs[1] / costs[2]
    return cheaper if times < 0.9 else same if times < 1.1 else dearer, *evidence


@exercise(
    "08-majority",
    hint="""`Counter(votes).most_common(1)[0]` gives the leader and its count. Exactly half is not
    more than half.""",
    solution="""
    def majority(votes):
        leader, count = Counter(votes).most_common(1)[0]
        return leader if count > len(votes) / 2 else NO_MAJORITY
    """,
)
def _(majority: Callable[[list[Proposal]], Proposal]) -> str:
    nobody = person("votes", "The readings disagree.")
    solution = solved("08-majority", Counter=Counter, NO_MAJORITY=nobody)
    for votes in (*product("ABC", repeat=voters) for voters in (3, 4, 5, 1, 2)):
        proposals = [reply(rule, "") for rule in votes]
        compare(f"The votes {', '.join(votes)}", majority, solution, proposals)
    return "A split vote now goes to a person."
