"""What each command prints. A docstring here is the command's help."""

import json
import runpy
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from larkfield.designs.garden_shop import garden_shop
from larkfield.files import BadInput
from larkfield.folders import home
from larkfield.measure import comparison, export, summary, tables, text
from larkfield.measure.bench import Bench
from larkfield.measure.live_runs import Halted
from larkfield.measure.scoring import Score
from larkfield.models import batch
from larkfield.models.chat import NO_TOOL_CALLING
from larkfield.runtime.episode import Design
from larkfield.runtime.help_desk import HelpDesk
from larkfield.shop.database import load_shop


def bench_for(args: Namespace, only_to_list: bool = False) -> Bench:
    desk, designs = help_desk_in(args.help_desk) if args.help_desk else (None, [])
    if only_to_list:  # tickets can be read without their shop
        desk = replace(desk or garden_shop(load_shop(args.shop)), knows_customer=None, flaw_in=None)
    live = {
        name: getattr(args, name) for name in ("base_url", "workers", "max_calls", "max_tokens")
    }
    bench = Bench(args.tasks, args.shop, desk=desk, recordings=args.recordings, **live)
    for design in designs:
        bench.add(design)
    return bench


def help_desk_in(path: Path) -> tuple[HelpDesk | None, list[Design]]:
    sys.path.insert(0, str(path.resolve().parent))  # it may import its neighbours
    with redirect_stdout(sys.stderr):  # what it prints must not get into our JSON
        names = runpy.run_path(str(path))
    desk, designs = names.get("desk"), names.get("designs", [])
    listed = isinstance(designs, list | tuple) and all(map(callable, designs))
    if not (listed and isinstance(desk, HelpDesk | None) and (desk or "designs" in names)):
        raise BadInput(f"{path} must define `desk`, a HelpDesk, or `designs`, a list of functions.")
    return desk, designs


def lab(args: Namespace) -> None:
    """Open your own copy of the notebooks in JupyterLab."""
    from larkfield.workbook.launcher import launch

    launch(args.jupyter)


def reset(args: Namespace) -> None:
    """Start the desk afresh, with a new practice copy of the shop."""
    from larkfield.desk import desk

    folder = desk.reset(home(), args.shop).folder
    print(f"The practice shop in {folder} is fresh. Your notebooks and recordings are untouched.")


def tasks(args: Namespace) -> None:
    """List the tasks."""
    every = bench_for(args, only_to_list=True).tasks
    chosen = [task for task in every if args.slice in (None, task.slice)]
    if not chosen:
        slices = ", ".join(dict.fromkeys(task.slice for task in every))
        raise BadInput(f"There is no slice {args.slice}. Choose from {slices}.")
    rows = ([task.task_id, task.slice, " ".join(task.text.split())[:70]] for task in chosen)
    print(text.table(["task", "slice", "text"], rows, left=3))


def show(args: Namespace) -> None:
    """Show one ticket."""
    print(text.task_text(bench_for(args, only_to_list=True).task(args.id), args.expected))


def run(args: Namespace) -> int:
    """Run one design on one ticket."""
    bench = bench_for(args)
    score = bench.score(bench.run(args.id, args.design, args.model, args.repeat, args.writer))
    if args.json:
        print(json.dumps(score.row() | ({"trace": text.steps(score.run)} if args.trace else {})))
    else:
        if args.trace:
            print(text.trace_text(score.run), end="\n\n")
        print(text.run_text(score))
    return 0 if score.run.proposal else 1


