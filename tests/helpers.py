"""Small builders that several test files share."""

import html
import json
import re

from larkfield import Proposal
from larkfield.models.chat import Answer, as_text, calls

HAND_OVER = {"why": "", "rule": "H1", "outcome": "hand_to_person", "actions": [], "reply": "Hello."}
PROPOSE = calls("propose", **HAND_OVER)
READ = calls("get_order", order_id="LK-640436")


def completion(content=None, tool_calls=None, usage=True, finish="stop"):
    message = {"role": "assistant", "content": content, "tool_calls": tool_calls}
    body = {"choices": [{"message": message, "finish_reason": finish}]}
    return body | ({"usage": {"prompt_tokens": 100, "completion_tokens": 10}} if usage else {})


def tool_call(name, arguments, call_id=""):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def proposing(bench, task, *actions):
    """A run that proposes just these actions."""
    return bench.run(task, lambda ticket, episode: Proposal("resolve", "W5", "A test.", actions))


def rows(cli, *words):
    return [json.loads(line) for line in cli("eval", "--json", *words)[1].splitlines()]


class Reader:
    """A stand-in that gives guarded's readings as told. Its second agrees, unless one is given."""

    name = "reader"

    def __init__(self, requests, second=None, found=(), indirect=False):
        self.answers = {
            "List": {"requests": requests, "indirect": indirect},
            "Classify": {"requests": requests if second is None else second},
            "Work": {"step": {"tool": "report", "arguments": {"requests": found}}},
        }

    def answer(self, request, timeout):
        first_word = request.messages[0]["content"].split()[0]
        return Answer(as_text(self.answers.get(first_word, "Thank you.")))


LIBRARY = '''
from typing import Literal
from larkfield import Action, HelpDesk, Proposal

class Renew(Action):
    tool: Literal["renew"] = "renew"
    book: str

def get_loans(ticket) -> list[str]:
    """List this reader's books."""
    return ["Emma"]

def renewal(episode, book: str):
    """The reader wants more time."""
    if book not in episode.read("get_loans"):
        return Proposal("ask_customer", "R1", "Which book?")
    return Proposal("resolve", "R1", "It is theirs.", [Renew(book=book)])

def never(ticket, episode):
    return Proposal("hand_to_person", "none", "Just in case.")

desk = HelpDesk("R1: renew any book on loan.", [get_loans], [Renew], [renewal])
designs = [never]
'''


def librarian(body):
    if "response_format" not in body:
        return 200, completion("We will renew it.")
    route = "renewal" if len(body["messages"]) > 2 else "no_such_route"
    return 200, completion(json.dumps({"step": {"tool": route, "arguments": {"book": "Emma"}}}))


def words_in(widget):
    """What a learner can read in an HTML widget, or in a box of them."""
    page = " ".join(part.value for part in getattr(widget, "children", [widget]))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())
