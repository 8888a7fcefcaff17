"""Types as a model sees them, and its mistakes in words that it can act on.

Recordings are keyed on these bytes, so none of them is left to a library's own wording.
"""

import re
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

from larkfield.files import BadInput
from larkfield.models.chat import Json

KEPT = ("type", "enum", "description", "minimum", "maximum", "minItems", "maxItems")
FORMATS = ("date", "date-time", "time", "duration", "email", "uuid")
# A schema costs tokens in every call. This asks only for JSON, and leaves the checking to us.
ANY_JSON = {"type": "json_object"}


class Mistake(Exception):
    """The model's answer cannot be used. The message is what we tell the model."""


@cache
def schema_of(shape: type[BaseModel]) -> Json:
    schema = shape.model_json_schema()
    try:
        return plain(schema, schema.get("$defs", {}))
    except BadInput as error:
        raise BadInput(f"In {shape.__name__}, {error}.") from None


def plain(node: Json, definitions: Json) -> Json:
    """The part of JSON Schema that every server knows: no references, every field required."""
    if "$ref" in node:
        name = node["$ref"].rsplit("/", 1)[1]
        if name not in definitions:
            raise BadInput(f"{name} holds itself, which a strict schema cannot say")
        return plain(definitions[name], {k: v for k, v in definitions.items() if k != name})
    kept = {word: node[word] for word in KEPT if word in node}
    if node.get("format") in FORMATS:
        kept["format"] = node["format"]
    if "const" in node:
        kept["enum"] = [node["const"]]
    if options := node.get("anyOf") or node.get("oneOf"):
        kept["anyOf"] = [plain(option, definitions) for option in options]
    if items := node.get("prefixItems"):  # a tuple
        kept["items"] = {"anyOf": [plain(item, definitions) for item in items]}
    elif "items" in node:
        kept["items"] = plain(node["items"], definitions)
    if "properties" in node:
        kept.pop("description", None)  # a class's docstring is for readers of the code
        fields = {name: plain(field, definitions) for name, field in node["properties"].items()}
        return kept | object_of(**fields)
    if kept.get("type") == "object" or not kept.keys() & {"type", "anyOf", "enum"}:
        raise BadInput("a dict or an untyped value has no strict schema. Use a pydantic model")
    return kept


def object_of(**fields: Json) -> Json:
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def response_format(name: str, schema: Json) -> Json:
    return {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}


def format_for(shape: type[BaseModel]) -> Json:
    return response_format(shape.__name__, schema_of(shape))


def parse[Shape: BaseModel](shape: type[Shape], text: str) -> Shape:
    try:
        return shape.model_validate_json(json_in(text).encode(errors="replace"))
    except ValidationError as error:
        raise Mistake(" ".join(in_words(fault) for fault in error.errors()[:3])) from None


def json_in(text: str) -> str:
    """Where a server ignores the response format, the JSON comes in a fence or a sentence."""
    if (text := text.strip()).startswith(("{", "[")):
        return text
    found = re.search(r"(?s)```\w*\s*(\{.*?\})\s*```", text) or re.search(r"(?s)(\{.*\})", text)
    return found[1] if found else text


def in_words(fault: Any) -> str:
    field = ".".join(map(str, fault["loc"]))
    if not field:
        return "That is not one valid JSON object."
    if fault["type"] == "missing":
        return f"`{field}` is missing."
    return f"`{field}` has a value that is not allowed."
