"""Summaries as tables of plain text."""

from collections.abc import Iterable, Sequence

from larkfield.measure.text import figure, table
from larkfield.models.chat import Json

LEGEND = """\
wrong: tickets with a wrong change, and the dollars at stake. missed: needed a person, got none.
replies: in the right language, with the facts. calls, tokens, seconds: means for one ticket.
$/1000: 1,000 tickets at example prices, which is no bill. A dash means unknown."""
STRONG_CAVEAT = """\
chat-strong answered up to 35 tickets at a sitting, so its repeats are less independent than an
API's. The same model wrote and labelled the shipped tickets, which may flatter it."""


def success_text(summary: Json) -> str:
    if summary["missing"]:
        return f"{summary['missing']} missing"
    return f"{summary['success']}/{summary['labelled']}" if summary["labelled"] else "no labels"


def summary_table(names: Sequence[str], rows: Iterable[tuple[Sequence[str], Json]]) -> str:
    header = "success", "95% range", "wrong", "at stake", "missed", "replies", "calls", "tokens"
    return table(
        [*names, *header, "seconds", "$/1000"],
        ([*first, *summary_cells(summary)] for first, summary in rows),
        left=len(names),
    )


def summary_cells(summary: Json) -> list[str]:
    interval, cost = summary["interval"], summary["cost"]
    counts = "wrong_change", "dollars_at_stake", "missed_person", "reply_ok"
    return [
        success_text(summary),
        f"{interval[0]:.0%}-{interval[1]:.0%}" if interval else "-",
        *(figure(summary[count], unknown="-") for count in counts),
        figure(summary["model_calls"], ".1f", "-"),
        figure(summary["tokens"], unknown="-"),
        figure(summary["seconds"], ".1f", "not measured" if summary["tokens"] else "-"),
        figure(None if cost is None else cost * 1000, ".2f", "-"),
    ]


def comparison_text(pairs: Sequence[Json], floor: int) -> str:
    named = [([pair["design"], pair["model"]], pair) for pair in pairs]
    parts = [summary_table(["design", "model"], named), LEGEND]
    if labelled := pairs[0]["labelled"]:
        parts.append(f"The floor: handing every ticket to a person scores {floor}/{labelled}.")
    repeated = [
        [*name, ", ".join(figure(n, unknown="-") for n in pair["successes"]), pass_k_text(pair)]
        for name, pair in named
        if len(pair["successes"]) > 1
    ]
    if repeated:
        header = "design", "model", "success in each repeat", "right every time (pass^k)"
        parts.append(table(header, repeated, left=2))
    if any(pair["model"] == "chat-strong" for pair in pairs):
        parts.append(STRONG_CAVEAT)
    runs, replies = (sum(p[key] for p in pairs) for key in ("all_missing", "all_missing_replies"))
    parts.append(f"Not recorded: {runs} runs and {replies} replies." if runs or replies else "")
    return "\n\n".join(filter(None, parts))


def pass_k_text(pair: Json) -> str:
    return figure(pair["pass_k"], ".0%", "-")
