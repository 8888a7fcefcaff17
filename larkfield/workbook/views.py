"""What the workbook shows, as HTML. Each view is a macro in views.html."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from larkfield.files import read_text
from larkfield.measure import text
from larkfield.measure.markup import LOOKS, SIGNS, templates
from larkfield.models.chat import ChatRequest, as_text
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import deciders_of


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


HELPERS = {f.__name__: f for f in (parts_of, indented, deciders_of)}
views: Any = templates.from_string(
    read_text(Path(__file__).with_name("views.html")),
    HELPERS | {"text": text, "LOOKS": LOOKS, "SIGNS": SIGNS},
).module
