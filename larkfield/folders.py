"""Where the shipped files are, and where a learner's own go."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a clone has them beside it.
SHIPPED = PACKAGE if (PACKAGE / "data").is_dir() else PACKAGE.parent
DATA = SHIPPED / "data"
RECORDINGS = SHIPPED / "recordings"
NOTEBOOKS = SHIPPED / "notebooks"


def home() -> Path:
    """The learner's folder. All that they make lives here."""
    return Path(os.environ.get("LARKFIELD_HOME") or "larkfield-work").expanduser().resolve()
