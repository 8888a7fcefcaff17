from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd

from larkfield.lessons.course import (
    THREE,
    Settled,
    bench,
    exercise,
    nearest,
    question,
    solved,
    the_one,
)
from larkfield.lessons.exercises import NotYet, expect, trying
from larkfield.measure import frames
from larkfield.measure.text import table


@cache
def every_run() -> pd.DataFrame:
    return frames.results(bench, [*THREE, "agent_structured"])


def successes(model: str) -> dict[str, int]:
    first = frames.first_repeat(every_run())
    sums = first[first["model"] == model].groupby("design", sort=False)["success"].sum()
    return {str(design): int(count) for design, count in sums.items()}


@question(
    "06-strong",
    "On the large model, how do the designs rank by success, best first?",
    {
        "Router, agent, fixed": """The router's rules never slip, but they only get what one reading
            can give them.""",
        "Agent, router, fixed": """With a model this strong, each decision that it takes over adds
            tickets. Whether that is worth the tokens is the next question.""",
        "Router, fixed, agent": """Agents have a name for being erratic. With this model and this
            policy, the agent is not.""",
        "Agent, fixed, router": """The router is the fixed workflow with a better reader, so it
            seldom does worse.""",
    },
)
def _(*_options: str) -> Settled:
    counts = successes("chat-strong")
    ranked = sorted(["fixed", "router", "agent"], key=counts.__getitem__, reverse=True)
    return ", ".join(ranked).capitalize(), table(["design", "of 70"], counts.items())


@question(
    "06-small",
    "And on the small model? Handing every ticket to a person would score 16 of 70.",
    {
        "The same order, with every score a little lower": """The fixed workflow does not drop at
            all, and the agent drops a long way. The order changes.""",
        "All three fall to about 16": """The fixed workflow decides with no model, so its score
            cannot fall.""",
        "The agent is last, and no better than 16": """The more a design leaves to the model, the
            more it depends on the model. So "which design is best?" has no answer until you name
            the model.""",
    },
)
def _(same: str, fall: str, last: str) -> Settled:
    counts = successes("chat-small")
    fixed, router, agent = counts["fixed"], counts["router"], counts["agent_structured"]
    fits = {same: agent > router > fixed, fall: max(counts.values()) < 22}
    return the_one(fits | {last: agent <= 16 < min(fixed, router)}), table(
        ["design", "of 70"], counts.items()
    )


def paired_test(runs: pd.DataFrame, one: str, other: str) -> tuple[int, int, float, str]:
    only_one, only_other, p = frames.head_to_head(runs, one, other)
    header = f"only {one} is right", f"only {other} is right", "p"
    evidence = table(header, [[only_one, only_other, f"{p:.2g}"]], left=0)
    return only_one, only_other, p, evidence


@question(
    "06-close",
    """On the small model, the router and the fixed workflow differ by one in total. On how many
    tickets is one of them right and the other wrong?""",
    {
        "About ten, split evenly": """Close totals hide different mistakes. Each design solves a
            few tickets that the other fails, and a split so even could well be chance. These 70
            tasks do not say which of the two is better.""",
        "Just one, since the totals differ by one": """The totals give only the difference between
            two counts. Keywords and a small model misread some different tickets.""",
        "About thirty, split evenly": """That would be so if their mistakes were unrelated. But the
            tickets that are hard for keywords are mostly hard for a small model too.""",
    },
)
def _(ten: str, one: str, thirty: str) -> Settled:
    a, b, _p, evidence = paired_test(every_run(), "router on chat-small", "fixed on chat-small")
    return nearest(a + b, {ten: 10, one: 1, thirty: 30}), evidence


@question(
    "06-mix",
    """Say that your inbox has no open-ended tickets. Leave out those eight. On the other 62, with
    the large model, is the agent still better than the router?""",
    {
        "Yes, and the test says that the gap is real": """Look again at the heatmap. Where did the
            agent's lead come from?""",
        "These tasks cannot tell them apart": """Nearly all of the agent's lead came from one
            slice. We chose how large that slice is. A result holds for a mix of tickets, so measure
            on a mix like your own.""",
        "No, the router is now clearly better": """It is cheaper. But it would have to solve several
            tickets that the agent fails.""",
    },
)
def _(agent: str, unknown: str, router: str) -> Settled:
    usual = every_run().query("slice != 'open_ended'")
    a, b, p, evidence = paired_test(usual, "agent on chat-strong", "router on chat-strong")
    return unknown if p > 0.05 else agent if a > b else router, evidence


@exercise(
    "06-per-success",
    hint="""Group by "pair". Divide the sum of "tokens" by the sum of "success". Do not filter out
    the failed runs first: their tokens were spent too.""",
    solution="""
    def tokens_per_success(runs):
        totals = runs.groupby("pair")[["tokens", "success"]].sum()
        return totals["tokens"] / totals["success"]
    """,
)
def _(measure: Callable[[pd.DataFrame], Any]) -> str:
    first = frames.first_repeat(every_run())
    samples = {f"the {name} tasks": part for name, part in first.groupby("slice")}
    for name, sample in ({"all tasks": first} | samples).items():
        runs = sample[sample.groupby("pair")["success"].transform("any")]  # nobody divides by 0
        with trying(f"On {name}"):
            got = measure(runs.copy())
            if not isinstance(got, dict | pd.Series):
                raise NotYet(f"return a Series or a dict, and not a {type(got).__name__}.")
        for pair, wanted in solved("06-per-success")(runs).items():
            expect(
                f"On {name}, {pair}", round(got[pair]) if pair in got else "nothing", round(wanted)
            )
    return "A design that fails often costs more than it seems to."
