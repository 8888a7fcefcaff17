"""What each command prints. A docstring here is the command's help."""

import json
import re
import runpy
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from larkfield.defaults import Bench
from larkfield.files import BadInput, checked, home, require_writable
from larkfield.measure import comparison, export, labels, tables, text
from larkfield.measure.bench import Halted
from larkfield.measure.scoring import warning_about
from larkfield.models import batch, recordings
from larkfield.models.chat import NO_TOOL_CALLING, Model
from larkfield.models.profiles import Profile, Profiles, require_url
from larkfield.runtime.episode import Design
from larkfield.runtime.help_desk import HelpDesk
from larkfield.shop import practice
from larkfield.shop.database import load_shop
from larkfield.shop.garden import garden_shop
lazy from larkfield.measure.economics import Assumptions
lazy from larkfield.measure.report import write_report
lazy from larkfield.workbook.launcher import launch

# The two agents are one design in two dialects, and `wary` is for very small models.
ONLY_BY_NAME = "agent_structured", "wary"


class CommandBench(Bench):
    def in_own_words(self, message: str) -> str:
        return with_options(message)

    def warn(self, warning: str) -> None:
        """Each command puts it at the head of its own output."""


def with_options(message: str) -> str:
    """`base_url=` becomes --base-url, and `design="agent"` becomes --design agent."""

    def option(setting: re.Match[str]) -> str:
        return f"--{setting[1].replace('_', '-')} {setting[2] or ''}".strip()

    message = re.sub(r"`columns={'(\w+)': 'NAME'}`", r"--column \1=NAME", message)
    return re.sub(r'`(\w+)=(?:True|"(\w+)")?`', option, message)


def desk_for(args: Namespace) -> tuple[HelpDesk, list[Design]]:
    desk, designs = help_desk_in(args.help_desk) if args.help_desk else (None, [])
    return desk or garden_shop(load_shop(args.shop)), designs


def bench_for(args: Namespace, only_to_list: bool = False) -> Bench:
    desk, designs = desk_for(args)
    if only_to_list:  # tickets can be read without their shop
        desk = replace(desk, find_customer=None, flaw_in=None)
    names = "recordings", "workers", "max_calls", "max_tokens", "same_model"
    settings = {name: getattr(args, name) for name in names}
    bench = CommandBench(args.tasks, desk=desk, columns=dict(args.columns), **settings)
    if only_to_list:
        return bench
    for model, base_url in servers_in(args, bench.profiles):
        bench.profiles.add(Profile(name=model, base_url=require_url(base_url)))
    for design in designs:
        bench.add(design)
    return bench


def servers_in(args: Namespace, profiles: Profiles) -> list[tuple[str, str]]:
    """Each --base-url goes with its --model. One alone also serves all that have no server."""
    models, urls = args.models, args.base_urls
    if urls and not models:
        raise BadInput("--base-url needs --model: the name that the server knows.")
    if len(urls) > 1 and len(urls) != len(models):
        raise BadInput("Give one --base-url, or one for each --model.")
    named = [*zip(models, urls, strict=True)] if len(urls) == len(models) else []
    rest = [*models, args.writer] if len(urls) == 1 else []
    return named + [(model, urls[0]) for model in rest if model and not profiles[model].base_url]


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
    launch(args.jupyter)


def reset(args: Namespace) -> None:
    """Start the desk afresh, with a new practice copy of the shop."""
    practice.reset(home(), args.shop and args.shop.resolve())
    print(f"The practice shop in {home()} is fresh. Your notebooks and recordings are untouched.")


def tasks(args: Namespace) -> None:
    """List the tasks."""
    every = bench_for(args, only_to_list=True).tasks
    chosen = [
        task for task in every if (args.slice or task.slice).casefold() == task.slice.casefold()
    ]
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


def evaluate(args: Namespace) -> int:
    """Run one design on every task, and score it by slice."""
    baseline = args.baseline and comparison.baseline_from(args.baseline)  # before any call is paid
    try:
        scores = bench_for(args).evaluate(args.design, args.model, args.repeat, args.writer)
    except Halted as halted:
        if args.json:
            print("\n".join(json.dumps(score.row()) for score in halted.scores))
        raise
    say_first([warning_about(scores)], args)
    if args.json:
        print("\n".join(json.dumps(score.row()) for score in scores))
    else:
        print(tables.evaluation_text(scores))
    notes = sys.stderr if args.json else sys.stdout
    if silent := sum(score.reply_missing for score in scores):
        print(
            f"{silent} replies are not recorded. Their proposals are scored all the same.",
            file=notes,
        )
    if not baseline:
        return 0
    changes = comparison.changes(baseline, scores)
    print(f"\nAgainst {args.baseline}:\n{changes}", file=notes)
    return 0 if changes.ok else 1


