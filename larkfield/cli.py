"""The command line: arguments in, text out."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from larkfield import commands
from larkfield.defaults import TASKS
from larkfield.files import BadInput
from larkfield.measure.bench import INTERRUPTED
from larkfield.measure.labels import FROM_EACH_GROUP
from larkfield.measure.text import printable
from larkfield.models.budget import MAX_CALLS, MAX_TOKENS
from larkfield.models.chat import Json
from larkfield.shop.database import SHOP

DESIGNS = "fixed, router, agent, agent_structured, guarded, wary, or one of your own"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}. See `{self.prog} --help`.")


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def dollars(text: str) -> float:
    if not 0 <= float(text) < 1e9:
        raise argparse.ArgumentTypeError("must be an amount, such as 4.50")
    return float(text)


def field_and_column(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write a field, = and a column, such as text=Notes")
    return field.strip(), column


def parser() -> Parser:
    data, folder, choice, choices, live, as_json = (Parser(add_help=False) for _ in range(6))
    several: Json = {"action": "append", "default": []}
    models: Json = several | {"dest": "models", "metavar": "NAME"}
    urls: Json = several | {"dest": "base_urls", "metavar": "URL"}
    add = data.add_argument
    add("--tasks", default=TASKS, metavar="FILE", help="CSV, Excel or JSON, or `practice`")
    mapped: Json = several | {"dest": "columns", "type": field_and_column, "metavar": "FIELD=NAME"}
    add("--column", **mapped, help="such as text=Notes, where the file leaves doubt")
    add("--shop", type=Path, default=SHOP, metavar="DIR", help="a folder of CSV files")
    add("--help-desk", type=Path, metavar="FILE.py", help="your own `desk`, or your own `designs`")
    folder.add_argument("--recordings", type=Path, metavar="DIR", help="where new recordings go")
    add = choice.add_argument
    add("--design", "--variant", default="agent", help=f"{DESIGNS}; default: agent")
    add("--model", **models, help="a name, or a profile in models.toml; default: chat-strong")
    add("--writer", metavar="NAME", help="another model, to write a workflow's reply")
    add("--repeat", type=count, default=1, metavar="N", help="the Nth recorded run")
    add = choices.add_argument
    add("--design", "--variant", dest="designs", **several, help="may be repeated")
    add("--model", **models, help="only this model; may be repeated")
    add("--repeat", type=count, metavar="N", help="repeats 1 to N; default: 1, or all recorded")
    add = live.add_argument
    add("--base-url", **urls, help="on a miss, ask this server and record its answer")
    add("--workers", type=count, default=8, metavar="N", help="live calls in flight; default: 8")
    add("--max-calls", type=count, default=MAX_CALLS, metavar="N", help="default: %(default)s")
    add("--max-tokens", type=count, default=MAX_TOKENS, metavar="N", help="default: %(default)s")
    add("--same-model", action="store_true", help="as was recorded under its name elsewhere")
    as_json.add_argument("--json", action="store_true", help="print JSON")

    top = Parser(prog="larkfield", description="Fixed workflow, router or agent? Measure it.")
    top.set_defaults(
        **vars(live.parse_args([])), recordings=None, models=[], writer=None, json=False
    )
    verbs = top.add_subparsers(required=True, metavar="COMMAND")

    def verb(
        under: argparse._SubParsersAction[Parser], name: str, command: object, *options: Parser
    ) -> Parser:
        made = under.add_parser(name, parents=options, help=command.__doc__)
        made.description = command.__doc__
        made.set_defaults(command=command)
        return made

    verb(verbs, "lab", commands.lab).add_argument("jupyter", nargs="*", metavar="-- JUPYTER_ARGS")
    verb(verbs, "reset", commands.reset).add_argument("--shop", type=Path, metavar="DIR")
    verb(verbs, "forget", commands.forget, folder).add_argument("name", metavar="MODEL")
    verb(verbs, "tasks", commands.tasks, data).add_argument("--slice", help="only this slice")
    show = verb(verbs, "show", commands.show, data)
    show.add_argument("id", metavar="ID")
    show.add_argument("--expected", action="store_true", help="also its label, with the reason")
    run = verb(verbs, "run", commands.run, choice, data, folder, live, as_json)
    run.add_argument("id", metavar="ID")
    run.add_argument("--trace", action="store_true", help="each step, and who decided it")
    add = verb(verbs, "eval", commands.evaluate, choice, data, folder, live, as_json).add_argument
    add("--baseline", type=Path, metavar="FILE", help="an earlier eval --json; exit 1 on a loss")
    add = verb(
        verbs, "compare", commands.compare, choices, data, folder, live, as_json
    ).add_argument
    add("--report", type=Path, metavar="FILE.html", help="also write one page to hand on")
    add("--csv", type=Path, metavar="FILE.csv", help="also write a row for each run")
    add("--with-text", action="store_true", help="put tickets and traces in the report, masked")
    add("--no-mask", action="store_true", help="put them there as they are, and mask no CSV cell")
    add("--volume", dest="tickets", type=count, metavar="N", help="your tickets a month")
    add("--mistake-cost", dest="mistake", type=dollars, metavar="USD", help="of one mistake")
    add("--hand-over-cost", dest="hand_over", type=dollars, metavar="USD", help="of one hand-over")
    priced: Json = several | {"dest": "prices", "nargs": 3, "metavar": ("MODEL", "IN", "OUT")}
    add("--price", **priced, help="dollars for a million tokens; may be repeated")

    label = verbs.add_parser("label", help="Label tickets in a spreadsheet.")
    steps = label.add_subparsers(required=True, metavar="STEP")
    add = verb(steps, "export", commands.label_export, choices, data, folder, live).add_argument
    add("sheet", type=Path, metavar="SHEET.csv")
    add("--count", type=count, default=FROM_EACH_GROUP, metavar="N", help="of each kind of ticket")
    add = verb(steps, "import", commands.label_import, choices, data, folder, live).add_argument
    add("sheet", type=Path, metavar="SHEET")

    batch = verbs.add_parser("batch", help="Record through OpenAI Batch files.")
    steps = batch.add_subparsers(required=True, metavar="STEP")
    export = verb(steps, "export", commands.batch_export, choice, data, folder)
    export.add_argument("file", type=Path, metavar="FILE")
    # `import` accepts what `export` does, so that one set of options serves a whole round.
    store = verb(steps, "import", commands.batch_import, choice, data, folder)
    store.add_argument("requests", type=Path, metavar="REQUESTS")
    store.add_argument("results", type=Path, nargs="+", metavar="RESULTS", help="and any errors")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    # A command is short, and keeps most of what it makes. Sweeping it for garbage only costs time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        args = parser().parse_args(argv)
        if len(args.models) > 1 and "designs" not in args:
            raise BadInput("This command takes one --model. `larkfield compare` takes several.")
        args.model = args.models[0] if args.models else "chat-strong"
        status: int = args.command(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # as in `larkfield tasks | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (BadInput, OSError) as error:
        print(f"larkfield: {printable(commands.with_options(str(error)))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"larkfield: {INTERRUPTED}", file=sys.stderr)
        return 130
    return status
