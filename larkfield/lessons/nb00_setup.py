import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.util import find_spec

from larkfield.files import RECORDINGS, home
from larkfield.lessons.course import THREE, Settled, outcome, question, scored, the_one
from larkfield.measure.tables import proposals_text


def can_search() -> bool:
    with closing(sqlite3.connect(":memory:")) as db:
        return ("ENABLE_FTS5",) in db.execute("PRAGMA compile_options").fetchall()


def can_save() -> bool:
    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError:
        return False
    return True


def check_setup() -> None:
    """Each failed check says how to mend it."""
    libraries = "ipywidgets", "matplotlib", "pandas"
    again = "Run `python3 start.py` again, in a fresh clone if need be."
    checks = [
        ("Python is 3.15 or later", sys.version_info >= (3, 15), "Install Python 3.15."),
        ("The libraries are installed", all(map(find_spec, libraries)), again),
        ("SQLite can search text", can_search(), "Use a Python from python.org or conda-forge."),
        ("The recordings are here", any(RECORDINGS.glob("*/*.jsonl")), again),
        ("Your folder can be written", can_save(), "Set LARKFIELD_HOME to a folder of your own."),
    ]
    for what, fine, fix in checks:
        print(f"✓ {what}" if fine else f"✗ Not so: {what}. {fix}")


@question(
    "00-pump",
    """The shop's policy says that any hint of danger goes to a person, even a small worry.
    Which designs send Judith's ticket to a person?""",
    {
        "All three": """One of them has no model to read the ticket. It looks for words such as
            "fire" and "hot", and Judith wrote "rather warm".""",
        "The router and the agent": """In both, a model reads the ticket, and it notices the warm
            plug. The fixed workflow finds the word "return" and proposes a return label.""",
        "Only the agent, which has the whole policy": """The agent does. But noticing a worry
            needs only one careful reading, and the router's model makes one too.""",
        "None of them": """The worry is easy to miss, but a large model that is told to look for
            danger finds it.""",
    },
)
def _(every: str, both: str, agent: str, none: str) -> Settled:
    scores = [scored("T-87561", design) for design in THREE]
    who = tuple(score.run.design for score in scores if outcome(score) == "hand_to_person")
    fits = {every: who == THREE, both: who == THREE[1:], agent: who == THREE[2:], none: not who}
    return the_one(fits), proposals_text(scores)
