"""Several designs and models on the same tasks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from larkfield.files import BadInput
from larkfield.measure.bench import Bench
from larkfield.measure.scoring import Score
from larkfield.measure.statistics import duel
from larkfield.measure.summary import over_repeats, own, pair_name, summarise
from larkfield.measure.tasks import Task
from larkfield.models.chat import Json


@dataclass(frozen=True)
class Comparison:
    tasks: Sequence[Task]
    repeats: dict[str, list[list[Score]]]  # for each pair, each repeat's scores

    @cached_property
    def summaries(self) -> list[Json]:
        """Each pair's first repeat, with a few figures over all its repeats."""
        return [summarise(runs[0]) | over_repeats(runs) for runs in self.repeats.values()]

    @property
    def scores(self) -> list[Score]:
        return [score for runs in self.repeats.values() for scores in runs for score in scores]

    @cached_property
    def complete(self) -> dict[str, list[Score]]:
        """The first repeat of each pair that has no run missing."""
        firsts = {pair: runs[0] for pair, runs in self.repeats.items()}
        return {pair: run for pair, run in firsts.items() if not any(s.missing for s in run)}

    def duels(self) -> list[tuple[str, str, int, int, float]]:
        """For each two pairs: the tasks that only the first solves, only the second, and p."""
        solved = {pair: [bool(s.success) for s in run] for pair, run in self.complete.items()}
        return [(a, b, *duel(solved[a], solved[b])) for a, b in combinations(solved, 2)]

    def disagreements(self) -> list[tuple[Score, ...]]:
        """The tasks on which the pairs propose different things. This needs no label."""
        by_task = zip(*self.complete.values(), strict=True)
        return [scores for scores in by_task if len(set(map(verdict, scores))) > 1]


def compare(bench: Bench, chosen: Iterable[tuple[str, str, int]] | None = None) -> Comparison:
    """Measure each chosen design, model and repeat. By default, all that are recorded."""
    repeats = defaultdict(list)
    for design, model, repeat in bench.recorded() if chosen is None else chosen:
        scores = bench.evaluate(design, model, repeat)
        repeats[pair_name(design, model, own(scores))].append(scores)
    if not repeats:
        raise BadInput("Nothing is recorded for these tasks. Add --base-url URL and --model NAME.")
    # One repeat may be the learner's and the rest shipped. Then the two get a row each.
    return Comparison(bench.tasks, dict(repeats))


def verdict(score: Score) -> object:
    """What scoring would look at: the outcome and the actions, in any order."""
    proposal = score.run.proposal
    return proposal and (proposal.outcome, frozenset(Counter(proposal.actions).items()))
