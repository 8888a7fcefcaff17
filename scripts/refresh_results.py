"""Write the measured figures into README.md and docs/results.md, and draw the README's plot."""

import re
from pathlib import Path

from larkfield import Bench
from larkfield.files import RECORDINGS
from larkfield.measure import comparison, frames, plots, tables

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(?s)(?<=<!-- results -->\n).*?(?=<!-- /results -->)")


def pages(bench):
    """Each page, with its figures up to date."""
    compared = comparison.compare(bench)
    pairs = compared.summaries
    headline = "| Design | Model | Success of 70 | Wrong changes | Tokens a ticket |\n"
    headline += "|---|---|--:|--:|--:|\n"
    row = "| `{design}` | `{model}` | {success} | {wrong_change} | {tokens:,.0f} |\n"
    whole = tables.comparison_text(compared)
    blocks = {
        "README.md": "\n" + headline + "".join(row.format(**pair) for pair in pairs) + "\n",
        "docs/results.md": f"```text\n{whole}\n```\n",
    }
    return {
        ROOT / name: BLOCK.sub(block, (ROOT / name).read_text("utf-8"))
        for name, block in blocks.items()
    }


if __name__ == "__main__":
    shipped = Bench(recordings=RECORDINGS)
    for path, page in pages(shipped).items():
        path.write_text(page, "utf-8")
    picture = plots.success_against_tokens(frames.results(shipped))
    (ROOT / "docs/results.png").write_bytes(picture.png())