def evaluate(args: Namespace) -> None:
    """Run one design on every task, and score it by slice."""
    try:
        scores = bench_for(args).evaluate(args.design, args.model, args.repeat, args.writer)
    except Halted as halted:
        if args.json:
            print("\n".join(json.dumps(score.row()) for score in halted.scores))
        raise
    if args.json:
        print("\n".join(json.dumps(score.row()) for score in scores))
    else:
        slices = summary.by_slice(scores)
        rows = [([name], part) for name, part in slices.items() if len(slices) > 1]
        pair = summary.pair_name(args.design, args.model, summary.own(scores))
        print(text.printable(f"{pair}, repeat {args.repeat}\n"))
        if unlabelled := [s for s in scores if not s.task.expected and not s.missing]:
            print(tables.proposals_text(unlabelled), end="\n\n")
        print(tables.summary_table(["slice"], [*rows, (["all"], summary.summarise(scores))]))
        print(f"\n{tables.LEGEND}")
    for gap in gaps(scores):
        print(text.printable(gap), file=sys.stderr if args.json else sys.stdout)


def gaps(scores: Sequence[Score]) -> list[str]:
    """What the figures leave out, and why."""
    missing = [score.run for score in scores if score.missing]
    lines = []
    if missing:
        stops = ", ".join(f"{n} {stop}" for stop, n in Counter(run.stop for run in missing).items())
        lines.append(f"{len(missing)} of {len(scores)} runs are missing ({stops}): no score.")
        lines.append(f"{missing[0].ticket.task_id}: {missing[0].message}")
    if stopped := [s.run for s in scores if not s.run.proposal and not s.missing]:
        lines.append(f"{len(stopped)} runs were stopped at a limit, and count as failures.")
        lines.append(f"{stopped[0].ticket.task_id}: {stopped[0].message}")
    if silent := sum(score.reply_missing for score in scores):
        lines.append(f"{silent} replies are not recorded. Their proposals are scored all the same.")
    return lines


def compare(args: Namespace) -> None:
    """Put every recorded design and model side by side, or measure them on a live model."""
    bench = bench_for(args)
    for design in args.designs:
        bench.design(design)  # a slip in the last name must not cost the runs before it
    if args.base_url:
        compared = compared_live(bench, args.designs, args.model)
    else:
        compared = comparison.compare(bench, chosen_from(bench, args.designs, args.named_model))
    if args.json:
        print("\n".join(json.dumps(pair) for pair in compared.summaries))
    else:
        print(tables.comparison_text(compared))
        if not all(task.expected for task in bench.tasks):
            print(f"\n{tables.disagreements_text(compared)}")
    if args.csv:
        export.write_csv(compared, args.csv, mask=not args.no_mask)
    if args.report:
        from larkfield.measure.report import write_report  # plots are slow to import

        write_report(compared, args.report, mask=not args.no_mask)


def compared_live(bench: Bench, asked_for: list[str], model: str) -> comparison.Comparison:
    # The two agents are one design in two dialects, so paying for both needs asking for.
    designs = asked_for or [name for name in bench.designs if name != "agent_structured"]
    try:
        return comparison.compare(bench, [(name, model, 1) for name in dict.fromkeys(designs)])
    except Halted as halted:
        if asked_for or NO_TOOL_CALLING not in str(halted):
            raise
    print("This model has no tool calling, so the agent is agent_structured.", file=sys.stderr)
    return compared_live(bench, [name for name in bench.designs if name != "agent"], model)


def chosen_from(bench: Bench, designs: list[str], model: str | None) -> list[tuple[str, str, int]]:
    """The recorded runs that fit. A design that was asked for and has none shows as missing."""
    found = [r for r in bench.recorded() if r[0] in (designs or [r[0]]) and model in (None, r[1])]
    absent = [design for design in dict.fromkeys(designs) if all(design != r[0] for r in found)]
    return found + [(design, model or "chat-strong", 1) for design in absent]


def batch_export(args: Namespace) -> None:
    """Write the requests that have no recording yet."""
    scores = bench_for(args).evaluate(args.design, args.model, args.repeat, args.writer)
    written = batch.export([ask for score in scores for ask in score.run.unanswered], args.file)
    print(f"{args.file}: {written} requests." + ("" if written else " Nothing is left to record."))


def batch_import(args: Namespace) -> None:
    """Record the answers. Export again afterwards, until nothing is left."""
    print(text.printable(batch.store(args.requests, args.results, bench_for(args).recordings)))
