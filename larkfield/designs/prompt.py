"""The words that open each conversation. They live in prompts/, as plain files."""

from functools import cache
from pathlib import Path

from larkfield.files import read_text
from larkfield.models.chat import Json, system, user
from larkfield.runtime.episode import Episode

PROMPTS = Path(__file__).with_name("prompts")

# Worked examples help a small model, and only cost a large one tokens. Add your own model here.
SHOWN_EXAMPLES = {"chat-small", "smollm2:1.7b"}


@cache
def prompt(name: str) -> str:
    return read_text(PROMPTS / f"{name}.md").strip()


def opening(name: str, episode: Episode, **parts: str) -> list[Json]:
    """Instructions, any worked examples, then the ticket. What varies comes last, for caching."""
    examples = episode.desk.examples.get(name, []) if episode.model.name in SHOWN_EXAMPLES else []
    return [system(prompt(name).format(**parts)), *examples, user(str(episode.ticket))]
