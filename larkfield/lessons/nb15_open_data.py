from collections.abc import Callable, Sequence
from math import isclose
from numbers import Real
from random import Random

from larkfield.lessons.course import Settled, exercise, nearest, question, right, solved, the_one
from larkfield.lessons.exercises import NotYet, require, trying
from larkfield.measure.comparison import Comparison
from larkfield.measure.scoring import Score
from larkfield.measure.text import table


@question(
    "15-drop",
    "Our keywords are right on 87% of the requests that they were tuned on. And on the 300?",
    {
        "About 85% again": """That would take words that cover what people write. 150 requests show
            only a few of the ways to say a thing.""",
        "About 65%": """Each pattern was added for a request that we had seen. New requests bring
            new words, and use the old ones in other senses.""",
        "About 40%, little better than a guess": "Common words such as pothole do carry over.",
    },
)
def _(same: str, less: str, guess: str, tuned: Sequence[Score], test: Comparison) -> Settled:
    both = {"tuned on": tuned, "the test": test.complete["keywords on no model"]}
    rows = [[name, f"{right(s)}/{len(s)}", f"{right(s) / len(s):.0%}"] for name, s in both.items()]
    rate = 100 * right(both["the test"]) / len(both["the test"])
    return nearest(rate, {same: 85, less: 65, guess: 40}), table(["", "right", "rate"], rows)


@question(
    "15-agent",
    """The agent may search the earlier requests when it is unsure. On the large model, how does it
    do against the router?""",
    {
        "Clearly better": """It would, if the search often found a close match with a surprising
            team. 150 requests are too few for that.""",
        "Clearly worse": "A poor match can mislead it, but seldom does.",
        "Much the same": """On most requests it needs no search. On the hard ones, the search finds
            little that the guide does not already say.""",
    },
)
def _(better: str, worse: str, same: str, test: Comparison) -> Settled:
    pairs = "agent on chat-strong", "router on chat-strong"
    gap, hard = test.paired_test(*pairs), [bool(s.run.reads) for s in test.complete[pairs[0]]]
    rows = [
        [pair, right(scores), right(s for s, is_hard in zip(scores, hard, strict=True) if is_hard)]
        for pair, scores in zip(pairs, map(test.complete.__getitem__, pairs), strict=True)
    ]
    header = "", f"right of {len(hard)}", f"of the {sum(hard)} on which the agent searched"
    leads = len(gap.first) > len(gap.second)
    return same if gap.p >= 0.05 else better if leads else worse, table(header, rows)


@question(
    "15-mix",
    "Weighted to the city's real mix, what happens to our keywords' 64%?",
    {
        "It rises by some points": """Keywords fail most on the small teams, and those now count for
            less. The models are more even across teams, so their rates move less.""",
        "It stays within a point": "That would take the same success rate for every team.",
        "It falls by some points": "That would be so if the large teams were the hard ones.",
    },
)
def _(rises: str, stays: str, falls: str, counted: Comparison, real: Comparison) -> Settled:
    both = zip(counted.repeats, counted.summaries, real.summaries, strict=True)
    rates = {pair: (plain["rate"], weighted["rate"]) for pair, plain, weighted in both}
    before, after = rates["keywords on no model"]
    fits = {rises: after > before + 0.01, stays: abs(after - before) <= 0.01}
    rows = [[pair, *(f"{rate:.1%}" for rate in two)] for pair, two in rates.items()]
    evidence = table(["", "on the 300", "in the real mix"], rows)
    return the_one(fits | {falls: after < before - 0.01}), evidence


@exercise(
    "15-weighted",
    hint="""For each team in `mix`, make the list of its `right` values, and multiply its mean by
    `mix[team]`. Add those up, and divide by the sum of the mix.""",
    solution="""
    def real_rate(results, mix):
        total = 0
        for team, size in mix.items():
            rights = [right for name, right in results if name == team]
            total += size * sum(rights) / len(rights)
        return total / sum(mix.values())
    """,
)
def _(real_rate: Callable[..., object]) -> str:
    solution, draw = solved("15-weighted"), Random(0)
    for size in [2] * 30 + [3] * 30 + [5] * 30:
        mix = {team: draw.randint(1, 9) * 100 for team in "ABCDE"[:size]}
        teams = [*mix, *draw.choices([*mix], k=size)]
        results = [(team, draw.random() < 0.6) for team in draw.sample(teams, len(teams))]
        case, wanted = f"The results {results}, with the mix {mix}", solution(results, mix)
        with trying(case):
            got = require(real_rate([*results], {**mix}), Real, "a number")  # type: ignore[type-abstract]
        if not isclose(got, wanted, abs_tol=1e-3):
            raise NotYet(f"{case}: expected {wanted:.3f}, and got {float(got):.3f}.")
    return "A team with few requests in the sample may count for much, so its luck does too."
