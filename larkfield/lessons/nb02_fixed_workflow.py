from collections import Counter
from dataclasses import replace
from functools import partial

from larkfield.lessons.course import (
    Settled,
    bench,
    exercise,
    nearest,
    outcome,
    practice,
    question,
    right,
    scored,
    the_one,
)
from larkfield.measure.tables import brief
from larkfield.measure.text import table, trace_text
from larkfield.shop.fixed import KEYWORDS, Keywords, fixed
from larkfield.shop.reading import Request
from larkfield.shop.records import ReturnLabel, order_ids
from larkfield.shop.rules import Facts, Rule, w6_change_of_mind
from larkfield.workbook.exercises import NotYet, expect
from larkfield.workbook.show import changes_text

MENDS = {"danger": ["nick"], "wrong_item": ["shorter"], "damaged": ["craked", "gash"]}


@question(
    "02-bench",
    "What does the fixed workflow do with Robin's ticket?",
    {
        "It proposes a return label for the cushion": """That is what Robin wants. But to find it,
            you must understand "the other thing", and keywords cannot.""",
        "It asks Robin which item is meant": """It would ask if it were in doubt. It is not: the
            ticket names exactly one product.""",
        "It hands the ticket to a person": """It does that when no keyword matches. Here "return"
            matches.""",
        "It proposes a return label for the bench": """It finds "return" and "bench", and joins
            them. It cannot see that Robin is keeping the bench. Every later step works perfectly,
            on the wrong item.""",
    },
)
def _(cushion: str, asks: str, person: str, the_bench: str) -> Settled:
    score = scored("T-96636", "fixed")
    skus, ended = [dict(action)["sku"] for action in score.actions], outcome(score)
    fits = {cushion: skus == ["CUSHION"], the_bench: skus == ["BENCH"]}
    fits |= {asks: ended == "ask_customer", person: ended == "hand_to_person"}
    return the_one(fits), trace_text(score.run)


@question(
    "02-failures",
    "Run it on all 70 tasks. When the fixed workflow fails, what does it do most often?",
    {
        "It hands over a ticket that it could have solved": """Most failures match no keyword, so
            the reading is "unsure". That wastes a person's time, but it harms no customer. A
            workflow can be built to fail on the safe side.""",
        "It proposes a wrong change": """That happens, and it is the costly kind. But it needs a
            keyword to match in a misleading way, which is rarer than no match at all.""",
        "It asks the customer a question that the ticket has already answered": """That happens
            when it cannot tell which item is meant. More often it does not get that far.""",
    },
)
def _(person: str, change: str, asks: str) -> Settled:
    kinds = {"hand_to_person": person, "resolve": change, "ask_customer": asks}
    failed = Counter(outcome(score) for score in bench.evaluate("fixed") if not score.success)
    return kinds[failed.most_common(1)[0][0]], table(
        ["it ended with", "failures"], failed.most_common()
    )


@question(
    "02-carry-over",
    """Our own solution adds four words, and gains four of the 34 practice tasks. The 70 tasks are
    twice as many. How many of them do the same four words gain?""",
    {
        "About eight": """That would be the same rate. It would need other customers to choose the
            very words that we added.""",
        "About four": """Even half the rate is too hopeful. Each of our words came from one
            customer's way of writing.""",
        "One or none": """The words fit the tickets that we looked at, and nothing else. This is
            called overfitting. It is why a design is tuned on one set and measured on another.""",
    },
)
def _(eight: str, four: str, none: str) -> Settled:
    words = {kind: phrases + MENDS.get(kind, []) for kind, phrases in KEYWORDS.items()}
    mended = partial(fixed, keywords=words)
    home, away = ((b.evaluate("fixed"), b.evaluate(mended)) for b in (practice, bench))
    evidence = f"The practice tasks\n{changes_text(*home)}\n\nThe 70\n{changes_text(*away)}"
    gain = max(right(away[1]) - right(away[0]), 0)
    return nearest(gain, {eight: 8, four: 4, none: 0.5}), evidence


def a_return(
    days: int, used: bool = False, returnable: bool = True, labelled: bool = False
) -> Facts:
    order = bench.run("T-90103", "fixed").reads[0].result
    order = replace(
        order,
        boxes=(replace(order.boxes[0], days_since_delivery=days),),
        items=(replace(order.items[0], returnable=returnable),),
        return_labels=(ReturnLabel("PLANTER", "change_of_mind", None),) * labelled,
    )
    return Facts(Request(kind="change_of_mind", used=used), order, "PLANTER")


@exercise(
    "02-rule",
    hint="""Deal with each reason to say no first, with `return reply("W6", "...")`. Take care with
    the edge: day 30 is still allowed.""",
    solution="""
    def my_return_rule(facts):
        if not facts.item.returnable:
            return reply("W6", "This product cannot be returned.")
        if facts.request.used:
            return reply("W6", "A used item cannot be returned.")
        if facts.days > 30:
            return reply("W6", "It came more than 30 days ago.")
        label = Label(order_id=facts.order.order_id, sku=facts.sku, reason="change_of_mind")
        return resolve("W6", "It can be returned.", facts.order, [label])
    """,
)
def _(rule: Rule) -> str:
    cases = {
        "An unused item on day 3": a_return(3),
        "An unused item on day 31": a_return(31),
        "An unused item on day 30": a_return(30),
        "A used item on day 3": a_return(3, used=True),
        "An item that is not returnable": a_return(3, returnable=False),
        "An item that has a label already": a_return(3, labelled=True),
    }
    for case, facts in cases.items():
        got, wanted = rule(facts), w6_change_of_mind(facts)
        expect(case, getattr(got, "outcome", got), wanted.outcome)
        expect(case, [*map(brief, got.actions)], [*map(brief, wanted.actions)])
    return f"Your rule is right on all {len(cases)} cases, on both sides of day 30."


@exercise(
    "02-keywords",
    hint="""Start with P-105, P-109, P-113 and P-130. In each, one word tells you what happened.
    Add that word to its kind: "wrong_item", "damaged" or "danger".""",
    solution="my_keywords = {kind: list(phrases) for kind, phrases in KEYWORDS.items()}\n"
    + "\n".join(f"my_keywords[{kind!r}] += {words!r}" for kind, words in MENDS.items()),
)
def _(keywords: Keywords) -> str:
    if any(order_ids(phrase) for phrases in keywords.values() for phrase in phrases):
        raise NotYet("An order id is no keyword: no other customer will ever write it.")
    before, after = practice.evaluate("fixed"), practice.evaluate(partial(fixed, keywords=keywords))
    for old, new in zip(before, after, strict=True):
        if old.success and not new.success:
            raise NotYet(f"{new.task.task_id} was right before, and now {new.why_failed}.")
    if (gain := right(after) - right(before)) < 3:
        failing = next(score.task.task_id for score in after if not score.success)
        raise NotYet(f"You have gained {gain} of the 3 tasks needed. {failing} still fails.")
    return f"You gained {gain} practice tasks, and lost none."
