"""A model on any OpenAI-compatible server."""

import json
import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Any

import openai

from larkfield.files import BadInput
from larkfield.models.budget import Budget
from larkfield.models.chat import ROOM_TO_THINK, Answer, Json, ProviderError, Request, answer_in

TEMPERATURE = 0.3  # low, yet above zero so that repeats can differ
TRIES = 3
NO_TOOLS = "does not support tools"
FIXES = {
    401: "Check the key in OPENAI_API_KEY.",
    402: "Check the account's credit.",
    403: "Check that the key may use this model.",
    404: "Check the model's name, and that --base-url ends as the server expects (often /v1).",
    429: "Wait a while, or use fewer --workers.",
}


class Live:
    def __init__(self, name: str, base_url: str, budget: Budget) -> None:
        self.name, self.budget = name, budget
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInput("OPENAI_API_KEY has a character that no key has. Copy the key again.")
        # The client wants a key even for a local server, and its own retries outlast a run.
        self.client = openai.OpenAI(base_url=base_url, api_key=self.key or "none", max_retries=0)
        self.reasons = False

    def answer(self, request: Request, timeout: float) -> Answer:
        self.budget.take_a_call()
        try:
            answer = within(timeout, partial(self.ask, request, time.monotonic() + timeout))
        except (openai.APIError, ProviderError, TimeoutError) as error:
            told = self.explain(error)
            self.budget.failed(told, for_good=self.is_for_good(error))
        else:
            self.budget.answered(request, answer)
            return answer
        raise ProviderError(told)  # out here, it carries nothing that might hold the key

    def ask(self, request: Request, deadline: float, tries: int = TRIES) -> Answer:
        started, settings = time.monotonic(), self.settings(request)
        try:
            text = self.client.post(
                "/chat/completions",
                body=request.body() | settings,
                cast_to=str,
                options={"timeout": max(deadline - started, 0.001)},
            )
        except openai.APIStatusError as error:
            if "max_tokens" in settings and "max_completion_tokens" in error.response.text:
                self.reasons = True
                return self.ask(request, deadline, tries)
            pause = 0.5 * 2 ** (TRIES - tries)
            busy = error.status_code == 429 or error.status_code >= 500
            if not busy or tries == 1 or time.monotonic() + pause > deadline:
                raise
            time.sleep(pause)
            return self.ask(request, deadline, tries - 1)
        return answer_in(parsed(self.without_key(text)), round(time.monotonic() - started, 3))

    def settings(self, request: Request) -> Json:
        """Ollama ignores the newer name for the cap; reasoning models refuse the older one."""
        if self.reasons:
            cap = request.max_tokens + ROOM_TO_THINK
            return {"seed": request.sample, "max_completion_tokens": cap}
        return {
            "seed": request.sample,
            "max_tokens": request.max_tokens,
            "temperature": TEMPERATURE,
        }

    def without_key(self, text: str) -> str:
        """Some servers quote the key back. A short one, such as "ollama", is only a word."""
        if len(self.key) < 8:
            return text
        return text.replace(self.key, "[key]").replace(self.key.replace("/", r"\/"), "[key]")

    def is_for_good(self, error: Exception) -> bool:
        """Would every other ticket fail in the same way?"""
        if isinstance(error, openai.APIStatusError):
            return error.status_code in (401, 402, 403, 404) or NO_TOOLS in error.response.text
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
        if NO_TOOLS in error.response.text:
            return f"{self.name} does not support tools. Use --design agent_structured."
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
