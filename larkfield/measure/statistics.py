"""How much 70 tasks can tell us. Repeats are not extra tasks, so intervals use one repeat."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb, sqrt

Z_95 = 1.959963984540054


def wilson(successes: int, tasks: int) -> tuple[float, float]:
    """The 95% interval for a success rate. Unlike rate ± error, it also works at 0% and 100%."""
    rate, pull = successes / tasks, Z_95**2 / tasks
    centre = (rate + pull / 2) / (1 + pull)
    half = Z_95 * sqrt((rate * (1 - rate) + pull / 4) / tasks) / (1 + pull)
    return max(0.0, centre - half), min(1.0, centre + half)


def paired_p(only_first: int, only_second: int) -> float:
    """McNemar's exact test. If two designs were equally good, each task that only one of them
    solves would be a coin toss. This is the chance of a split at least this uneven."""
    tosses = only_first + only_second
    tail = sum(comb(tosses, heads) for heads in range(min(only_first, only_second) + 1))
    return min(1.0, 2 * tail / (1 << tosses))


def paired_test(first: Iterable[bool], second: Iterable[bool]) -> tuple[int, int, float]:
    """Task by task: how many only the first solves, how many only the second, and the p-value."""
    both = Counter(zip(first, second, strict=True))
    return both[True, False], both[False, True], paired_p(both[True, False], both[False, True])


def pass_k(tries: Iterable[Sequence[bool]], k: int) -> float:
    """The chance that k runs of a task all succeed, given each task's successes over repeats."""
    chances = [comb(sum(runs), k) / comb(len(runs), k) for runs in tries]
    return sum(chances) / len(chances)
