"""What every widget is made of."""

from dataclasses import dataclass
from typing import Any

import ipywidgets

from larkfield.measure.markup import PLAIN
from larkfield.workbook.launcher import WIDGET_VIEW


@dataclass
class View:
    """A live widget, with plain HTML for wherever there is no kernel: GitHub, a saved copy."""

    title: str
    page: str
    widget: ipywidgets.Widget | None = None

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = {"text/plain": self.title, "text/html": self.page}
        if self.widget is not None:
            bundle[WIDGET_VIEW] = self.widget._repr_mimebundle_()[WIDGET_VIEW]
        return bundle


def frame(*children: ipywidgets.Widget) -> ipywidgets.VBox:
    layout = {"border": f"1px solid {PLAIN}", "padding": "10px 14px", "max_width": "860px"}
    box = ipywidgets.VBox(children, layout=layout)
    box.add_class("larkfield")
    return box


def row(*children: ipywidgets.Widget) -> ipywidgets.HBox:
    return ipywidgets.HBox(children, layout={"flex_flow": "row wrap"})


def button(name: str) -> ipywidgets.Button:
    return ipywidgets.Button(description=name, layout={"width": "auto", "min_width": "90px"})


def menu(name: str, options: object, value: object, width: str) -> ipywidgets.Dropdown:
    look = {"layout": {"width": width}, "style": {"description_width": "initial"}}
    return ipywidgets.Dropdown(description=name, options=options, value=value, **look)
