"""The fixed workflow: keywords read the ticket, code decides, and a model only writes the reply."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from larkfield.designs.keywords import KEYWORDS, NUMBERS, PREFERS, USED
from larkfield.designs.workflow import follow
from larkfield.runtime.episode import Episode
from larkfield.runtime.language import language_of
from larkfield.runtime.proposal import Proposal
from larkfield.runtime.ticket import Ticket
from larkfield.shop.reading import Reading, Request
from larkfield.shop.records import order_ids
from larkfield.shop.rules import RULES, Rule

Keywords = Mapping[str, Sequence[str]]


def fixed(
    ticket: Ticket,
    episode: Episode,
    keywords: Keywords = KEYWORDS,
    rules: Mapping[str, Rule] = RULES,
) -> Proposal:
    reading = read_by_keywords(ticket.text, keywords)
    episode.note(reading, "request", "record")
    return follow(reading, ticket, episode, rules)


def read_by_keywords(text: str, keywords: Keywords = KEYWORDS) -> Reading:
    text = without_quotes(text)
    requests = [request for part in by_order(text) for request in requests_in(part, keywords)]
    if not 1 <= len(requests) <= 6:
        requests = [Request(kind="unsure")]
    return Reading(language=language_of(text), requests=requests)


def without_quotes(text: str) -> str:
    return re.sub(r"(?m)^ *>.*$", "", text)  # quoted earlier mail


def by_order(text: str) -> list[str]:
    """Cut a ticket at each sentence that brings up a further order."""
    parts: list[list[str]] = [[]]
    so_far: set[str] = set()
    for sentence in re.split(r"(?<=[.!?\n])\s", text):
        named = set(order_ids(sentence))
        if so_far and named - so_far:
            parts.append([])
            so_far = set()
        parts[-1].append(sentence)
        so_far |= named
    return [" ".join(part).strip() for part in parts]


def requests_in(text: str, keywords: Keywords) -> list[Request]:
    """The first kind whose keywords appear, for each order that the text names."""
    kind = next((kind for kind, phrases in keywords.items() if says(text, phrases)), None)
    return requests_of(kind, text) if kind else []


def requests_of(kind: str, text: str) -> list[Request]:
    wishes = [wish for wish, phrases in PREFERS.items() if says(text, phrases)]
    count = re.search(rf"\b({'|'.join(NUMBERS)}) (of|des|sur)\b", text.lower())
    request = Request(
        kind="unsure",
        item=text,  # the order's own product names are looked for in it later
        quantity=NUMBERS[count[1]] if count else None,
        used=says(text, USED),
        prefers=wishes[0] if len(wishes) == 1 else None,
    )
    # A copy is not validated, so a learner's keywords may bring a kind of their own.
    ids: Sequence[str | None] = order_ids(text) or [None]
    return [request.model_copy(update={"kind": kind, "order_id": order_id}) for order_id in ids]


def says(text: str, phrases: Sequence[str]) -> bool:
    """Whole words only, so that "sue" is not found in "issue"."""
    words = as_words(text)
    return any(as_words(phrase) in words for phrase in phrases)


@lru_cache(maxsize=4096)
def as_words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", re.sub("['\u2019]", "", text.lower())), ""])
