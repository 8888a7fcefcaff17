from collections.abc import Callable
from itertools import count

from larkfield.lessons.course import Settled, exercise, nearest, question, the_one
from larkfield.measure.comparison import Comparison
from larkfield.measure.masking import masked
from larkfield.measure.statistics import paired_p
from larkfield.measure.text import table
from larkfield.workbook.exercises import expect


@question(
    "13-chance",
    "Three designs make three gaps. On these tickets, how many are larger than chance?",
    {
        "All three": "That would take a wide lead at each step.",
        "One or two": """The best against the worst is the likeliest. But look at how few
            tickets they differ on.""",
        "None of the three": """So few tickets can show you failures to read. They are seldom enough
            to rank designs.""",
    },
)
def _(three: str, one: str, none: str, compared: Comparison) -> Settled:
    duels = compared.paired_tests()
    real = sum(p < 0.05 for *_, p in duels)
    rows = [[*duel, f"{p:.2f}"] for *duel, p in duels]
    evidence = table(["A", "B", "only A right", "only B right", "p"], rows, left=2)
    return three if real >= 3 else one if real else none, evidence


@question(
    "13-labels",
    """Say that two designs disagree on 40 of your 1,000 tickets. You label those one by one, and
    the same design is right each time. After how many labels is its lead larger than chance?""",
    {
        "Six": """Six tosses of a coin fall the same way about three times in a hundred. The other
            960 tickets need no label for this question. They do, if you want a success rate.""",
        "All forty": """You would need that many if the wins were split about two to one. A clean
            run says more.""",
        "A few hundred, picked from all the tickets": """That is what it takes to find enough
            disagreements by luck. You have already found them, with no label.""",
    },
)
def _(six: str, forty: str, hundreds: str) -> Settled:
    needed = next(wins for wins in count(1) if paired_p(wins, 0) < 0.05)
    rows = [[wins, f"{paired_p(wins, 0):.3f}"] for wins in range(3, needed + 2)]
    return nearest(needed, {six: 6, forty: 40, hundreds: 300}), table(["wins in a row", "p"], rows)


@question(
    "13-mask",
    """A ticket ends: "Mia Berg, 12 Elm Road, mia@example.org, 555-0142". What does the report show
    of that?""",
    {
        "Nothing: all four details are masked": """No pattern can find every name or address, and
            the report does not pretend to.""",
        "Her name and her street": """An e-mail address and a long number have a shape that code can
            find. A name has none. So read a report before you pass it on.""",
        "Only her name": "A street looks like any other words to a pattern.",
    },
)
def _(nothing: str, both: str, name: str) -> Settled:
    shown = masked("Mia Berg, 12 Elm Road, mia@example.org, 555-0142")
    fits = {nothing: "Mia" not in shown, both: "Mia" in shown and "Elm" in shown}
    return the_one(fits | {name: "Mia" in shown and "Elm" not in shown}), shown


@exercise(
    "13-tickets",
    hint="Count `n` up from 1, and return it as soon as `paired_p(int(n * share), 0) < 0.05`.",
    solution="""
    def tickets_needed(share):
        n = 1
        while paired_p(int(n * share), 0) >= 0.05:
            n += 1
        return n
    """,
)
def _(needed: Callable[[float], int]) -> str:
    for share, tickets in (0.5, 12), (0.25, 24), (0.1, 60), (0.02, 300):
        expect(f"A share of {share}", needed(share), tickets)
    return "The closer two designs are, the more tickets it takes, and the less the choice matters."
