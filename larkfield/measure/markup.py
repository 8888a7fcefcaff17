"""Small pieces of HTML, and templates that use them. They read in a light theme and a dark one.

Styles are inline, since JupyterLab drops a style sheet from a notebook that it does not trust.
"""

import re
from html import escape
from typing import Any

from jinja2 import Environment, StrictUndefined
lazy import mistune

from larkfield.measure.text import Table, printable
from larkfield.runtime.trace import Decider

# Code is green, square and marked ⚙. The model is blue, round and marked ✦.
LOOKS = {"code": ("#2e9e5b", "3px", "⚙"), "model": ("#3b82f6", "14px", "✦")}
LOOKS["customer"] = "#888888", "14px", "✉"
RIGHT, WRONG, PLAIN = "#2e9e5b", "#e08a00", "var(--jp-border-color1, #bbb)"
SIGNS = {True: "✓", False: "✗", None: "?"}
HYPHENATED = re.compile(r"\b\w{1,20}(?:-\w{1,20}){1,2}\b")  # LK-640436, chat-strong


class Html(str):
    """Markup that we made, which a template lets through. Every other value is words."""

    def __html__(self) -> str:
        return self


def text(value: object) -> Html:
    """Anybody's words, as words."""
    return without_mathematics(escape(printable(str(value))))


def without_mathematics(markup: str) -> Html:
    """Jupyter would set what lies between two $ as a formula."""
    return Html(re.sub(r"[$\\]", r"<span>\g<0></span>", markup))


def shown(value: Any) -> Html:
    """Markup as it is, and anything else as words. A browser would break an id at its hyphen."""
    if hasattr(value, "__html__"):
        return Html(value)
    return Html(HYPHENATED.sub(r'<span style="white-space:nowrap">\g<0></span>', text(value)))


def prose(value: str) -> Html:
    """Our own words, in which `backticks` mark code."""
    return Html(re.sub(r"`([^`]+)`", r"<code>\1</code>", shown(" ".join(value.split()))))


def markdown(value: str) -> Html:
    return without_mathematics(str(mistune.markdown(printable(value), escape=True)))


def lines(value: object) -> Html:
    """Words that keep their line breaks, such as a ticket or a reply."""
    return Html(f'<div style="white-space:pre-wrap;overflow-wrap:break-word">{shown(value)}</div>')


def pre(value: object) -> Html:
    style = "white-space:pre-wrap;word-break:normal;overflow-wrap:break-word;line-height:1.4"
    return Html(f'<pre style="{style};margin:6px 0;font-size:12px;padding:0">{shown(value)}</pre>')


def fold(summary: str, inside: str) -> Html:
    """Both parts are markup already."""
    return Html(f'<details><summary style="cursor:pointer">{summary}</summary>{inside}</details>')


def panel(inside: str, colour: str = PLAIN) -> Html:
    """`inside` is markup already."""
    style = f"border-left:4px solid {colour};padding:6px 12px;margin:6px 0;line-height:1.5"
    return Html(f'<div style="{style};background:rgba(128,128,128,.08)">{inside}</div>')


def verdict(inside: str, right: bool | None, headline: str) -> Html:
    """A panel under a ✓ or a ✗. With None, nobody can tell. `inside` is markup already."""
    colour = {True: RIGHT, False: WRONG, None: PLAIN}[right]
    return panel(f"<b>{SIGNS[right]} {shown(headline)}</b> {inside}", colour)


def chip(by: Decider | None, label: str = "") -> Html:
    """Who decided, told by colour, shape, sign and word. None is nobody yet."""
    colour, radius, sign = LOOKS[by] if by else ("#888888", "3px", "")
    look = f"2px solid {colour};background:{colour}22" if by else f"2px dashed {colour}66"
    style = f"display:inline-block;border:{look};border-radius:{radius};padding:1px 8px;margin:2px"
    who = f"<b>{sign} {by}</b>" if by else "…"
    words = f"{text(label)}<br>{who}" if label else who
    return Html(
        f'<span style="{style};line-height:1.4;text-align:center;white-space:nowrap">{words}</span>'
    )


def drawn(*parts: str) -> Html:
    """Each part as what it is: a table, markup or words."""

    def one(part: str) -> str:
        if isinstance(part, Table):
            return GRID.render(table=part)
        return part if hasattr(part, "__html__") else lines(part)

    return Html("".join(map(one, parts)))


templates = Environment(
    autoescape=True, finalize=shown, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
templates.filters |= {f.__name__: f for f in (prose, markdown, lines, pre, panel, verdict, chip)}
templates.filters |= {"drawn": drawn, "fold": lambda inside, summary: fold(shown(summary), inside)}
GRID = templates.from_string("""<div style="overflow-x:auto">
<table style="margin:6px 0;font-size:13px;table-layout:auto;border-collapse:collapse">
{% for row in table.cells %}{% set tag = "th" if loop.first else "td" %}
<tr style="background:none;border-bottom:1px solid #8884">{% for cell in row %}
<{{ tag }} style="padding:3px 8px;text-align:{{ "right" if loop.index > table.left else "left" }}">
{{- cell }}</{{ tag }}>{% endfor %}</tr>
{% endfor %}</table></div>""")
