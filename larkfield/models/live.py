"""A model on any OpenAI-compatible server. What is no answer raises, and so is never recorded."""

import json
import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any

import httpx2
import openai

from larkfield.files import require_writable
from larkfield.models.budget import Budget, in_background
from larkfield.models.chat import (
    NO_TOOL_CALLING,
    Answer,
    ChatRequest,
    Json,
    ProviderError,
    as_text,
    user,
)
from larkfield.models.clients import connect, key_variable_for
from larkfield.models.completions import (
    BrokeOff,
    Filtered,
    NoRoom,
    Quirks,
    after_refusal,
    answer_in,
    body_for,
    with_more_room,
)
from larkfield.models.profiles import Profile
from larkfield.models.recordings import Recordings, origin_of

TRIES = 3  # for an answer that broke off. The client itself tries a failed call as often.
SMALLEST_CONTEXT = 250  # tokens; a count below this is a cache's doing, not a context's
NO_TOOLS = re.compile(
    r"(?i)(?=.*(tool|function.call)).*(support|requires --|enable|not available|not implemented)",
    re.DOTALL,
)
BAD_CALL = re.compile(r"(?i)failed_generation|tool_use_failed|pars\w+ (\w+ )?(tool|function).call")
FIXES = {
    402: "Check the account's credit.",
    403: "Check that the key may use this model, and that no filter flags the ticket.",
    404: "Check the model's name, and that `base_url=` ends as the server expects (often /v1).",
    429: "Wait a while, or use fewer `workers=`.",
}


class Unusable(ProviderError):
    """Every other ticket would fail in the same way."""


