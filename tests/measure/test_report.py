"""The report and the CSV file, as `larkfield compare` writes them."""

import csv
import re

import pytest
from helpers import HAND_OVER, completion, tool_call, write_lines

from larkfield.measure.export import masked

PRIVATE = "jo.o'neil+x@mail.example.org", "+44 (0)20 7946 0958", "4111 1111 1111 1111"
HOSTILE = "=cmd|' /C calc'!A0 <script>alert(1)</script> $x^{$ \x1b[2J " + " or ".join(PRIVATE)


def test_the_report_is_one_page_with_every_part(cli, tmp_path):
    assert cli("compare", "--report", tmp_path / "r.html", "--csv", tmp_path / "r.csv")[0] == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    for part in (
        "62/70",
        "79%-94%",
        "larger than chance",
        "could be chance",
        "35 tickets",
        "no bill",
    ):
        assert part in page
    assert "T-88142: the outcome is ask_customer" in page and "get_order(LK-649434)" in page
    assert [link[:15] for link in re.findall(r'(?:src|href)="(.*?)"', page)] == [
        "data:image/png;"
    ] * 4
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines(True)))
    assert len(rows) == 70 * 22


@pytest.mark.parametrize("mask", [True, False])
def test_peoples_words_stay_words_and_are_masked_by_default(cli, server, tmp_path, mask):
    hostile = completion(
        HOSTILE, [tool_call("propose", HAND_OVER | {"reply": HOSTILE, "rule": HOSTILE})]
    )
    server.reply = lambda body: (200, hostile)
    task = {"customer_id": "C-50533", "text": HOSTILE, "expected": {"outcome": "reply_only"}}
    tasks = [task | {"task_id": f"<b>{n}", "slice": f"$x^{{$<i>{n}"} for n in (1, 2)]
    words = ["--tasks", write_lines(tmp_path / "t.jsonl", tasks), "--base-url", server.url]
    words += ["--model", "$m^{$<u>", "--design", "agent", "--design", "fixed"]
    words += ["--report", tmp_path / "r.html", "--csv", tmp_path / "r.csv"]
    status, out, _ = cli("compare", *words, *["--no-mask"] * (not mask))
    page, sheet = ((tmp_path / name).read_text("utf-8-sig") for name in ("r.html", "r.csv"))
    page = re.sub(r'base64,[^"]*', "", page)
    assert status == 0 and "\x1b" not in out + page + sheet
    assert not re.search("<script|<i>|<u>|<b>1", page) and "&lt;script&gt;" in page
    assert not any(cell.startswith("=") for row in csv.reader(sheet.splitlines()) for cell in row)
    for detail in "mail.example.org", "7946", "4111":
        assert (detail in page, detail in sheet) == (not mask, not mask)
    assert ("not masked" in page) == mask


def test_a_slip_cannot_overwrite_somebodys_tickets(cli, tmp_path):
    (path := tmp_path / "tickets.csv").write_text("task_id,customer_id,text\n1,C,Hi", "utf-8")
    for option in "--csv", "--report":
        status, _, error = cli("compare", "--tasks", path, option, path)
        assert status == 2 and "Choose another name" in error
        for _ in range(2):  # but it may replace its own earlier file
            assert cli("compare", "--tasks", path, option, tmp_path / option)[0] == 0
    assert path.read_text("utf-8").endswith("Hi")


@pytest.mark.parametrize(
    "detail",
    [
        *PRIVATE,
        "555-0142",
        "(503) 555-0142",
        "06.12.34.56.78",
        "4111-1111-1111-1111",
        "378282246310005",
        "030/123 456",
        "555\u2212867\u22125309",
        "4111  -  1111  -  1111  -  1111",
    ],
)
def test_a_detail_is_masked_whole(detail):
    assert re.fullmatch(r"Call \[(number|e-mail)\]\.", masked(f"Call {detail}."))


def test_ids_dates_and_amounts_are_kept():
    text = "LK-640436 (2), PAY-723562 and C-50533, on 2026-10-05 2026-10-13: 12345.67 and 6.95."
    assert masked(text) == text and masked("on 09/10/2026") == "on 09/10/2026"
    assert masked("Tel-01632 960123") == "Tel-[number]"


def test_a_column_that_was_added_to_the_results_is_kept(cli, tmp_path):
    words = "compare", "--design", "fixed", "--csv", (path := tmp_path / "results.csv")
    cli(*words)
    ours = path.read_bytes()
    for theirs in ours.replace(b"\r\n", b",notes\r\n", 1), ours.rstrip() + b",call them\r\n":
        path.write_bytes(theirs)
        assert cli(*words)[0] == 2 and path.read_bytes() == theirs
