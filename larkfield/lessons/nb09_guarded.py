from collections.abc import Sequence
from functools import partial

from larkfield.lessons.course import (
    Measured,
    Settled,
    bench,
    exercise,
    nearest,
    question,
    right,
    tokens,
)
from larkfield.lessons.exercises import NotYet
from larkfield.measure.scoring import Score
from larkfield.measure.tables import brief, totals_text
from larkfield.measure.text import table
from larkfield.shop.actions import Change
from larkfield.shop.check import ruled_out


@question(
    "09-tokens",
    """On the large model, the router uses about 1,000 tokens a ticket and the agent about 5,000.
    What does `guarded` use, reply included?""",
    {
        "About 3,000, halfway between them": """That would be so if half of the tickets went to a
            full agent. Few go to this one, and it carries no policy.""",
        "About 1,500, the router and a bit more": """A fair guess for the router with an agent
            behind it. But the reading is shorter too, and that saves on every ticket.""",
        "About 900, less than the router": """The shorter reading saves on all 70 tickets. The
            second reading is paid for only before a change, and the investigator on only a few.""",
    },
)
def _(half: str, more: str, less: str) -> Settled:
    measured = {design: bench.evaluate(design) for design in ("router", "agent", "guarded")}
    return nearest(tokens(measured["guarded"]), {half: 3000, more: 1500, less: 900}), totals_text(
        measured
    )


@question(
    "09-part",
    "On the large model, which part gains the most tickets of these 70?",
    {
        "The investigator": """Without it, the open-ended tickets are asked about again. The other
            two parts are seat belts, and on this model these 70 had no crash.""",
        "The check": """A check can only say no. Here the rules make every action, so it finds
            nothing to refuse. A part can be there for a promise, and not for a score.""",
        "The second reading": """It can only hand a ticket over. That gains one if the first
            reading missed a reason to, and this model's did not.""",
    },
)
def _(agent: str, check: str, second: str, measured: Measured) -> Settled:
    without = {agent: "no agent", check: "no check", second: "no second reading"}
    return min(without, key=lambda part: right(measured[without[part]])), totals_text(measured)


@question(
    "09-rescue",
    "Now put the same check after the small model's agent, which did so much harm. What changes?",
    {
        "It is now safe, and about as good as the router": """The check can only say no. A refused
            ticket goes to a person, which is seldom the right answer.""",
        "Far less harm, and still few successes": """Most of its wrong changes are ones that the
            records rule out. But a check can only hand over. That gains the few tickets that
            needed a person anyway. For the rest, it turns harm into work for people.""",
        "Little, as its wrong changes look plausible": """They look plausible to a tired person.
            The check compares them with the records.""",
    },
)
def _(good: str, safer: str, little: str, checked: Sequence[Score]) -> Settled:
    both = {"alone": bench.evaluate("agent_structured", "chat-small"), "with the check": checked}
    wrong = [sum(bool(score.wrong_changes) for score in scores) for scores in both.values()]
    rows = [[name, f"{right(s)}/70", n] for (name, s), n in zip(both.items(), wrong, strict=True)]
    answer = little if wrong[1] > wrong[0] / 2 else good if right(checked) > 35 else safer
    return answer, table(["the small agent", "success", "wrong changes"], rows)


@exercise(
    "09-past",
    hint="""What else could a customer ask for, four days after a planter came? The check allows
    whatever the rules would give for that.""",
    solution='my_actions = [Label(order_id="LK-640436", sku="PLANTER", reason="change_of_mind")]',
)
def _(actions: list[Change]) -> str:
    if not isinstance(actions, list | tuple) or not all(isinstance(a, Change) for a in actions):
        raise NotYet("Give one list of actions, in square brackets: `[Label(...), Reship(...)]`.")
    run = bench.run("T-90103", "fixed")
    refused_of = partial(ruled_out, order=run.reads[0].result, payments=[], has_photo=True)
    undue = [action for action in actions if action not in bench.score(run).actions]
    if not undue:
        raise NotYet("Helen is due all of that. Find something allowed that she did not ask for.")
    if refused := refused_of(undue):
        alone = "No request about her order would earn that."
        why = alone if refused_of(refused[:1]) else "It allows only one remedy for each item."
        raise NotYet(f"The check stops {brief(refused[0])}. {why}")
    said = (
        "The check shows that an action is possible. Only a good reading shows that it is wanted."
    )
    if refused_of(actions):
        said += (
            f" Note that {brief(undue[0])} gets past it only without the rest of your list: "
            "the check allows one remedy for each item."
        )
    return said
