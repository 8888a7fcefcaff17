"""The case studies' public data. It is downloaded once, into the learner's folder."""

import os
import shutil
from pathlib import Path

lazy import pooch

from larkfield.files import BadInput, home

TAU = "https://raw.githubusercontent.com/sierra-research/tau-bench/{}/historical_trajectories/"
NEXTIA = (
    "https://raw.githubusercontent.com/usmanahmed99/nextia-learning-labs/{}"
    "/C10/M07-L03-workflow-or-agent-on-open-data/data/"
)
# For each file: the folder at its publisher's, pinned to a commit, and its SHA-256.
FILES = {
    "tau-airline/gpt-4o-airline.json": (
        TAU.format("59a200c6d575d595120f1cb70fea53cef0632f6b"),
        "e9e6c0297660c537f83d4fd9c476ce7a9a86ecd2784874b7bfc13be598e37bfa",
    ),
    "san-diego/dev.jsonl": (
        NEXTIA.format("fc410135cc2f75a8e11a0ee55c789d4e42370101"),
        "d2f06241c1e1ead2e142fb7fc951ab6ebefd306ab1ff7cfa6d916ccf8b19b92f",
    ),
    "san-diego/test.jsonl": (
        NEXTIA.format("fc410135cc2f75a8e11a0ee55c789d4e42370101"),
        "6368f3ce160b27066fa25e7b3ced3680e8b3bc8ae63c8b5299dd2e611f26b084",
    ),
    "san-diego/period_mix.json": (
        NEXTIA.format("1c1118c4f4bbd4ef7eadb37075a9faed229030bf"),
        "75d290a47fcb0803e6ec9a55e747df3e8c68897411a542793841fe9048c966af",
    ),
}


def download(name: str) -> Path:
    """LARKFIELD_MIRROR may name an address or a folder that holds the files under these names."""
    (folder, sha256), path = FILES[name], home() / "cases" / name
    published, mirror = folder + path.name, os.environ.get("LARKFIELD_MIRROR", "").rstrip("/")
    source = f"{mirror}/{name}" if mirror else published
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(source, sha256, path.name, path.parent, downloader=fetch)
    except OSError as error:
        cause = f"could not be had from {source} ({error.strerror or type(error).__name__})"
    except ValueError:
        cause = f"from {source} is not the published file: its SHA-256 differs"
    else:
        return path
    raise BadInput(
        f"{path.name} {cause}.\nThis notebook needs the network once. Connect, and run this cell "
        f"again. Or fetch\n  {published}\non another computer, and save it as\n  {path}"
    )


def fetch(source: str, target: str, _: object) -> None:
    if "://" in source:
        pooch.HTTPDownloader(timeout=30)(source, target, None)
    else:
        shutil.copyfile(Path(source).expanduser(), target)
