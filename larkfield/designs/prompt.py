"""The words that open each conversation. They live in prompts/, as plain files."""

from functools import cache
from pathlib import Path

from larkfield.files import read_text
from larkfield.models.chat import Json, system, user
from larkfield.runtime.episode import Episode

PROMPTS = Path(__file__).with_name("prompts")

# These get worked examples, which would only cost a large model tokens. Add your own model here.
SMALL_MODELS = {"chat-small", "smollm2:1.7b"}


@cache
def prompt(name: str) -> str:
    return read_text(PROMPTS / f"{name}.md").strip()


def opening(name: str, episode: Episode, **parts: str) -> list[Json]:
    """Instructions, any worked examples, then the ticket. What varies comes last, for caching."""
    examples = episode.desk.examples.get(name, []) if episode.model.name in SMALL_MODELS else []
    return [system(prompt(name).format(**parts)), *examples, user(str(episode.ticket))]
