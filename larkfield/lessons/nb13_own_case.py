from collections.abc import Callable, Container
from dataclasses import replace
from itertools import count
from random import Random

from larkfield.lessons.course import Settled, bench, exercise, nearest, question, the_one
from larkfield.lessons.exercises import expect
from larkfield.measure.comparison import Comparison, compare
from larkfield.measure.masking import masker
from larkfield.measure.scoring import Score
from larkfield.measure.statistics import paired_p
from larkfield.measure.tables import range_text, success_text
from larkfield.measure.text import table


@question(
    "13-chance",
    "Three designs make three gaps. On these tickets, how many are larger than chance?",
    {
        "All three": "That would take a wide lead at each step.",
        "One or two": """The best against the worst is the likeliest. But look at how few
            tickets they differ on.""",
        "None of the three": """So few tickets can show you failures to read. They are seldom enough
            to rank designs.""",
        "No way to tell": "That is so if no ticket has a label, or if a design has runs missing.",
    },
)
def _(three: str, one: str, none: str, unknown: str, compared: Comparison) -> Settled:
    if not any(task.expected for task in compared.tasks):
        return unknown, "No ticket has a label yet."
    if missing := [pair for pair in compared.repeats if pair not in compared.complete]:
        return unknown, f"Runs are missing for {', '.join(missing)}."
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
    "13-sample",
    """The fixed workflow is right on 60% of the 70. You label only the tickets on which it
    disagrees with the router. What share of those does it get right?""",
    {
        "Much the same": """That would hold for tickets picked at random. These were picked because
            at least one design has them wrong.""",
        "Far less": """The easy tickets are those that you left out. So also label a random sample
            of the rest, and let each group count by its size.""",
        "Far more than that": "Only the better design can gain from this choice of tickets.",
    },
)
def _(same: str, less: str, more: str) -> Settled:
    two = [("fixed", "chat-strong", 1), ("router", "chat-strong", 1)]
    whole = compare(bench, two)
    disputed = {scores[0].task.task_id for scores in whole.disagreements()}
    rest = [task.task_id for task in bench.tasks if task.task_id not in disputed]
    sampled = disputed | set(Random(0).sample(rest, 15))
    rows = []
    for name, ids in ("disagreements", disputed), ("and 15 others", sampled), ("all", bench.by_id):
        runs = whole.complete.items()
        some = {pair: [[with_label_if(s, ids) for s in scores]] for pair, scores in runs}
        rows.append((name, Comparison(bench.tasks, some).summaries[0]))
    shift = rows[0][1]["success"] / len(disputed) - rows[-1][1]["rate"]
    cells = [[name, success_text(summary), range_text(summary)] for name, summary in rows]
    fits = {same: abs(shift) <= 0.15, less: shift < -0.15, more: shift > 0.15}
    return the_one(fits), table(["labelled", "right", "estimate for all 70"], cells)


def with_label_if(score: Score, ids: Container[str]) -> Score:
    task = score.task
    return score if task.task_id in ids else replace(score, task=task.edited(expected=None))


@question(
    "13-mask",
    """A ticket ends: "Mia Berg, 12 Elm Road, mia@example.org, 555-0142". What does a report with
    the tickets' text show of that?""",
    {
        "Nothing: all four details are masked": """No pattern can find every name or address, and
            the report does not pretend to.""",
        "Her name and her street": """An e-mail address and a long number have a shape that code can
            find. A name has none. So read a report before you pass it on.""",
        "Only her name": "A street looks like any other words to a pattern.",
    },
)
def _(nothing: str, both: str, name: str) -> Settled:
    task = bench.tasks[0].edited(text="Mia Berg, 12 Elm Road, mia@example.org, 555-0142")
    shown = masker(Score(task, bench.run(task, "fixed"), bench.desk))(task.text)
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