class Live:
    def __init__(
        self, profile: Profile, base_url: str, budget: Budget, recordings: Recordings | None = None
    ) -> None:
        self.profile, self.name, self.budget = profile, profile.name, budget
        self.recordings, self.origin = recordings, origin_of(profile, base_url)
        self.key_variable = key_variable_for(profile, base_url)
        self.client = connect(base_url, self.key_variable)
        known = recordings.origins() if recordings else {}
        self.quirks = Quirks.model_validate(known.get(self.origin, {}))
        self.lock = Lock()
        self.has_answered = False

    def answer(self, request: ChatRequest, timeout: float) -> Answer:
        if self.recordings and not self.has_answered:
            require_writable(self.recordings.folder)  # no answer is paid for and then lost
        self.budget.take_a_call()
        try:
            answer = self.within(timeout, partial(self.ask, request, time.monotonic() + timeout))
        except (openai.APIError, ProviderError, TimeoutError) as error:
            problem = error if isinstance(error, ProviderError) else self.explain(error, request)
            # Old refusals come in a row when a measurement resumes, and must not end it.
            if not (isinstance(problem, Filtered) and self.recordings and self.recordings.entries):
                self.budget.failed(str(problem), for_good=isinstance(problem, Unusable))
            told = str(problem)
        else:
            self.budget.answered()
            return answer
        raise ProviderError(told)  # out here, it carries nothing that might hold the key

    def ask(self, request: ChatRequest, deadline: float) -> Answer:
        answer = self.adapted(request, deadline)
        if request.needs_call and answer.words and not (answer.calls or self.quirks.calls_tools):
            # A slip of the model's, or a server that ignores tools? A plain request tells which.
            again = [
                *request.messages,
                answer.as_message(),
                user("Error: Answer with a tool call."),
            ]
            self.budget.take_a_call()
            if not self.adapted(replace(request, messages=again), deadline).calls:
                raise Unusable(f"{self.name} makes no tool call, as if it {NO_TOOL_CALLING}")
        words = len(re.findall(r"\w+", as_text([request.messages, request.tools])))
        if SMALLEST_CONTEXT <= (answer.tokens_in or 0) < 0.8 * words:  # a word is a token or more
            raise Unusable(
                f"The server read {answer.tokens_in} tokens of {words} words, and no more. "
                "Raise its context length: for Ollama, OLLAMA_CONTEXT_LENGTH=8192 or more."
            )
        return answer

    def adapted(self, request: ChatRequest, deadline: float) -> Answer:
        """Ask, and adapt to what goes wrong until there is an answer or nothing left to try."""
        quirks, tries = self.quirks, 1
        while True:
            body = body_for(request, self.profile, quirks)
            try:
                answer = self.post(body, deadline)
                break
            except BrokeOff:
                if (tries := tries + 1) > TRIES:
                    raise
                time.sleep(0.25 * tries)
            except NoRoom:
                self.budget.spend(body, Answer(tokens_out=request.max_tokens + quirks.room))
                if quirks == (quirks := with_more_room(quirks)):
                    raise
            except openai.APIStatusError as error:
                if BAD_CALL.search(said := self.without_key(error.response.text)):
                    return Answer(flaw=f"The server could not read that answer: {said:.200}")
                refused = error.status_code in (400, 422)
                if not refused or quirks == (quirks := after_refusal(quirks, body, said)):
                    raise
        self.budget.spend(body, answer)
        self.remember(quirks | Quirks(calls_tools=bool(request.tools and answer.calls)))
        return answer

    def post(self, body: Json, deadline: float) -> Answer:
        if (seconds_left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        response = self.client.post(
            "/chat/completions",
            body=body,
            cast_to=httpx2.Response,
            options={"timeout": seconds_left},
        )
        completion: Any = self.without_key(response.text)
        with suppress(ValueError):
            completion = json.loads(completion)
        return answer_in(completion, round(response.elapsed.total_seconds(), 3))

    def remember(self, quirks: Quirks) -> None:
        with self.lock:
            if new := sorted(quirks.refuses - self.quirks.refuses):
                print(f"{self.name} refuses {' and '.join(new)}: it is left out.", file=sys.stderr)
            if not self.has_answered or self.quirks | quirks != self.quirks:
                self.quirks, self.has_answered = self.quirks | quirks, True
                if self.recordings:
                    self.recordings.note_origin(self.origin, self.quirks.model_dump(mode="json"))

    def within(self, seconds: float, ask: Callable[[], Answer]) -> Answer:
        """The client's own timeout starts again with each byte, and hears no interrupt."""
        answer, deadline = in_background(ask), time.monotonic() + seconds
        while not wait([answer], 0.1).done:
            if self.budget.interrupted or time.monotonic() > deadline:
                raise TimeoutError
        return answer.result()

    def without_key(self, text: str) -> str:
        """Some servers quote the key back. But "ollama" or "1234" could be part of any answer."""
        key = self.client.api_key
        if len(key) < (8 if key.isalpha() or key.isdigit() else 5):
            return text
        return text.replace(key, "[key]").replace(key.replace("/", r"\/"), "[key]")

    def explain(self, error: Exception, request: ChatRequest) -> ProviderError:
        if not isinstance(error, openai.APIStatusError):
            return (ProviderError if self.has_answered else Unusable)(why_silent(error))
        status, said = error.status_code, self.without_key(error.response.text)[:300]
        if request.tools and not self.quirks.calls_tools and NO_TOOLS.match(said):
            return Unusable(f"{self.name} {NO_TOOL_CALLING} The server said: {said}")
        fix = FIXES.get(status, "See the server's log, then try again.")
        if status == 401:
            fix = f"Check the key in {self.key_variable}."
            if self.key_variable != "OPENAI_API_KEY":
                fix += " OPENAI_API_KEY goes only to OpenAI, or to the server in OPENAI_BASE_URL."
        told = f"The server answered HTTP {status}. {fix} It said: {said}"
        if status in (400, 403, 413, 422):  # often one ticket is too long, or a filter flags it
            return Filtered(told)
        return Unusable(told) if status in (401, 402, 404) else ProviderError(told)


def why_silent(error: Exception) -> str:
    if isinstance(error, openai.APITimeoutError | TimeoutError):
        return "The server gave no answer within the run's time limit. Is it overloaded?"
    if "certificate" in str(error.__cause__).lower():
        return (
            "The server's certificate is not trusted: it may be self-signed or out of date. "
            "If you trust it, name its certificate file in SSL_CERT_FILE."
        )
    return "Could not connect to the server. Start it, or check `base_url=`."
