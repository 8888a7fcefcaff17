"""The manual's page on running a design in a program of your own."""

import re
import subprocess
import sys

from helpers import LIBRARY, librarian

from larkfield.files import SHIPPED


def test_the_page_runs_and_leaves_no_file(server, tmp_path):
    page = (SHIPPED / "docs/own-program.md").read_text("utf-8")
    program = re.search(r"(?s)```python\n(.*?)```", page)[1]
    (tmp_path / "library.py").write_text(LIBRARY, "utf-8")
    words = [sys.executable, "-Bc", program.replace("http://localhost:11434/v1", server.url)]

    def printed():
        return subprocess.check_output(words, cwd=tmp_path, text=True)

    server.reply = librarian
    assert printed() == "resolve renew(book=Emma) We will renew it.\n"
    server.reply = lambda body: (401, {})
    assert printed().startswith("To a person: provider_error")
    assert [path.name for path in tmp_path.iterdir()] == ["library.py"]  # the home is here too
