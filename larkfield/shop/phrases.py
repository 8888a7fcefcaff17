"""Look for the phrases of wary.toml in a ticket. The top of that file explains their notation."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from larkfield.shop.records import ORDER_ID

MARKS = {"..": r"(?:\w+ ){0,3}?", "...": r"(?:[\w,]+ ){0,10}?", "^": "^", "$": "$"}
SPELLINGS = {
    r"\n(?![a-z])|[!;]": ".",  # a line that goes on in lower case was only wrapped
    r"[$€£] ?\d+([.,]\d+)?|\b\d+([.,]\d\d\b| ?([$€£]|dollars|bucks|euros))": " amount ",
    r"(?i)\b([cdjlmnst]|qu)['\u2019]": r"\1 ",  # "l'autre" is two words
    r"['\u2019\u0300-\u036f]": "",  # apostrophes and accents
    r"(?i)\b(do not|dont),[\w ]+,": "not",  # "do not, on any account, refund it"
    r"(?i)\b(do|does|did|ha[sdv]|have|is|was|were|are|ai)nt\b": "not",
    r"(?i)\b(cannot|(wo|ca|could|would|need|must)nt)\b": "not",
    r"\bso much as\b": "even",  # this "so" must not end a clause
    r" [-\u2013\u2014] |:": " , ",
}
# "The spade", in "the spade and the rake are bent" or in "return the spade and the rake".
NAME = r"(?:both )?(?:the|my|les?|la|l) (?:(?!is |was |are |were |came |est |\w+ed )\w+ ){1,3}"
SUBJECT = rf"(?:^|[.,?] |but ){NAME}(?=and |et )"
OBJECT = rf"(?:return|back) {NAME}(?=and {NAME}(?:[.,?]|from))"


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("wary.toml").read_text("utf-8"))


def phrases(name: str) -> list[str]:
    """The list with this name: "kinds.damaged", or just "flaw" for one under [cues]."""
    table, _, key = name.rpartition(".")
    lines = word_lists()[table or "cues"][key]
    return phrases(lines) if isinstance(lines, str) else ", ".join(lines).split(", ")


def numbers() -> dict[str, int]:
    counts = word_lists()["counts"]
    return {word: int(digits) for digits in counts for word in [digits, *counts[digits].split()]}


@cache
def choices() -> dict[str, str]:
    """What each {name} in a phrase stands for."""
    named = {name: words.split() for name, words in word_lists()["choices"].items()}
    goods = [name + ending for name in word_lists()["goods"] for ending in ("", "s")]
    named |= {"counts": list(numbers()), "goods": goods}
    return {name: "|".join(words) for name, words in named.items()}


def as_regex(phrase: str) -> str:
    words = phrase.format_map(choices()).replace("*", r"\w*").split()
    return "".join(MARKS.get(word) or f"(?:{word.replace('_', ' ')}) " for word in words)


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(as_regex, phrases(name)))})")


def plain(text: str) -> str:
    """One spelling of everything, with a space after each word or mark."""
    text = unicodedata.normalize("NFD", ORDER_ID.sub("order", text))
    for variants, spelling in SPELLINGS.items():
        text = re.sub(variants, spelling, text)
    return "".join(f"{word} " for word in re.findall(r"\w+|[.,?]", text.lower()))


def find(words: str, name: str) -> list[str]:
    return pattern(name).findall(words)


def says(words: str, *names: str) -> bool:
    return any(find(words, name) for name in names)


def affirms(words: str, name: str) -> bool:
    """Says it, with no "not" just before."""
    starts = (match.start() for match in pattern(name).finditer(words))
    return any(not says(words[:start], "denial") for start in starts)


def erase(words: str, name: str, leaving: str = "") -> str:
    return pattern(name).sub(leaving, words)


def sentences(words: str) -> list[str]:
    return re.split(r"[.?] ", words)


def clauses(words: str) -> list[str]:
    """Cut at marks and conjunctions. An "and" between two names is none: it becomes "plus_and"."""
    words = re.sub(f"{SUBJECT}|{OBJECT}", r"\g<0>plus_", words)
    words = pattern("contrast").sub(r", \g<0>", erase(words, "conjunction", ", "))
    return [clause for clause in re.split(r"[.,?] ", words) if clause]


def without(words: str, *names: str) -> str:
    """The clauses that say none of these."""
    return ", ".join(clause for clause in clauses(words) if not says(clause, *names))
