"""A model on any OpenAI-compatible server."""

import json
import os
import time
from typing import Any

import openai

from larkfield.models.chat import ROOM_TO_THINK, Answer, Json, ProviderError, Request, answer_in

TEMPERATURE = 0.3  # low, yet above zero so that repeats can differ
TRIES = 3
FIXES = {
    401: "Check the key in OPENAI_API_KEY.",
    402: "Check the account's credit.",
    403: "Check that the key may use this model.",
    404: "Check the model's name, and that --base-url ends as the server expects (often /v1).",
    429: "Wait a while, or use fewer --workers.",
}


class Live:
    def __init__(self, name: str, base_url: str) -> None:
        self.name, self.base_url = name, base_url
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        # The client wants a key even for a local server, and its own retries outlast a run.
        self.client = openai.OpenAI(base_url=base_url, api_key=self.key or "none", max_retries=0)
        self.reasons = False

    def answer(self, request: Request, timeout: float) -> Answer:
        try:
            return self.ask(request, time.monotonic() + timeout)
        except (openai.APIError, ProviderError) as error:
            told = self.explain(error)
            raise ProviderError(told) from None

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
            if "max_tokens" in settings and "max_completion_tokens" in error.message:
                self.reasons = True
                return self.ask(request, deadline, tries)
            pause = 0.5 * 2 ** (TRIES - tries)
            busy = error.status_code == 429 or error.status_code >= 500
            if not busy or tries == 1 or time.monotonic() + pause > deadline:
                raise
            time.sleep(pause)
            return self.ask(request, deadline, tries - 1)
        return answer_in(parsed(text), round(time.monotonic() - started, 3))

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

    def explain(self, error: Exception) -> str:
        # Some servers quote the key back in their complaint.
        said = (str(error).replace(self.key, "[key]") if self.key else str(error))[:300]
        if isinstance(error, openai.APITimeoutError):
            return "The server gave no answer within the run's time limit. Is it overloaded?"
        if isinstance(error, openai.APIConnectionError):
            return "Could not connect to the server. Start it, or check --base-url."
        if not isinstance(error, openai.APIStatusError):
            return f"{said} Check that --base-url names an OpenAI-compatible server."
        if "does not support tools" in said:
            return f"{self.name} does not support tools. Use --design agent_structured."
        fix = FIXES.get(error.status_code, "See the server's log, then try again.")
        return f"The server answered HTTP {error.status_code}. {fix} It said: {said}"


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
