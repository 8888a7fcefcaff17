"""A comparison as one page to hand on. It needs no other file, and runs no script."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import jinja2

from larkfield.files import BadInput, write_whole
from larkfield.measure import frames, plots, tables
from larkfield.measure.comparison import Comparison, floor
from larkfield.measure.economics import Assumptions
from larkfield.measure.masking import REFERENCE, masked, masker, safe_fields
from larkfield.measure.recommendation import RULE, dollars, recommend
from larkfield.measure.scoring import Score
from larkfield.measure.statistics import CHANCE
from larkfield.measure.tasks import Expected
from larkfield.measure.text import DECISIONS, event_text, printable
from larkfield.runtime.proposal import Action, Proposal
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import Read, Run

MOST_RUNS = 100  # listed for each pair
OPENING = b'<!doctype html><html lang="en"><meta charset="utf-8"><title>Larkfield report</title>'
DESIGNS = {
    "router": "A model reads what the ticket asks for. Code then decides what to do.",
    "agent": "A model looks up the records and decides what to do, step by step.",
    "agent_structured": "The agent, for a model that cannot call tools.",
    "guarded": "Code settles usual tickets and an agent the rest. Code checks each action.",
}
OUTCOMES = {
    "resolve": "make a change",
    "reply_only": "only reply",
    "ask_customer": "ask the customer",
    "hand_to_person": "hand to a person",
}


@dataclass(frozen=True)
class Case:
    """One run as the page may show it."""

    score: Score
    number: int  # its ticket's place among the tasks
    runs: Sequence[Run]  # of every pair, on this ticket
    mask: bool

    @property
    def name(self) -> str:
        name = self.score.task.task_id  # an id may be somebody's e-mail address
        return name if REFERENCE.fullmatch(name) or not self.mask else f"ticket no. {self.number}"

    @property
    def proposed(self) -> str:
        run = self.score.run
        return self.in_words(run.proposal) if run.proposal else f"nothing: it stopped ({run.stop})"

    def in_words(self, decision: Proposal | Expected) -> str:
        actions = "; ".join(map(self.action_text, decision.actions or ()))
        return actions or OUTCOMES[decision.outcome]

    def action_text(self, action: Action) -> str:
        safe = safe_fields(action, self.runs)
        fields = (f"{name}={value or '[hidden]'}" for name, value in safe.items())
        words = f"{action.tool}({', '.join(fields)})"
        return masker(self.score)(words) if self.mask else str(action)

    def steps(self) -> Iterator[tuple[str, str]]:
        run, say = self.score.run, masker(self.score) if self.mask else str
        yield "ticket", say(str(run.ticket))
        for event in run.events:
            yield event.by, say(event_text(event))
            if isinstance(event, Read):
                # In JSON a line break is two characters, which would hide a number that spans it.
                yield "result", say(result_text(event.result).replace("\\n", "\n"))
        ending = ("reply", self.score.reply or "none") if run.proposal else ("stop", run.message)
        yield ending[0], say(ending[1])


def write_report(
    comparison: Comparison,
    path: Path | str,
    mask: bool = True,
    *,
    with_text: bool = False,
    given: Assumptions | None = None,
) -> None:
    """`with_text` adds tickets and traces, masked. `given` has your volume and your costs."""
    path, advice = Path(path), recommend(comparison, given)
    if path.is_file() and (old := path.read_bytes()) and not old.startswith(OPENING):
        raise BadInput(f"{path} exists and holds something else. Choose another name.")
    by_ticket = [[s.run for s in same] for same in zip(*comparison.complete.values(), strict=True)]
    cases = {
        pair: [Case(score, n + 1, by_ticket[n], mask) for n, score in enumerate(scores)]
        for pair, scores in comparison.complete.items()
    }
    shown = comparison.disputed  # with one design, simply what it proposes
    hide = masked if mask else str
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    page = pages.get_template("report.html").render(
        compared=comparison,
        advice=advice,
        examples=Assumptions(),
        source=hide(comparison.source),
        today=date.today(),
        prices=prices_in(comparison, advice.given),
        designs={
            runs[0][0].run.design: about(runs[0], comparison)
            for runs in comparison.repeats.values()
        },
        failures={pair: worst_first(run) for pair, run in cases.items()},
        unlabelled=[
            same
            for same in zip(*cases.values(), strict=True)
            if not (task := same[0].score.task).expected
            and (shown is None or task.task_id in shown)
        ],
        pictures=pictures(comparison, hide),
        floor=floor(comparison.tasks),
        mask=mask,
        with_text=with_text or not mask,
        tables=tables,
        dollars=dollars,
        RULE=RULE,
        CHANCE=CHANCE,
        MOST_RUNS=MOST_RUNS,
    )
    write_whole(path, OPENING + printable(page).encode())


def worst_first(cases: Sequence[Case]) -> list[Case]:
    def harm(case: Case) -> tuple[object, ...]:
        score = case.score
        unseen = bool(score.run.proposal and score.run.proposal.outcome != "hand_to_person")
        return score.dollars_at_stake or 0, bool(score.wrong_changes), score.missed_person, unseen

    return sorted((case for case in cases if case.score.success is False), key=harm, reverse=True)


def about(scores: Sequence[Score], comparison: Comparison) -> str:
    """A design in a line: ours, or its docstring's first, or what its runs show."""
    design = scores[0].run.design
    if said := DESIGNS.get(design) or comparison.docstrings.get(design):
        return said
    by_model = {what for s in scores for what, by in s.run.deciders.items() if by == "model"}
    if by_model - {"reply"}:
        return f"A model decides {', '.join(DECISIONS[d] for d in DECISIONS if d in by_model)}."
    if by_model:
        return "Fixed rules in code decide what to do. A model only writes the reply."
    return "Your own code, which asked no model through the workbook."


def prices_in(comparison: Comparison, given: Assumptions) -> dict[str, tuple[float, float] | None]:
    asks = (ask for score in comparison.scores for ask in score.run.asks)
    return {ask.request.model: given.prices.get(ask.request.model, ask.prices) for ask in asks}


def pictures(comparison: Comparison, hide: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """These plots count every ticket alike, so they need every label."""
    scores = [score for run in comparison.complete.values() for score in run]
    if not scores or not all(task.expected for task in comparison.tasks):
        return
    runs = frames.frame(scores).assign(repeat=1)
    runs["slice"] = runs["slice"].map(hide)
    for plot, has_data in [
        (plots.slices, 1 < runs["slice"].nunique() <= 16),
        (plots.success_against_tokens, runs["tokens"].notna().any()),
        (plots.harm, runs["wrong_change"].notna().all()),
    ]:
        if has_data:
            picture = plot(runs)
            yield picture.description, base64.b64encode(picture.png()).decode()
