"""A model on any OpenAI-compatible server."""

import json
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Any

import openai

from larkfield.files import BadInput
from larkfield.models.budget import Budget
from larkfield.models.chat import (
    NO_TOOL_CALLING,
    Answer,
    ChatRequest,
    Json,
    ProviderError,
    answer_in,
)
from larkfield.models.profiles import Profile
from larkfield.models.recordings import Recordings

TRIES = 3
NO_TOOLS = re.compile("does not support tools|enable-auto-tool-choice")  # Ollama, vLLM
REFUSALS = 400, 413, 422  # often of one ticket alone: it is too long, or a filter stops it
FIXES = {
    401: "Check the key in OPENAI_API_KEY.",
    402: "Check the account's credit.",
    403: "Check that the key may use this model.",
    404: "Check the model's name, and that --base-url ends as the server expects (often /v1).",
    429: "Wait a while, or use fewer --workers.",
}


class Live:
    def __init__(
        self, profile: Profile, base_url: str, budget: Budget, recordings: Recordings
    ) -> None:
        self.profile, self.name, self.budget = profile, profile.name, budget
        self.has_answered = bool(recordings.entries)
        self.key = os.environ.get(profile.key_variable or "OPENAI_API_KEY", "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInput("OPENAI_API_KEY has a character that no key has. Copy the key again.")
        # The client wants a key even for a local server, and its own retries outlast a run.
        self.client = openai.OpenAI(base_url=base_url, api_key=self.key or "none", max_retries=0)
        self.reasons = False

    def answer(self, request: ChatRequest, timeout: float) -> Answer:
        self.budget.take_a_call()
        try:
            answer = within(timeout, partial(self.ask, request, time.monotonic() + timeout))
        except (openai.APIError, ProviderError, TimeoutError) as error:
            told = self.explain(error)
            # Old refusals come in a row when a measurement resumes, and must not end it.
            if (for_good := self.is_for_good(error)) or not self.is_one_tickets(error):
                self.budget.failed(told, for_good)
        else:
            self.has_answered = True
            self.budget.answered(request, answer)
            return answer
        raise ProviderError(told)  # out here, it carries nothing that might hold the key

    def ask(self, request: ChatRequest, deadline: float) -> Answer:
        try:
            return self.post(request.sent(self.reasons), deadline)
        except openai.APIStatusError as error:
            if "max_completion_tokens" not in error.response.text:
                raise
        answer = self.post(request.sent(reasons=True), deadline)
        self.reasons = True
        return answer

    def post(self, body: Json, deadline: float, tries: int = 1) -> Answer:
        started = time.monotonic()
        try:
            text = self.client.post(
                "/chat/completions",
                body=body
                | {"model": self.profile.served_as or self.name}
                | ({"temperature": self.profile.temperature} if "temperature" in body else {}),
                cast_to=str,
                options={"timeout": max(deadline - started, 0.001)},
            )
        except openai.APIStatusError as error:
            asked = error.response.headers.get("retry-after", "")
            pause = int(asked) if asked.isdecimal() else 0.5 * tries
            busy = error.status_code == 429 or error.status_code >= 500
            if not busy or tries == TRIES or time.monotonic() + pause > deadline:
                raise
            time.sleep(pause)
            return self.post(body, deadline, tries + 1)
        return answer_in(parsed(self.without_key(text)), round(time.monotonic() - started, 3))

    def without_key(self, text: str) -> str:
        """Some servers quote the key back. But "ollama" or "1234" could be part of any answer."""
        if len(self.key) < (8 if self.key.isalpha() or self.key.isdigit() else 5):
            return text
        return text.replace(self.key, "[key]").replace(self.key.replace("/", r"\/"), "[key]")

    def is_one_tickets(self, error: Exception) -> bool:
        refused = isinstance(error, openai.APIStatusError) and error.status_code in REFUSALS
        return refused and self.has_answered

    def is_for_good(self, error: Exception) -> bool:
        """Would every other ticket fail in the same way?"""
        if isinstance(error, openai.APIStatusError):
            no_tools = NO_TOOLS.search(error.response.text)
            return error.status_code in (401, 402, 403, 404) or bool(no_tools)
        silent = isinstance(error, openai.APIConnectionError | TimeoutError)
        return silent and not self.budget.tokens  # it has never answered

    def explain(self, error: Exception) -> str:
        body = error.response.text if isinstance(error, openai.APIStatusError) else str(error)
        said = self.without_key(body)[:300]
        if isinstance(error, openai.APITimeoutError | TimeoutError):
            return "The server gave no answer within the run's time limit. Is it overloaded?"
        if isinstance(error, openai.APIConnectionError):
            return "Could not connect to the server. Start it, or check --base-url."
        if not isinstance(error, openai.APIStatusError):
            return f"{said} Check that --base-url names an OpenAI-compatible server."
        if NO_TOOLS.search(error.response.text):
            return f"{self.name} {NO_TOOL_CALLING}"
        fix = FIXES.get(error.status_code, "See the server's log, then try again.")
        return f"The server answered HTTP {error.status_code}. {fix} It said: {said}"


def within(seconds: float, ask: Callable[[], Answer]) -> Answer:
    """The client's own timeout starts again with each byte, so a server that drips outlasts it."""
    answer: Future[Answer] = Future()

    def work() -> None:
        try:
            answer.set_result(ask())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=work, daemon=True).start()
    return answer.result(seconds)


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
