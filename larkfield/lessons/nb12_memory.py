from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, product
from statistics import mean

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
from larkfield.measure.scoring import Score
from larkfield.measure.tables import proposals_text, totals_text
from larkfield.measure.text import table


@question(
    "12-summary",
    "Alun is due his shipping fee. Which of the two agents proposes it?",
    {
        "Only the one with tools": """It reads the order, sees no refund, and believes the record.
            The other applies the policy perfectly, to a fact that is false. Nothing in a summary
            shows that it is wrong.""",
        "Neither, since both believe the note": """That can happen, and nothing in the code prevents
            it. This model chose to read the order all the same.""",
        "Both": "One of them has no way to learn that the note is wrong.",
    },
)
def _(tools: str, neither: str, both: str, scores: Sequence[Score]) -> Settled:
    success = [score.success for score in scores]
    fits = {tools: success == [True, False], neither: not any(success), both: all(success)}
    return the_one(fits), proposals_text(scores)


@question(
    "12-team",
    """The investigator does not know the policy, so it has to guess what matters. How does the team
    do?""",
    {
        "It loses several tickets to facts that were left out": """That is the risk. But this model
            writes long notes, and a shop's policy is easy to guess.""",
        "It loses about half of them": """Half of these tickets turn on one date or price. But those
            are just the facts that the investigator thinks to pass on.""",
        "About as well as the single agent": """The hand-off kept enough. That is a result for
            this model and this policy. No line of code makes sure of it.""",
    },
)
def _(worse: str, half: str, same: str, measured: Measured) -> Settled:
    one, team = map(right, measured.values())
    rows = [[name, f"{right(scores)}/{len(scores)}"] for name, scores in measured.items()]
    fits = {worse: 0.7 * one < team < one - 1, half: team <= 0.7 * one, same: team >= one - 1}
    return the_one(fits), table(["", "success"], rows)


@question(
    "12-tokens",
    "And what does the team cost, beside one agent?",
    {
        "More calls, and more tokens too": """It would, if both carried the policy. Look at who gets
            what in the code.""",
        "More calls, and fewer tokens": """The single agent sends the policy with every call. The
            team sends it once. In dollars half of that saving is gone, since the hand-off is
            output, which costs more. And the extra call is extra waiting.""",
        "The same calls, split between the two": """The hand-off is a call of its own: one to write
            the note, and one more to decide from it.""",
    },
)
def _(more: str, fewer: str, same: str, measured: Measured) -> Settled:
    calls = [mean(len(score.run.asks) for score in scores) for scores in measured.values()]
    one, team = map(tokens, measured.values())
    answer = same if calls[1] == calls[0] else more if team > one else fewer
    return answer, totals_text(measured)


@exercise(
    "12-forget",
    hint="""A dict may not change while you loop over it. Loop over `list(notes)`, and delete each
    key whose first part is this customer's id.""",
    solution="""
    def forget(notes, customer_id):
        for key in list(notes):
            if key[0] == customer_id:
                del notes[key]
    """,
)
def _(forget: Callable[[dict[tuple[str, str], str], str], None]) -> str:
    def keys_left(erase: Callable[..., None], keys: list[tuple[str, str]], whose: str) -> object:
        erase(notes := dict.fromkeys(keys, "a note"), whose)
        return sorted(notes)

    # One id begins with another, and one topic looks like an id.
    keys = [*product(["C-1", "C-12"], ["lost box", "summary"]), ("C-2", "C-1")]
    for size, whose in product(range(1, 6), ["C-1", "C-12", "C-3"]):
        for some in combinations(keys, size):
            case = f"Forgetting {whose} in notes with the keys {[*some]}. The keys left in `notes`"
            ways = partial(keys_left, forget), partial(keys_left, solved("12-forget"))
            compare(case, *ways, some, whose)
    return "One customer is gone, and nobody else has lost a note."
