"""What to choose, by one stated rule, and how sure that is."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, inf, isnan
from operator import gt
from textwrap import fill

from larkfield.measure import frames
from larkfield.measure.comparison import Comparison
from larkfield.measure.economics import Assumptions, monthly_cost
from larkfield.measure.labels import verdict, weights
from larkfield.measure.markup import panel, shown
from larkfield.measure.statistics import CHANCE, PairedTest, tosses_to_settle
from larkfield.measure.text import WIDTH, printable
from larkfield.models.chat import Json

RULE = (
    "Choose the design that costs least a month, counting model calls, mistakes and hand-overs. "
    "If a cost is unknown, choose the one that is most often right. The lead is proven if, ticket "
    "by ticket, it beats each other design by more than chance would."
)


@dataclass(frozen=True)
class Rival:
    """Another pair, against the chosen one."""

    pair: str
    test: PairedTest  # the chosen pair is its first
    differ: int  # tickets on which the two propose different things
    unlabelled: int  # of those


@dataclass(frozen=True, repr=False)
class Recommendation:
    compared: Comparison
    given: Assumptions

    def __repr__(self) -> str:
        return "\n".join(fill(printable(line), WIDTH) for line in [self.headline, *self.reasons])

    def _repr_html_(self) -> str:
        reasons = "".join(f"<p>{shown(reason)}</p>" for reason in self.reasons)
        return panel(f"<p><b>{shown(self.headline)}</b></p>{reasons}")

    @cached_property
    def summaries(self) -> dict[str, Json]:
        """Those of the pairs that have a score."""
        pairs = zip(self.compared.repeats, self.compared.summaries, strict=True)
        return {pair: summary for pair, summary in pairs if summary["success"] is not None}

    @cached_property
    def costs(self) -> dict[str, dict[str, float | None]]:
        """Dollars a month for each pair, in parts and in `total`. Empty if there is no rate."""
        stands_for = weights(self.compared.tasks, self.compared.disputed)
        costs = {}
        for pair in self.summaries if stands_for else ():
            runs = frames.frame(s for s in self.compared.complete[pair] if s.task.expected)
            parts = monthly_cost(runs.assign(weight=runs["task_id"].map(stands_for)), self.given)
            costs[pair] = {str(k): None if isnan(v) else v for k, v in parts.iloc[0].items()}
        return costs

    @property
    def by_cost(self) -> bool:
        return bool(self.costs) and all(cost["total"] is not None for cost in self.costs.values())

    @cached_property
    def ranking(self) -> list[str]:
        def rank(pair: str) -> tuple[float, ...]:
            summary = self.summaries[pair]
            cost = round(self.costs[pair]["total"] or 0, 6) if self.by_cost else 0
            right = summary["success"] if summary["rate"] is None else summary["rate"]
            tokens = inf if summary["tokens"] is None else summary["tokens"]
            return cost, -right, summary["wrong_change_at_least"], tokens

        return sorted(self.summaries, key=rank)

    @property
    def choice(self) -> str | None:
        return next(iter(self.ranking), None)

    @cached_property
    def rivals(self) -> list[Rival]:
        rivals = []
        for pair in self.ranking[1:]:
            ours, theirs = (self.compared.complete[name] for name in (self.ranking[0], pair))
            test = self.compared.paired_test(self.ranking[0], pair)
            differ = [a.task for a, b in zip(ours, theirs, strict=True) if verdict(a) != verdict(b)]
            rivals.append(Rival(pair, test, len(differ), sum(not t.expected for t in differ)))
        return rivals

    @property
    def headline(self) -> str:
        if not self.choice:
            return "No recommendation yet."
        if not self.rivals:
            return f"Only {self.choice} has a score, so there is nothing to choose between."
        if any(rival.test.p >= CHANCE for rival in self.rivals):
            return f"Too close to call. If you must choose today, take {self.choice}."
        return f"Choose {self.choice}."

    @property
    def reasons(self) -> list[str]:
        said = []
        if self.choice:
            said += [self.how_good(self.summaries[self.choice]), self.how_dear(self.choice)]
            said += self.how_sure()
        elif not any(task.expected for task in self.compared.tasks):
            said.append("No ticket has a label, so nothing shows which design is right.")
        for pair, (scores, *_) in self.compared.repeats.items():
            # A run's own message may quote a ticket, so the cause is left to the terminal.
            if missing := sum(score.missing for score in scores):
                said.append(
                    f"{pair}: {missing} of {len(scores)} runs are missing, so it is left out."
                )
            elif (stopped := sum(not score.run.proposal for score in scores)) > len(scores) / 2:
                said.append(f"{pair}: {stopped} of {len(scores)} runs were stopped, and so fail.")
        return said

    def how_good(self, summary: Json) -> str:
        count = "It is right on {success:,} of the {labelled:,} labelled tickets.".format(**summary)
        if summary["rate"] is None:
            return f"{count} For a success rate, label both disagreements and a sample of the rest."
        rate = "{:.0%} ({:.0%} to {:.0%})".format(summary["rate"], *summary["interval"])
        return f"{count} On tickets like yours, expect {rate}."

    def how_dear(self, pair: str) -> str:
        if not self.costs:
            return "With no success rate, its cost a month is unknown."
        cost, tickets = self.costs[pair], self.given.tickets
        parts = ", ".join(
            f"{name} {dollars(part)}" for name, part in cost.items() if name != "total"
        )
        whole = (
            "is not known in full"
            if cost["total"] is None
            else f"is about {dollars(cost['total'])}"
        )
        return (
            f"At {tickets:,.0f} tickets a month, its cost {whole}: {parts}. Handing every ticket "
            f"to a person would cost {dollars(tickets * self.given.hand_over)}."
        )

    def how_sure(self) -> list[str]:
        clear = [rival for rival in self.rivals if rival.test.p < CHANCE]
        said = [self.close_call(rival) for rival in self.rivals if rival not in clear]
        if beaten := [rival.pair for rival in clear if gt(*rival.test.tosses)]:
            said.append(f"Its lead is proven over {', '.join(beaten)}.")
        if better := [rival.pair for rival in clear if rival.pair not in beaten]:
            said.append(f"Right more often, but dearer at these prices: {', '.join(better)}.")
        return said

    def close_call(self, rival: Rival) -> str:
        (wins, losses), so_far = rival.test.counts, rival.test.tosses
        if not rival.differ and not wins + losses:
            return f"It proposes the same as {rival.pair} on every ticket: no label can part them."
        split = f"Against {rival.pair} it wins on {wins} and loses on {losses}."
        split += " That could be chance."
        tosses = tosses_to_settle(*so_far)
        if tosses is None:
            return f"{split} They are so even that over 1,000 more labels would be needed."
        # Where both are wrong, a label settles nothing.
        more = ceil(tosses * max(1, (rival.differ - rival.unlabelled) / (sum(so_far) or inf)))
        about = "at least" if so_far[0] == so_far[1] else "about"
        needed = f"{split} Settling it takes {about} {more:,} more labels where the two differ."
        if more <= rival.unlabelled:
            return f"{needed} You have {rival.unlabelled:,} such tickets to label."
        tickets = ceil((more - rival.unlabelled) * len(self.compared.tasks) / max(rival.differ, 1))
        return f"{needed} To find them, export about {tickets:,} more tickets."


def recommend(compared: Comparison, given: Assumptions | None = None) -> Recommendation:
    return Recommendation(compared, given or Assumptions())


def dollars(amount: float | None) -> str:
    return "unknown" if amount is None else f"${amount:,.{2 if 0 < amount < 10 else 0}f}"