def say_first(warnings: list[str], args: Namespace) -> None:
    for warning in filter(None, warnings):
        print(text.printable(warning), end="\n\n", file=sys.stderr if args.json else sys.stdout)


def compare(args: Namespace) -> None:
    """Put every recorded design and model side by side, or measure them on a live model."""
    bench = bench_for(args)
    for name, *prices in args.prices:
        bench.profiles.add(checked(Profile, "--price", {"name": name, "prices": prices}))
    for path in filter(None, [args.csv, args.report]):
        if not path.exists() or path.is_file():
            require_writable(path.parent)
    compared = comparison.compare(bench, chosen_from(bench, args))
    if unused := {name for name, *_ in args.prices} - {s.run.model for s in compared.scores}:
        raise BadInput(f"--price names {min(unused)}, which is not among the models compared.")
    if args.json:
        say_first(compared.warnings, args)
        print("\n".join(json.dumps(pair) for pair in compared.summaries))
    else:
        print(tables.comparison_text(compared))
        if not all(task.expected for task in bench.tasks):
            print("", *tables.disagreements(compared), sep="\n")
    if args.csv:
        export.write_csv(compared, args.csv, mask=not args.no_mask)
    if args.report:
        figures = {name: getattr(args, name) for name in ("tickets", "mistake", "hand_over")}
        given = Assumptions(**{name: n for name, n in figures.items() if n is not None})
        write_report(compared, args.report, not args.no_mask, with_text=args.with_text, given=given)


def chosen_from(bench: Bench, args: Namespace) -> Iterator[tuple[str, Model, int]]:
    # Every name is looked up first, so that a slip in the last does not cost the runs before it.
    designs = list({name: bench.design(name) for name in args.designs})
    models = {name: bench.model(name) for name in args.models}
    for name in models or [None]:
        if name and bench.profiles[name].base_url:
            chosen = designs or usual_designs(bench, models[name])
            yield from ((d, models[name], n + 1) for d in chosen for n in range(args.repeat or 1))
            continue
        found = [
            (design, model, repeat)
            for design, model, repeat in bench.replayable()
            if design in (designs or [design]) and name in (None, model.name)
            if repeat <= (args.repeat or repeat)
        ]
        if name and not (found or designs):
            raise BadInput(f"Nothing is recorded on {name} for these tasks. Add --base-url URL.")
        # A design that was asked for and has no recording shows as missing.
        absent = [design for design in designs if all(design != pair[0] for pair in found)]
        yield from found
        yield from ((d, bench.model(name or "chat-strong", offline=True), 1) for d in absent)


def usual_designs(bench: Bench, model: Model) -> Iterator[str]:
    for design in bench.designs:
        # The first ticket shows whether the model can call tools. Its answers are not asked twice.
        tried = bench.run(bench.tasks[0], design, model).message if design == "agent" else ""
        if with_options(NO_TOOL_CALLING) in tried:
            print(f"{model.name} has no tool calling: using agent_structured.", file=sys.stderr)
            yield "agent_structured"
        elif design not in ONLY_BY_NAME or design not in bench.built_in:
            yield design


def label_export(args: Namespace) -> None:
    """Write a sheet of tickets to label: where designs disagree, and a sample of the rest."""
    bench = bench_for(args)
    compared = comparison.compare(bench, chosen_from(bench, args))
    say_first(compared.warnings, args)
    print(f"{args.sheet}: {export.write_sheet(compared, args.sheet, args.count)} tickets.")
    print(
        "Under `right`, give a proposal's letter or an outcome. Then run `larkfield label import`."
    )


def label_import(args: Namespace) -> None:
    """Save the labels in a sheet. They are used from then on."""
    saved = export.read_sheet(args.sheet, desk_for(args)[0])
    print(f"{saved} labels are saved in {labels.labels_file()}.")


def batch_export(args: Namespace) -> None:
    """Write the requests that have no recording yet."""
    bench = bench_for(args)
    model, writer = (bench.model(name or args.model, offline=True) for name in (None, args.writer))
    scores = bench.evaluate(args.design, model, args.repeat, writer)
    wanted = {ask.key: ask for score in scores for ask in score.run.unanswered}
    written = batch.export(wanted.values(), args.file, bench.recordings)
    print(f"{args.file}: {written} requests." + ("" if written else " Nothing is left to record."))
    if written < len(wanted):
        print(f"{len(wanted) - written} more wait for the next round: a file holds one model's.")


def batch_import(args: Namespace) -> None:
    """Record the answers. Export again afterwards, until nothing is left."""
    print(text.printable(batch.store(args.requests, args.results, bench_for(args).recordings)))


def forget(args: Namespace) -> None:
    """Set your recordings of a model aside, so that it is asked afresh."""
    kept = recordings.forget(args.name, args.recordings or home() / "recordings")
    print(
        text.printable(
            f"{args.name} is forgotten. In case you want them, its answers are in {kept}."
        )
    )
