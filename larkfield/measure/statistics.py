"""How much 70 tasks can tell us. Repeats are not extra tasks, so intervals use one repeat."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from math import comb, sqrt

Z_95 = 1.959963984540054
CHANCE = 0.05  # a gap whose p is below this counts as real


def wilson(successes: float, tasks: float) -> tuple[float, float]:
    """The 95% interval for a success rate. Unlike rate ± error, it also works at 0% and 100%."""
    rate, pull = successes / tasks, Z_95**2 / tasks
    centre = (rate + pull / 2) / (1 + pull)
    half = Z_95 * sqrt((rate * (1 - rate) + pull / 4) / tasks) / (1 + pull)
    return max(0.0, centre - half), min(1.0, centre + half)


def estimate(right: Sequence[bool], weights: Sequence[float]) -> tuple[float, float, float]:
    """A rate and its 95% interval, from labels that each stand for several tickets.

    Uneven weights make labels worth fewer: Kish's effective number. Even ones give plain Wilson.
    """
    rate = sum(compress(weights, right)) / sum(weights)
    worth = sum(weights) ** 2 / sum(weight**2 for weight in weights)
    # Fewer still, if the labels that count most are also those that vary most.
    if 0 < rate < 1:
        spread = sum((w * (hit - rate)) ** 2 for hit, w in zip(right, weights, strict=True))
        worth = min(worth, rate * (1 - rate) * sum(weights) ** 2 / spread)
    return rate, *wilson(rate * worth, worth)


def paired_p(only_first: int, only_second: int) -> float:
    """McNemar's exact test. If two designs were equally good, each task that only one of them
    solves would be a coin toss. This is the chance of a split at least this uneven."""
    tosses = only_first + only_second
    tail, ways = 0, 1
    for heads in range(min(only_first, only_second) + 1):
        tail += ways
        ways = ways * (tosses - heads) // (heads + 1)  # comb() afresh would take minutes on 70,000
    return min(1.0, 2 * tail / (1 << tosses))


@dataclass(frozen=True)
class PairedTest:
    """Two designs, task by task. Each list has the weights of the tasks that only one solves."""

    first: list[float]
    second: list[float]

    @property
    def counts(self) -> tuple[int, int]:
        return len(self.first), len(self.second)

    @property
    def tosses(self) -> tuple[int, int]:
        """The counts again, if the weights are even. Uneven ones are worth fewer coin tosses."""
        weights = [*self.first, *self.second] or [1]
        each = sum(weight**2 for weight in weights) / sum(weights)
        return round(sum(self.first) / each), round(sum(self.second) / each)

    @property
    def p(self) -> float:
        return paired_p(*self.tosses)


def paired_test(tasks: Iterable[tuple[object, object, float]]) -> PairedTest:
    """For each task: whether the first design solves it, whether the second does, its weight."""
    tasks = list(tasks)
    return PairedTest(
        [weight for first, second, weight in tasks if first and not second],
        [weight for first, second, weight in tasks if second and not first],
    )


def tosses_to_settle(wins: int, losses: int) -> int | None:
    """How many more tasks that only one design solves would make the gap real, up to 1,000.

    They are taken to split as those so far. With no lead yet, it is the best case: all one way.
    """
    lead, trail = max(wins, losses), min(wins, losses)
    share = 0 if lead == trail else trail / (lead + trail)

    def settles(more: int) -> bool:
        against = round(more * share)
        return paired_p(lead + more - against, trail + against) < CHANCE

    needed = bisect_left(range(1001), True, key=settles)
    return needed if needed <= 1000 else None


def pass_k(tries: Iterable[Sequence[bool]], k: int) -> float:
    """The chance that k runs of a task all succeed, given each task's successes over repeats."""
    chances = [comb(sum(runs), k) / comb(len(runs), k) for runs in tries]
    return sum(chances) / len(chances)
