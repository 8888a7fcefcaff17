"""What every widget is made of. Its HTML is a macro in views.html."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import ipywidgets

from larkfield.files import read_text
from larkfield.measure import text
from larkfield.measure.markup import LOOKS, PLAIN, SIGNS, templates
from larkfield.measure.text import printable
from larkfield.models.chat import ChatRequest, Json, as_text
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import deciders_of

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
IN_THE_BROWSER = read_text(Path(__file__).with_name("widgets.html"))


@dataclass(repr=False)
class View:
    """A page of HTML, and perhaps a live widget that takes its place wherever a kernel runs."""

    title: str
    page: str
    widget: ipywidgets.Widget | None = None

    def __repr__(self) -> str:
        return self.title

    def _repr_mimebundle_(self, **_: Any) -> tuple[Json, Json]:
        bundle = {"text/plain": self.title, "text/html": str(self.page)}
        if self.widget is None:
            return bundle, {}
        # By this, the launcher knows whether the widget lives when the notebook is next opened.
        # On Windows, the process that Jupyter starts is the kernel's parent.
        life = {"processes": [os.getpid(), os.getppid()], "made": time.time()}
        live = {WIDGET_VIEW: self.widget._repr_mimebundle_()[WIDGET_VIEW]}
        return bundle | live, {"larkfield": life | self.asleep()}

    def asleep(self) -> Json:
        """What a learner's copy shows once the kernel is gone."""
        return {"page": views.asleep(self.title)}


def frame(*children: ipywidgets.Widget) -> ipywidgets.VBox:
    script = {"output_type": "display_data", "data": {"text/html": IN_THE_BROWSER}, "metadata": {}}
    unseen = ipywidgets.Output(outputs=[script], layout={"display": "none"})
    layout = {"border": f"1px solid {PLAIN}", "padding": "10px 14px", "max_width": "860px"}
    return ipywidgets.VBox([unseen, *children], layout=layout).add_class("larkfield")


def row(*children: ipywidgets.Widget) -> ipywidgets.HBox:
    return ipywidgets.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def fill(box: ipywidgets.VBox, pages: Sequence[str]) -> None:
    """Give each page a widget. One that stays the same is not redrawn, so its folds stay open."""
    box.children += tuple(ipywidgets.HTML() for _ in pages[len(box.children) :])
    for child, page in zip_longest(box.children, pages):
        child.value = page or ""


def button(
    name: str, act: Callable[[], object] | None = None, primary: bool = False
) -> ipywidgets.Button:
    """Enter, in any field of a frame, presses its primary button."""
    layout = {"width": "auto", "min_width": "90px", "align_self": "flex-start"}
    made = ipywidgets.Button(description=name, button_style="primary" * primary, layout=layout)
    if act:
        made.on_click(lambda _: act())
    return made


def menu(name: str, options: object, value: object, width: str = "auto") -> ipywidgets.Dropdown:
    look = {"layout": {"width": width}, "style": {"description_width": "initial"}}
    return ipywidgets.Dropdown(description=name, options=options, value=value, **look)


def entry(name: str, width: str, name_width: str = "initial", **more: str) -> ipywidgets.Text:
    """A line to type in. The kernel hears of it at Enter, or when the cursor leaves."""
    # Jupyter sets what lies between two $ in a label as mathematics, so a wide $ stands in.
    label = printable(name).replace("$", "\uff04").replace("\\", "\uff3c")
    look = {"layout": {"width": width}, "style": {"description_width": name_width}}
    return ipywidgets.Text(description=label, continuous_update=False, **look, **more)


class Form:
    """A field for each property of a JSON schema. A list holds any number of further forms."""

    def __init__(self, schema: Json) -> None:
        self.fields: dict[str, ipywidgets.Widget] = {}
        self.lists: dict[str, list[Form]] = {}
        self.optional = {name for name, field in schema["properties"].items() if "anyOf" in field}
        self.widget = row(
            *(self.field(name, about) for name, about in schema["properties"].items())
        )

    def field(self, name: str, about: Json) -> ipywidgets.Widget:
        if "items" in about:
            return self.list_of(name, about["items"].get("anyOf", [about["items"]]))
        if options := about.get("enum"):
            self.fields[name] = menu(name, options, options[0])
        else:
            width = "98%" if "description" in about and name not in self.optional else "180px"
            self.fields[name] = entry(name, width, placeholder=about.get("description", ""))
        return self.fields[name]

    def list_of(self, name: str, kinds: list[Json]) -> ipywidgets.Widget:
        forms, rows = self.lists.setdefault(name, []), ipywidgets.VBox()

        def keep(kept: list[Form]) -> None:
            forms[:] = kept
            rows.children = [form.widget for form in forms]

        def adder(kind: Json) -> ipywidgets.Button:
            tool = kind["properties"]["tool"]["enum"][0]
            return button(f"+ {tool}", lambda: keep([*forms, Form(kind)]))

        self.adders = [*map(adder, kinds)]
        remover = button("Remove the last", lambda: keep(forms[:-1]))
        return ipywidgets.VBox([row(*self.adders, remover), rows], layout={"width": "100%"})

    def values(self) -> Json:
        typed = {name: field.value.strip() for name, field in self.fields.items()}
        filled = {name: text for name, text in typed.items() if text or name not in self.optional}
        return filled | {name: [f.values() for f in forms] for name, forms in self.lists.items()}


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
