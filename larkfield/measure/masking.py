"""Hide the personal details that a pattern can find. No pattern finds them all."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, get_origin

from larkfield.measure.scoring import Score
from larkfield.runtime.proposal import Action
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import Run

# `kept` is what merely looks like a long number: a date, an amount or an order id.
DETAILS = re.compile(
    r"""(?P<link>\b(?:https?://|www\.)[^\s"<>]*[^\s"<>.,)])
      | (?P<email>[\w.+'%-]{1,64}@[\w-]+(?:\.[\w-]+)+)
      | (?P<kept>\b(?:19|20)\d\d-[01]\d-[0-3]\d\b(?!-\d) | \b\d{1,6}\.\d\d\b(?![.\d]?\d)
          | \b\d\d?/\d\d?/20\d\d\b(?![/-]\d) | \b[A-Za-z]{1,4}-\d{5,6}\b(?![ /-]\d{3}))
      | (?P<number>\+?\(?\d(?:[\s.()/_\-\u200b\u2010-\u2015\u2022\u2212]{0,5}\d){6,})""",
    re.VERBOSE,
)
MARKS = {"link": "[link]", "email": "[e-mail]", "number": "[number]"}
PASSWORD = re.compile(
    r"""(?ix)\b(?:password|passcode|passphrase|pwd|pin|mot\ de\ passe)\b
        (?:(?:\ (?:is|was|est|to))?\ ?[:=]\ ?|\ (?:(?:is|was|est|to)\ )?(?=\S*[\d_!@\#$%*]\S))
        ["']?([^\s"']{3,}?)[.,"']*(?!\S)"""
)
NAME = r"([A-ZÀ-Þ][\w'-]+(?: [A-ZÀ-Þ][\w'-]+){0,2})"
SIGNED = re.compile(
    rf"(?m)(?i:thanks|thank you|regards|cheers|sincerely|merci|cordialement)[,.!\s]+{NAME}\.?$"
    rf"|(?i:my name is) {NAME}|\n{NAME}\Z"
)
PERSONAL = re.compile(r"(?i)pass|secret|token|pin\b|card|iban|phone|mail|address|street|name")
REFERENCE = re.compile(r"#?(?:[A-Za-z]{1,12}[-_]?)?\d[\d-]{0,11}")  # such as IT-01, or 40312


def masked(text: str) -> str:
    return DETAILS.sub(lambda found: MARKS.get(str(found.lastgroup), found[0]), text)


def masker(score: Score) -> Callable[[str], str]:
    """Also hides this ticket's passwords and names, wherever a model or a tool repeats them.

    The references in the run's actions and the label's are kept: a failure may be about them.
    """
    ticket, label = score.run.ticket, score.task.expected
    names = [name for found in SIGNED.findall(ticket.text) for name in found]
    if not REFERENCE.fullmatch(ticket.customer_id):
        names.append(ticket.customer_id)
    name_marks = {part: "[name]" for name in names for part in name.split() if len(part) > 1}
    passwords = dict.fromkeys(PASSWORD.findall(ticket.text), "[password]")
    actions = *score.actions, *((label and label.actions) or ())
    kept = {
        value for action in actions for value in safe_fields(action, [score.run]).values() if value
    }
    # Each is set aside under a private character, where no pattern can reach it.
    aside = {word: chr(0xF0000 + n) for n, word in enumerate(kept) if masked(word) != word}

    def mask(text: str) -> str:
        text = replaced(masked(replaced(text, aside | passwords)), name_marks)
        return text.translate({ord(letter): word for word, letter in aside.items()})

    return mask


def replaced(text: str, marks: dict[str, str]) -> str:
    for word, mark in marks.items():
        text = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", mark, text)
    return text


def safe_fields(action: Action, runs: Sequence[Run]) -> dict[str, str | None]:
    """An action's values, with None for each that may be the words of these runs' customer."""
    kinds, fields = type(action).model_fields, {}
    for name, value in action:
        if name != "tool" and value is not None:
            parts = [*map(str, value)] if isinstance(value, tuple) else [str(value)]
            is_choice = get_origin(kinds[name].annotation) is Literal or isinstance(value, bool)
            safe = not PERSONAL.search(name) and all(is_harmless(part, runs) for part in parts)
            fields[name] = " ".join(parts) if is_choice or safe else None
    return fields


def is_harmless(value: str, runs: Sequence[Run]) -> bool:
    """One word that is a code, or that the ticket lacks, or that the records hold too."""
    if not re.fullmatch(r"(?!.*\d{13})[\w#./-]{1,40}", value):
        return False
    text = runs[0].ticket.text
    is_code = value == value.upper() and (re.search(r"\d", value) or value not in text)
    if is_code or value.casefold() not in text.casefold():
        return True
    return any(f'"{value}"' in result_text(read.result) for run in runs for read in run.reads)
