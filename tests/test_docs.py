import re
import runpy

import pytest

from larkfield.files import SHIPPED

PAGES = [*SHIPPED.glob("*.md"), *SHIPPED.glob("[dr]*/*.md"), *SHIPPED.glob("notebooks/*.ipynb")]


def test_the_figures_in_the_docs_are_todays(bench):
    pages = runpy.run_path(SHIPPED / "scripts/refresh_results.py")["pages"](bench)
    for path, page in pages.items():
        assert "chat-small" in page.split("<!-- results -->")[1]
        assert path.read_text("utf-8") == page, "Run scripts/refresh_results.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!http)([\w/-]*\.[\w./-]+)[)#]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    ("page", "prints"),
    [("commands", "resolve (W5)"), ("desk", "done"), ("own-help-desk", "renew(book=Emma)")],
)
def test_the_manuals_python_runs(capsys, page, prints):
    manual = (SHIPPED / f"docs/{page}.md").read_text("utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], {"__name__": "__main__"})
    assert prints in capsys.readouterr().out
