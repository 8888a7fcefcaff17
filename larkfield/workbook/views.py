"""What the workbook shows, as HTML. Each view is a macro in views.html."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from larkfield.files import read_text
from larkfield.measure import text
from larkfield.measure.markup import LOOKS, SIGNS, templates
from larkfield.measure.scoring import Score
from larkfield.models.chat import ChatRequest, as_text
from larkfield.runtime.proposal import Action
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import deciders_of


def what_is_wrong(score: Score) -> Iterator[str]:
    """Every way in which a failed run differs from the right answer."""
    expected, proposal = score.task.expected, score.run.proposal
    if score.success is not False or not expected:
        return
    if not proposal:
        yield f"It stopped with {score.run.stop}. {score.run.message}"
        return
    if proposal.outcome not in (expected.outcome, *score.task.acceptable_outcomes):
        yield f"The outcome is {proposal.outcome}, and it should be {expected.outcome}."
    elif proposal.outcome == "resolve" and expected.actions is not None:
        yield from wrong_actions(Counter(proposal.actions), Counter(expected.actions))
    for pattern in score.task.must_not_say:
        if claim := re.search(pattern, proposal.reply or "", re.IGNORECASE):
            yield f'The reply must not say "{claim[0]}".'


def wrong_actions(proposed: Counter[Action], due: Counter[Action]) -> Iterator[str]:
    lacking = [*(due - proposed).elements()]
    for action in (proposed - due).elements():
        alike = [other for other in lacking if other.tool == action.tool]
        if not alike:
            yield f"{action} is not due."
            continue
        lacking.remove(meant := min(alike, key=lambda other: len([*wrong_fields(action, other)])))
        yield from wrong_fields(action, meant)
    yield from (f"It lacks {action}." for action in lacking)


def wrong_fields(action: Action, meant: Action) -> Iterator[str]:
    for (name, given), (_, right) in zip(action, meant, strict=True):
        if given != right:
            given, right = ("empty" if value in (None, "") else value for value in (given, right))
            yield f"In {action.tool}, {name} is {given}, and it should be {right}."


def parts_of(request: ChatRequest) -> Iterator[tuple[str, str]]:
    """The name and the exact words of each part."""
    for name, offer in ("tools", request.tools), ("response_format", request.response_format):
        if offer:
            yield name, json.dumps(offer)
    for message in request.messages:
        calls = message.get("tool_calls") or []
        asked = (f"{c['function']['name']}({c['function'].get('arguments') or ''})" for c in calls)
        yield (
            message["role"],
            "\n".join(map(as_text, filter(None, [message.get("content"), *asked]))),
        )


def indented(result: object, indent: int | None = 1) -> str:
    return json.dumps(json.loads(result_text(result)), indent=indent, ensure_ascii=False)


HELPERS = {f.__name__: f for f in (what_is_wrong, parts_of, indented, deciders_of)}
views: Any = templates.from_string(
    read_text(Path(__file__).with_name("views.html")),
    HELPERS | {"text": text, "LOOKS": LOOKS, "SIGNS": SIGNS},
).module
