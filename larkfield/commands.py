"""What each command prints. A docstring here is the command's help."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from larkfield.files import BadInput
from larkfield.folders import home
from larkfield.measure import summary, tables, text
from larkfield.measure.bench import Bench
from larkfield.measure.scoring import Score
from larkfield.models import batch


def bench_for(args: Namespace) -> Bench:
    return Bench(
        args.tasks,
        args.shop,
        recordings=args.recordings,
        base_url=args.base_url,
        workers=args.workers,
    )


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
    every = bench_for(args).tasks
    chosen = [task for task in every if args.slice in (None, task.slice)]
    if not chosen:
        slices = ", ".join(dict.fromkeys(task.slice for task in every))
        raise BadInput(f"There is no slice {args.slice}. Choose from {slices}.")
    rows = ([task.task_id, task.slice, " ".join(task.text.split())[:70]] for task in chosen)
    print(text.table(["task", "slice", "text"], rows, left=3))


def show(args: Namespace) -> None:
    """Show one ticket."""
    print(text.task_text(bench_for(args).task(args.id), args.expected))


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
    scores = bench_for(args).evaluate(args.design, args.model, args.repeat, args.writer)
    if args.json:
        print("\n".join(json.dumps(score.row()) for score in scores))
    else:
        slices = summary.by_slice(scores)
        rows = [([name], part) for name, part in slices.items() if len(slices) > 1]
        print(text.printable(f"{args.design} on {args.model}, repeat {args.repeat}\n"))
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
        lines.append(missing[0].message)
    if silent := sum(score.reply_missing for score in scores):
        lines.append(f"{silent} replies are not recorded. Their proposals are scored all the same.")
    return lines


def compare(args: Namespace) -> None:
    """Put every recorded design and model side by side."""
    bench = bench_for(args)
    pairs = summary.compare(bench)
    if args.json:
        print("\n".join(json.dumps(pair) for pair in pairs))
    else:
        print(tables.comparison_text(pairs, summary.floor(bench.tasks)))


def batch_export(args: Namespace) -> None:
    """Write the requests that have no recording yet."""
    scores = bench_for(args).evaluate(args.design, args.model, args.repeat, args.writer)
    written = batch.export([ask for score in scores for ask in score.run.unanswered], args.file)
    print(f"{args.file}: {written} requests." + ("" if written else " Nothing is left to record."))


def batch_import(args: Namespace) -> None:
    """Record the answers. Export again afterwards, until nothing is left."""
    tally = batch.store(args.requests, args.results, bench_for(args).recordings)
    print(", ".join(f"{count} {what}" for what, count in tally.items()) + ".")
