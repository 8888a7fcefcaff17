"""Phrases with room for variety, and the plain text in which they are looked for.

In a phrase, `a|b` is either word, `a_b` is two words in such a choice, `crack*` is any ending,
`..` is up to three more words, and `...` is up to ten, all within a sentence.
Plain text has no accents, and "hasn't" is "not".
"""

import re
import unicodedata

from larkfield.designs.keywords import phrases
from larkfield.shop.records import ORDER_ID

Cue = re.Pattern[str]
GAPS = {"..": r"(?:\w+ ){0,3}?", "...": r"(?:[\w,]+ ){0,10}?"}
SPELLINGS = {
    r"\n(?![a-z])|[!;]": ".",  # a line that goes on in lower case was only wrapped
    r"[$€£] ?\d+([.,]\d+)?|\b\d+([.,]\d\d\b| ?([$€£]|dollars|bucks|euros))": " amount ",
    r"(?i)\b([cdjlmnst]|qu)['\u2019]": r"\1 ",
    r"['\u2019\u0300-\u036f]": "",
    r"(?i)\b(cannot|(do|does|did|ha[sdv]|have|is|was|were|are|wo|ca|[cw]ould|ai)nt)\b": "not",
    r" [-\u2013\u2014] |:": " , ",
}


def plain(text: str) -> str:
    """One spelling of everything, with a space after each word or mark."""
    text = unicodedata.normalize("NFD", ORDER_ID.sub("order", text))
    for pattern, spelling in SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    return "".join(f"{word} " for word in re.findall(r"\w+|[.,?]", text.lower()))


def cue(text: str) -> Cue:
    def word(choice: str) -> str:
        return GAPS.get(choice) or "(?:" + choice.replace("*", r"\w*").replace("_", " ") + ") "

    patterns = ("".join(map(word, phrase.split())) for phrase in phrases(text))
    return re.compile(rf"\b(?:{'|'.join(patterns)})")
