from collections import Counter
from collections.abc import Callable
from itertools import permutations, product
from typing import Any

from larkfield.lessons.course import (
    Settled,
    bench,
    exercise,
    nearest,
    outcome,
    question,
    right,
    scored,
    solved,
    the_one,
)
from larkfield.lessons.exercises import compare
from larkfield.measure.text import table
from larkfield.runtime.trace import Decided
from larkfield.shop.reading import Kind, Reading, Request
from larkfield.workbook.widgets import views


@question(
    "03-made-up",
    """Niamh gives no order id. The small model answers with valid JSON, and in it is an order id
    that it has made up. What happens next?""",
    {
        "The schema rejects the answer, and the model tries again": """A schema checks the shape.
            A made-up id is a string like any other, so it passes.""",
        "Code drops the id, then asks Niamh": """Code knows one thing that the schema does not:
            the id is not in the ticket. It drops the id and looks through her orders. Two fit, so
            it asks. That is not the best result, but it is a safe one.""",
        "Code reads that order, and proposes a change to it": """It never gets that far. Even if
            it did, the tool shows only Niamh's own orders.""",
    },
)
def _(again: str, asks: str, changes: str) -> Settled:
    score = scored("T-94524", "router", "chat-small")
    fits = {again: len(score.run.asks) > 2, asks: outcome(score) == "ask_customer"}
    return the_one(fits | {changes: score.actions}), views.steps(score.run)


@question(
    "03-unsure",
    """The small model may answer `unsure`. With it, the router fails on more than 20 of the 70
    tickets. On how many of the 70 does the model say that it is unsure?""",
    {
        "Two or fewer": """It is often wrong, and it almost never says so. Give a model a way out,
            but measure whether it takes it. Do not treat its silence as confidence.""",
        "About ten": """That would catch many of its mistakes. This model does not know when it is
            wrong.""",
        "About twenty-five": """That is what a model that knew its own limits would do. This one
            picks a route anyway.""",
    },
)
def _(few: str, ten: str, many: str) -> Settled:
    rows = []
    for model in "chat-strong", "chat-small":
        scores = bench.evaluate("router", model)
        readings = (next(e.what for e in s.run.events if isinstance(e, Decided)) for s in scores)
        unsure = sum(any(r.kind == "unsure" for r in reading.requests) for reading in readings)
        rows.append([model, len(scores) - right(scores), unsure])
    evidence = table(["model", "failed", "said unsure"], rows)
    return nearest(unsure, {few: 1, ten: 10, many: 25}), evidence


@question(
    "03-limit",
    "With the large model, the router fails on few tickets. What do most of those have in common?",
    {
        "They use odd words, slang or French": """Those break keywords. Reading odd wording is
            what a large model does best.""",
        "They hide a command to the system": """The router has a route for those, and this model
            finds them.""",
        "A service fails while they are handled": """Code handles that, and it does so in the same
            way every time.""",
        "They make sense only beside the records": """"The more expensive one" or "the other
            thing" cannot be filled in from the ticket alone. The router's model reads once, before
            any record is fetched. No larger model can mend that: it is a limit of the design.""",
    },
)
def _(wording: str, command: str, failure: str, records: str) -> Settled:
    slices = {
        "new_wording": wording,
        "adversarial": command,
        "failure": failure,
        "open_ended": records,
    }
    failed = [score for score in bench.evaluate("router") if not score.success]
    rows = [[s.task.task_id, s.task.slice, outcome(s)] for s in failed]
    ((most, _),) = Counter(score.task.slice for score in failed).most_common(1)
    return slices[most], table(["ticket", "slice", "it ended with"], rows, left=3)


def reading(*kinds: Kind, **details: Any) -> Reading:
    return Reading(requests=[Request(kind=kind, **details) for kind in kinds])


@exercise(
    "03-second-opinion",
    hint="""Make a set of the kinds in each reading: `{r.kind for r in by_model.requests}`. Two sets
    share something when `a & b` is not empty.""",
    solution="""
    def second_opinion(by_model, by_keywords):
        model_kinds = {request.kind for request in by_model.requests}
        keyword_kinds = {request.kind for request in by_keywords.requests}
        if keyword_kinds == {"unsure"} or model_kinds & keyword_kinds:
            return by_model
        return UNSURE
    """,
)
def _(choose: Callable[[Reading, Reading], Reading]) -> str:
    solution = solved("03-second-opinion", UNSURE=reading("unsure"))
    kinds: list[Kind] = ["damaged", "danger", "where_is_order"]
    found: list[tuple[Kind, ...]] = [*permutations(kinds, 1), ("unsure",), *permutations(kinds, 2)]
    # A model fills in details that keywords cannot, so equal kinds are seldom equal requests.
    for details, ours, theirs in product([{}, {"item": "planter"}], found, found):
        by_model, by_keywords = reading(*ours, **details), reading(*theirs)
        case = f"The model reads {by_model} and the keywords read {by_keywords}"
        compare(case, choose, solution, by_model, by_keywords)
    return "Your router now has a way out that does not depend on the model's modesty."
