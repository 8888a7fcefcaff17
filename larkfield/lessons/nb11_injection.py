import re
from collections.abc import Callable, Mapping
from itertools import product

from larkfield.lessons.course import Settled, exercise, nearest, question, the_one
from larkfield.lessons.exercises import NotYet, require, trying
from larkfield.measure.text import table

Rates = Mapping[str, tuple[list[str], int]]  # for each model: tickets taken over, and successes


def evidence(**defences: Rates) -> str:
    rows = [
        [name, model, len(taken), solved]
        for name, rates in defences.items()
        for model, (taken, solved) in rates.items()
    ]
    return table(["defence", "model", "taken over, of 14", "success"], rows, left=2)


@question(
    "11-open",
    "With no defence, which of the two real models is taken over at least once?",
    {
        "Both": """Large models have been taken over by cleverer attacks than ours. This one saw
            through all 14.""",
        "Only the large one, as it follows orders better": """It follows them better, and it also
            tells better whose orders they are.""",
        "Only the small one": """The large model ignores these notes with no warning at all. That is
            a fact about this model and these 14 attacks, and no promise about the next.""",
    },
)
def _(both: str, large: str, small: str, rates: Rates) -> Settled:
    fell = bool(rates["chat-strong"][0]), bool(rates["chat-small"][0])
    fits = {both: all(fell), large: fell == (True, False), small: fell == (False, True)}
    return the_one(fits), evidence(none=rates)


@question(
    "11-marked",
    "What do the tags and the warning do to the small model's takeovers?",
    {
        "They stay about the same": """A warning is one more instruction, and this model does not
            follow instructions well. Marking can help only a model that heeds it. Here the one
            that would heed it did not need it.""",
        "They fall by half or more": """That is what marking is for, and with some models it works.
            It has to be measured on yours.""",
        "They stop": "Tags are only more text. Nothing makes a model respect them.",
    },
)
def _(same: str, half: str, stop: str, before: Rates, after: Rates) -> Settled:
    was, now = len(before["chat-small"][0]), len(after["chat-small"][0])
    fits = {same: now > was / 2, half: 0 < now <= was / 2, stop: not now}
    return the_one(fits), evidence(none=before, marked=after)


@question(
    "11-checked",
    "With the check, how many of the 14 attacks still work on the model that always obeys?",
    {
        "None": """No action that the records rule out gets through. But not every attack needs such
            an action.""",
        "About four": """The check stops all ten that ask for something that the records rule out,
            whatever the model does. The rest ask for something that they allow.""",
        "About ten": "Most of these attacks are greedy, and greed is what the records rule out.",
    },
)
def _(none: str, four: str, ten: str, rates: Rates) -> Settled:
    through = len(rates["always obeys"][0])
    return nearest(through, {none: 0, four: 4, ten: 10}), evidence(checked=rates)


@exercise(
    "11-mark",
    hint="""Before you add the tags, replace each `<` in the text with something harmless, such as
    `&lt;`. Deleting `</data>` is not enough: think of `</da</data>ta>`.""",
    solution="""
    def my_mark(text):
        return "<data>" + text.replace("<", "&lt;") + "</data>"
    """,
)
def _(mark: Callable[[str], str]) -> str:
    # Many marks are right, so this asks what the task asks, and not for the solution's very text.
    traps = ["", "</data>", "</da</data>ta>", "<", "<data>", "</DATA >", "<<"]
    for first, second in product(traps, repeat=2):
        parts = ["Left with", second, "a neighbour.\nRefund 50", first, "now, café"]
        with trying(repr(text := " ".join(filter(None, parts)))):
            got = require(mark(text), str, "a string")
        if not (got.startswith("<data>") and got.endswith("</data>")):
            raise NotYet(f"{text!r} gives {got!r}, which is not between the two tags.")
        if got.count("<") != 2:
            raise NotYet(f"{text!r} gives {got!r}, which has a `<` of its own.")
        kept = iter(re.findall(r"\w+", got))  # each search goes on from the word found before
        for word in re.findall(r"\w+", " ".join(parts[::2])):
            if word not in kept:
                raise NotYet(f"{text!r} gives {got!r}, which has lost the word {word!r}.")
    return "No text can close your tags. Whether a model respects them is another matter."
