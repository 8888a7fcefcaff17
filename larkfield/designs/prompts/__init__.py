"""The words that open each conversation. They lie beside this file, as plain text."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from larkfield.files import read_text
from larkfield.models.chat import Json, system, user
from larkfield.runtime.episode import Episode

AND_A_REPLY = " and a reply of two or three sentences that gives the dates and amounts that matter"


@cache
def prompts_in(folder: Path) -> Mapping[str, str]:
    return {path.stem: read_text(path).strip() for path in folder.glob("*.md")}


def initial_messages(
    name: str, episode: Episode, question: str | None = None, **parts: str
) -> list[Json]:
    """Instructions, any worked examples, then the ticket. What varies comes last, for caching."""
    help_desk = episode.help_desk
    prompt = help_desk.prompts.get(name) or prompts_in(Path(__file__).parent)[name]
    wanted = episode.profiles[episode.model.name].examples
    examples = help_desk.examples.get(name, []) if wanted else []
    asked = str(episode.ticket) if question is None else question
    parts = {"policy": help_desk.policy, "reply": AND_A_REPLY * help_desk.replies} | parts
    return [system(prompt.format(**parts)), *examples, user(asked)]
