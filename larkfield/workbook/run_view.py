"""A run as HTML: the ticket, the five chips, the steps, and the exact words behind each step."""

import json
from collections.abc import Sequence

from larkfield.measure.markup import LOOKS, RIGHT, WRONG, chip, fold, panel, pre, text
from larkfield.measure.scoring import Score
from larkfield.measure.text import DECISIONS, decides_text, event_text, run_text, task_text
from larkfield.models.chat import Answer, ChatRequest, Json
from larkfield.runtime.ticket import Ticket
from larkfield.runtime.tool import result_text
from larkfield.runtime.trace import Asked, Event, Read, deciders_of

LONG = 700  # characters; a longer message is folded


def ticket_html(ticket: Ticket) -> str:
    about = f"from {ticket.customer_id}, attached: {', '.join(ticket.attachments) or 'nothing'}"
    words = f'<div style="white-space:pre-wrap">{text(ticket.text or "(no text)")}</div>'
    return panel(f"<b>{text(ticket.task_id)}</b> {text(about)}{words}")


def chips_html(events: Sequence[Event]) -> str:
    deciders = deciders_of(events)
    return "".join(chip(deciders.get(decision), words) for decision, words in DECISIONS.items())


def steps_html(events: Sequence[Event], exact: bool = True) -> str:
    steps = []
    for number, event in enumerate(events, 1):
        decides = f"<i>{text(decides_text(event))}:</i> " if event.decides else ""
        line = f"{number}. {chip(event.by)} {decides}{text(event_text(event))}"
        steps.append(panel(line + (behind(event) if exact else ""), LOOKS[event.by][0]))
    return "".join(steps)


def behind(event: Event) -> str:
    if isinstance(event, Read):
        return fold(
            "The result",
            pre(json.dumps(json.loads(result_text(event.result)), indent=1, ensure_ascii=False)),
        )
    if isinstance(event, Asked):
        answer = fold("The exact answer", pre(answer_text(event.answer))) if event.answer else ""
        return fold("The exact request", request_html(event.request)) + answer
    return ""


def request_html(request: ChatRequest) -> str:
    offers = {"tools": request.tools, "response_format": request.response_format}
    parts = [(name, json.dumps(offer)) for name, offer in offers.items() if offer]
    parts += [(message["role"], message_text(message)) for message in request.messages]
    shown = (
        fold(f"<b>{text(name)}</b> ({len(words):,} characters)", pre(words))
        if len(words) > LONG
        else f"<b>{text(name)}</b>{pre(words)}"
        for name, words in parts
    )
    return f'<div style="margin-left:16px">{"".join(shown)}</div>'


def message_text(message: Json) -> str:
    calls = ("{name}({arguments})".format(**c["function"]) for c in message.get("tool_calls", []))
    return "\n".join(filter(None, [message["content"], *calls]))


def answer_text(answer: Answer) -> str:
    calls = (f"{call.name}({call.arguments})" for call in answer.calls)
    return "\n".join(filter(None, [answer.content, *calls]))


def verdict_html(score: Score) -> str:
    label = fold("The label", pre(task_text(score.task, expected=True)))
    return panel(pre(run_text(score)) + label, RIGHT if score.success else WRONG)
