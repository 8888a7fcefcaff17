"""Exercises: a check that names the failing case, a hint, and a folded solution."""

import inspect
import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from traceback import walk_tb
from typing import Any

from IPython.core.getipython import get_ipython

from larkfield.workbook import show
from larkfield.workbook.widgets import View, views


class NotYet(Exception):
    """The attempt fails on a case. The message names it."""


@dataclass(frozen=True)
class Exercise:
    name: str
    hint: str
    solution: str
    test: Callable[[Any], str]  # raises NotYet, or says what the attempt achieved

    def check(self, attempt: Any) -> None:
        with safely():
            require_valid_python()
            show.outcome(True, "Passed.", self.test(attempt))

    def help(self) -> View:
        page = views.help(self.hint, inspect.cleandoc(self.solution))
        return View(f"Hint and solution: {self.name}", page)

    def solved(self, **names: object) -> Any:
        """The solution's function. `names` are what the notebook has defined for it."""
        exec(inspect.cleandoc(self.solution), names)
        return [*names.values()][-1]


@contextmanager
def safely() -> Iterator[None]:
    """For a cell that uses an exercise's answer: a slip in it must not stop the cells below."""
    try:
        yield
    except NotYet as case:
        show.outcome(False, "Not yet.", case)
    except Exception as error:
        show.outcome(False, "Not yet.", crash(error))


def require_valid_python() -> None:
    """After a syntax error, the earlier answer is still there. A verdict on that would mislead."""
    last = getattr(get_ipython(), "last_execution_result", None)
    if isinstance(error := last and last.error_before_exec, SyntaxError):
        raise NotYet(
            f"Python could not read the cell that you ran last. Line {error.lineno}: {error.msg}. "
            "Is a bracket, a quote or a colon missing? Mend it, run the cell, and check again."
        )


def crash(error: Exception) -> str:
    """What was raised, and the learner's own line that led to it."""
    lines = [
        linecache.getline(frame.f_code.co_filename, number).strip()
        for frame, number in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    where = f"\nLook at this line: {lines[-1]}" if lines else ""
    return f"Your code raised {type(error).__name__}: {error}{where}"


def compare(case: str, attempt: Any, solution: Any, *arguments: object) -> None:
    """The attempt must give what the solution gives."""
    wanted = solution(*arguments)
    with trying(case):
        got = attempt(*arguments)
    expect(case, got, wanted)


@contextmanager
def trying(case: str) -> Iterator[None]:
    try:
        yield
    except NotYet as slip:
        raise NotYet(f"{case}: {slip}") from None
    except Exception as error:
        raise NotYet(f"{case}: {crash(error)}") from None


def expect(case: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise NotYet(f"{case}: expected {wanted}, and got {described(got, type(wanted))}")


def require[Kind](got: object, kind: type[Kind], wanted: str) -> Kind:
    if not isinstance(got, kind):
        raise NotYet(f"expected {wanted}, and got {described(got, kind)}")
    return got


def described(got: object, kind: type) -> str:
    """A wrong value, with the slip that most likely made it."""
    if got is None:
        return "None. Is a `return` missing?"
    if callable(got):
        return "a function. Are the brackets that call it missing?"
    return f"{got}." if isinstance(got, kind) else f"{got}, of type {type(got).__name__}."
