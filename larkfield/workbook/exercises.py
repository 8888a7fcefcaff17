"""Exercises: a check that names the failing case, a hint, and a folded solution."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from larkfield.measure.markup import fold, pre, prose
from larkfield.workbook.widgets import View


class NotYet(Exception):
    """The attempt fails on a case. The message names it."""


@dataclass(frozen=True)
class Exercise:
    name: str
    hint: str
    solution: str
    test: Callable[[Any], str]  # raises NotYet, or says what the attempt achieved

    def check(self, attempt: Any) -> str:
        """Never raises: an unsolved exercise must not break the cells below it."""
        try:
            return f"✓ Passed. {self.test(attempt)}"
        except NotYet as case:
            return f"✗ Not yet. {case}"
        except Exception as error:
            return crashed(error)

    def help(self) -> View:
        solution = pre(inspect.cleandoc(self.solution))
        page = fold("Hint", f"<p>{prose(self.hint)}</p>") + fold("Solution", solution)
        return View(f"Hint and solution: {self.name}", page)


@contextmanager
def safely() -> Iterator[None]:
    """For a cell that uses an exercise's answer: a slip in it must not stop the cells below."""
    try:
        yield
    except Exception as error:
        print(crashed(error))


def crashed(error: Exception) -> str:
    return f"✗ Not yet. Your code raised {type(error).__name__}: {error}"


def expect(case: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise NotYet(f"{case}: expected {wanted}, and got {got}.")
