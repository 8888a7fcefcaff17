"""A form for a tool's arguments, drawn from the same schema that a model gets."""

import ipywidgets

from larkfield.models.chat import Json
from larkfield.workbook.widgets import button, menu, row


class Form:
    """A field for each property of a JSON schema. A list holds any number of further forms."""

    def __init__(self, schema: Json) -> None:
        self.fields: dict[str, ipywidgets.Widget] = {}
        self.lists: dict[str, list[Form]] = {}
        self.optional = {name for name, field in schema["properties"].items() if "anyOf" in field}
        shown = []
        for name, field in schema["properties"].items():
            if "items" in field:
                shown.append(self.list_of(name, field["items"].get("anyOf", [field["items"]])))
            else:
                self.fields[name] = entry(name, field)
                shown.append(self.fields[name])
        self.widget = row(*shown)

    def list_of(self, name: str, kinds: list[Json]) -> ipywidgets.Widget:
        forms, rows = self.lists.setdefault(name, []), ipywidgets.VBox()

        def add(kind: Json) -> None:
            forms.append(Form(kind))
            rows.children += (forms[-1].widget,)

        def clear(_: object) -> None:
            forms.clear()
            rows.children = ()

        self.adders = [button(f"+ {kind['properties']['tool']['enum'][0]}") for kind in kinds]
        for adder, kind in zip(self.adders, kinds, strict=True):
            adder.on_click(lambda _, kind=kind: add(kind))
        remover = button(f"Clear {name}")
        remover.on_click(clear)
        return ipywidgets.VBox([row(*self.adders, remover), rows], layout={"width": "100%"})

    def values(self) -> Json:
        typed = {name: field.value.strip() for name, field in self.fields.items()}
        filled = {
            name: value for name, value in typed.items() if value or name not in self.optional
        }
        return filled | {
            name: [form.values() for form in forms] for name, forms in self.lists.items()
        }


def entry(name: str, field: Json) -> ipywidgets.Widget:
    if options := field.get("enum"):
        return menu(name, options, options[0], "auto")
    return ipywidgets.Text(
        description=name,
        placeholder=field.get("description", ""),
        layout={"width": "98%" if "description" in field and "anyOf" not in field else "180px"},
        style={"description_width": "initial"},
    )
