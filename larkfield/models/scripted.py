"""A stand-in that says what it is told to. For tests and lessons; never among the results."""

from collections.abc import Sequence
from dataclasses import dataclass

from larkfield.models.chat import Answer, Call, NoRecording, Request, as_text


@dataclass
class Scripted:
    script: Sequence[Answer]
    name: str = "scripted"
    asked: int = 0

    def answer(self, request: Request, timeout: float) -> Answer:
        if self.asked == len(self.script):
            raise NoRecording("The script has no more answers.")
        self.asked += 1
        return self.script[self.asked - 1]


def calls(tool: str, /, **arguments: object) -> Answer:
    """An answer that asks for one tool."""
    return Answer(calls=(Call(tool, as_text(arguments)),))
