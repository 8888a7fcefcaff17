"""Many live runs at once, with a progress bar and a way to end early."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from larkfield.files import BadInput
from larkfield.measure.scoring import Score
from larkfield.measure.tasks import Task
from larkfield.models.budget import Budget


class Halted(BadInput):
    """A live measurement ended early: the server cannot be used, or the cap is reached."""

    def __init__(self, why: str, scores: list[Score]) -> None:
        done = sum(not score.run.unanswered for score in scores)
        super().__init__(f"Stopped with {done} of {len(scores)} runs recorded. {why}")
        self.scores = scores


def side_by_side(
    score: Callable[[Task], Score], tasks: Sequence[Task], workers: int, budget: Budget, title: str
) -> list[Score]:
    from tqdm.auto import tqdm  # a replay never needs it

    with ThreadPoolExecutor(workers) as pool:
        try:
            scores = list(tqdm(pool.map(score, tasks), title, len(tasks), unit="task"))
        except BaseException:  # Ctrl+C too: runs under way stop after their current call
            budget.failed("The measurement was interrupted.", for_good=True)
            raise
    if budget.halted:
        raise Halted(budget.halted, scores)
    return scores
