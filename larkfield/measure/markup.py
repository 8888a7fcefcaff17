"""Small pieces of HTML. Colours come from JupyterLab's theme, so they read in light and dark."""

import html
import re

from larkfield.measure.text import printable
from larkfield.runtime.trace import Decider

# Code is green, square and marked ⚙. The model is blue, round and marked ✦.
LOOKS = {"code": ("#2e9e5b", "3px", "⚙"), "model": ("#3b82f6", "14px", "✦")}
RIGHT, WRONG, PLAIN = "#2e9e5b", "#e08a00", "var(--jp-border-color1, #bbb)"


def text(value: object) -> str:
    """Anybody's words, as words. Jupyter would set what lies between two $ as mathematics."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(printable(str(value))))


def prose(value: str) -> str:
    """Our own words, in which `backticks` mark code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", text(" ".join(value.split())))


def pre(value: object) -> str:
    style = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.4;margin:6px 0"
    return f'<pre style="{style};font-size:12px;padding:0">{text(value)}</pre>'


def fold(summary: str, inside: str) -> str:
    return f'<details><summary style="cursor:pointer">{summary}</summary>{inside}</details>'


def panel(inside: str, colour: str = PLAIN) -> str:
    style = f"border-left:4px solid {colour};padding:6px 12px;margin:6px 0;line-height:1.5"
    return f'<div style="{style};background:rgba(128,128,128,.08)">{inside}</div>'


def chip(by: Decider | None, label: str = "") -> str:
    """Who decided, told by colour, shape, sign and word. None is nobody yet."""
    colour, radius, sign = LOOKS[by] if by else ("#888888", "3px", "")
    look = f"2px solid {colour};background:{colour}22" if by else f"2px dashed {colour}66"
    style = f"display:inline-block;border:{look};border-radius:{radius};padding:1px 8px;margin:2px"
    who = f"<b>{sign} {by}</b>" if by else "…"
    words = f"{text(label)}<br>{who}" if label else who
    return (
        f'<span style="{style};line-height:1.4;text-align:center;white-space:nowrap">{words}</span>'
    )
