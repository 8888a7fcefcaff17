"""Imports run one way, and each heavy library has one home."""

import ast

from larkfield.folders import PACKAGE

LAYERS = ["lessons", "workbook", "measure", "desk", "designs", "shop", "runtime", "models"]
HOMES = {"ipywidgets": "workbook", "matplotlib": "measure", "openai": "models"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}".split(".") for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name.split(".") for name in node.names)


def test_a_layer_imports_only_those_below_it():
    for depth, layer in enumerate(LAYERS):
        for path in (PACKAGE / layer).rglob("*.py"):
            for top, *rest in imports(path):
                assert HOMES.get(top, layer) == layer, path
                assert top != "larkfield" or rest[0] not in LAYERS[:depth], path
