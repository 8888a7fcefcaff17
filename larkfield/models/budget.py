"""What one measurement may spend on a live server, and when to stop asking it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock, Thread
lazy from concurrent.futures import Future

from larkfield.models.chat import Answer, Json, NoRecording, ProviderError, as_text

MAX_CALLS, MAX_TOKENS = 1_000, 2_000_000  # about five times what an agent needs for the 70
FAILURES_IN_A_ROW = 5


@dataclass
class Budget:
    max_calls: int = MAX_CALLS
    max_tokens: int = MAX_TOKENS
    calls: int = 0
    tokens: int = 0
    answers: int = 0
    failures: int = 0
    interrupted: bool = False
    halted: str = ""  # why no more calls are made
    lock: Lock = field(default_factory=Lock)

    def take_a_call(self) -> None:
        with self.lock:
            if self.calls >= self.max_calls or self.tokens >= self.max_tokens:
                self.halted = (
                    f"The cap of {self.max_calls:,} calls or {self.max_tokens:,} tokens is "
                    "reached. Every answer so far is recorded. To go on, start again, or raise "
                    "`max_calls=` and `max_tokens=`."
                )
                raise NoRecording(self.halted)
            if self.halted or self.interrupted:
                raise ProviderError(self.halted)
            self.calls += 1

    def spend(self, body: Json, answer: Answer) -> None:
        # If the server counts no tokens, the cap goes by length. No result ever shows this guess.
        tokens_in = answer.tokens_in or len(as_text(body)) // 3
        tokens_out = answer.tokens_out or len(str(answer)) // 3
        with self.lock:
            self.tokens += tokens_in + tokens_out

    def answered(self) -> None:
        with self.lock:
            self.answers, self.failures = self.answers + 1, 0

    def failed(self, why: str, for_good: bool) -> None:
        with self.lock:
            self.failures += 1
            if for_good or self.failures >= FAILURES_IN_A_ROW:
                self.halted = self.halted or why

    def resume(self) -> None:
        """The server may have been mended since. What was spent stays spent."""
        self.halted, self.failures, self.interrupted = "", 0, False


def in_background[Result](work: Callable[[], Result]) -> Future[Result]:
    """On a thread that never holds up an exit, however long the work hangs."""
    result: Future[Result] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    Thread(target=run, daemon=True).start()
    return result
