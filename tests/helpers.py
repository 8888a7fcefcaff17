"""Small builders that several test files share."""

import json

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
