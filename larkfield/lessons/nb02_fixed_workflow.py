from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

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
    solved,
    the_one,
)
from larkfield.lessons.exercises import NotYet, compare, require
from larkfield.measure.text import table
from larkfield.runtime.proposal import Action, Proposal
from larkfield.shop.actions import Label
from larkfield.shop.fixed import KEYWORDS, Keywords, fixed
from larkfield.shop.reading import Request
from larkfield.shop.records import ReturnLabel, order_ids
from larkfield.shop.rules import Facts, Rule
from larkfield.shop.verdicts import reply, resolve
from larkfield.workbook.show import changes_text
from larkfield.workbook.widgets import views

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
    return the_one(fits), views.steps(score.run)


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
    evidence = changes_text(*home, "The practice tasks"), changes_text(*away, "The 70")
    gain = max(right(away[1]) - right(away[0]), 0)
    return nearest(gain, {eight: 8, four: 4, none: 0.5}), *evidence


def returns() -> Iterator[tuple[str, Facts]]:
    """Every kind of return, of two real items, on each day up to 50."""
    orders = [bench.run(task_id, "fixed").reads[0].result for task_id in ("T-90103", "T-91932")]
    no, days = (False, True), [3, 31, 30, *range(51)]
    for real, day, labelled, final, used in product(orders, days, no, no, no):
        item = replace(real.items[0], returnable=not final)
        order = replace(
            real,
            boxes=(replace(real.boxes[0], days_since_delivery=day),),
            items=(item,),
            return_labels=(ReturnLabel(item.sku, "change_of_mind", None),) * labelled,
        )
        case = f"{'A used' if used else 'An unused'} {item.sku} on day {day}"
        case += ", not returnable" * final + ", with a return label already" * labelled
        yield case, Facts(Request(kind="change_of_mind", used=used), order, item.sku)


def decision(rule: Rule, facts: Facts) -> str:
    """All of a proposal but the words of its reason."""
    proposal = require(rule(facts), Proposal, "a proposal from `reply` or `resolve`")
    if not all(isinstance(action, Action) for action in proposal.actions):
        raise NotYet("the last argument of `resolve` is a list. Write `[label]`, with brackets.")
    return str(proposal)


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
    solution = solved("02-rule", Label=Label, reply=reply, resolve=resolve)
    for case, facts in returns():
        compare(case, partial(decision, rule), partial(decision, solution), facts)
    return "Your rule is right for every kind of item, on both sides of day 30."


def require_keywords(keywords: Keywords) -> None:
    for kind, phrases in keywords.items():
        if kind not in KEYWORDS:
            raise NotYet(f"There is no kind {kind!r}. Choose from {', '.join(KEYWORDS)}.")
        example = f'Write `my_keywords["{kind}"] += ["one", "another"]`, and run the cell again.'
        if isinstance(phrases, str) or not all(isinstance(phrase, str) for phrase in phrases):
            raise NotYet(f"The keywords for {kind} must be one list of strings. {example}")
        if letters := [phrase for phrase in phrases if len(phrase) == 1]:
            raise NotYet(
                f"The keywords for {kind} hold single letters: {', '.join(letters)}. "
                f"Without square brackets, `+=` adds a word letter by letter. {example}"
            )
        if any(map(order_ids, phrases)):
            raise NotYet("An order id is no keyword: no other customer will ever write it.")


@exercise(
    "02-keywords",
    hint="""Start with P-105, P-109, P-113 and P-130. In each, one word tells you what happened.
    Add that word to its kind: "wrong_item", "damaged" or "danger".""",
    solution="my_keywords = {kind: list(phrases) for kind, phrases in KEYWORDS.items()}\n"
    + "\n".join(f"my_keywords[{kind!r}] += {words!r}" for kind, words in MENDS.items()),
)
def _(keywords: Keywords) -> str:
    require_keywords(keywords)
    before, after = practice.evaluate("fixed"), practice.evaluate(partial(fixed, keywords=keywords))
    for old, new in zip(before, after, strict=True):
        if old.success and not new.success:
            _, fault = next(new.mismatches())
            raise NotYet(f"{new.task.task_id} was right before, and now it is not. {fault}")
    if (gain := right(after) - right(before)) < 3:
        failing = next(score.task.task_id for score in after if not score.success)
        raise NotYet(f"You have gained {gain} of the 3 tasks needed. {failing} still fails.")
    return f"You gained {gain} practice tasks, and lost none."
