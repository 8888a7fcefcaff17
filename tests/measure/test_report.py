"""The report and the CSV file, as `larkfield compare` writes them."""

import csv
import html
import re
from datetime import date
from typing import Literal

import pytest
from helpers import HAND_OVER, completion, tool_call, write_lines

from larkfield import (
    Action,
    Assumptions,
    Bench,
    HelpDesk,
    Proposal,
    compare,
    recommend,
    write_report,
)
from larkfield.measure.masking import masked
from larkfield.measure.tasks import Expected, Task

PRIVATE = "jo.o'neil+x@mail.example.org", "+44 (0)20 7946 0958", "4111 1111 1111 1111"
HOSTILE = "=cmd|' /C calc'!A0 <script>alert(1)</script> $x^{$ \x1b[2J " + " or ".join(PRIVATE)


FOUR = "--design", "fixed", "--design", "router"


def words_of(path):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", path.read_text("utf-8"))).split())


def test_the_report_answers_first_and_needs_no_other_file(cli, bench, tmp_path):
    own = (
        "--volume",
        700,
        "--mistake-cost",
        10,
        "--hand-over-cost",
        2,
        "--price",
        "chat-strong",
        30,
        90,
    )
    files = "--report", tmp_path / "r.html", "--csv", tmp_path / "r.csv"
    assert cli("compare", *FOUR, "--repeat", 1, *own, *files)[0] == 0
    page, scores = words_of(tmp_path / "r.html"), bench.evaluate("router")
    calls = sum(30 * s.run.tokens_in + 90 * s.run.tokens_out for s in scores) / 1e6
    others = [s for s in scores if s.run.proposal.outcome != "hand_to_person"]
    month = 10 * (calls + 2 * (70 - len(others)) + 10 * sum(not s.success for s in others))
    parts = [
        f"Larkfield? · {date.today()} · 70 tickets from tasks.jsonl",
        "Choose router on chat-strong.",
        "89% (79% to 94%)",
        f"At 700 tickets a month, its cost is about ${month:,.0f}",
        "lead is proven over fixed on chat-small",
        "T-88142 : the wrong outcome Proposed ask the customer Right reship_item(order_id=LK-",
        "fixed : Fixed rules in code",
        "could be chance",
        "$30.00 in and $90.00 out",
    ]
    places = [page.index(part) for part in parts]
    assert places == sorted(places) and "examples until" not in page
    links = re.findall(r'(?:src|href)="(.*?)"', (tmp_path / "r.html").read_text("utf-8"))
    assert [link[:15] for link in links] == ["data:image/png;"] * 3
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines(True)))
    assert len(rows) == 70 * 4


def scripted(wins, losses, unlabelled=0, tickets=40):
    """Two designs with no model: `a` alone is right on `wins` tickets, and `b` on `losses`."""
    label = Expected(outcome="reply_only")
    blank = range(wins + losses, wins + losses + unlabelled)
    tasks = [
        Task(task_id=str(n), customer_id="C-50533", text="", expected=None if n in blank else label)
        for n in range(tickets)
    ]

    def wrong_on(*numbers):
        return lambda ticket, episode: Proposal(
            "ask_customer" if int(ticket.task_id) in numbers else "reply_only", "", ""
        )

    bench = Bench(tasks)
    bench.add(wrong_on(*range(wins, wins + losses)), "a")
    bench.add(wrong_on(*range(wins), *blank), "b")
    return repr(recommend(compare(bench, [("b", "m", 1), ("a", "m", 1)]))).replace("\n", " ")


@pytest.mark.parametrize(
    ("split", "said"),
    [
        ((6, 0), r"^Choose a .* model calls unknown.*lead is proven over b"),
        ((4, 0), r"^Too close to call.* take a .*about 2 more labels.*about 20 more tickets"),
        ((4, 0, 5), r"^Too close to call.*about 2 more labels.*You have 5 such"),
        ((1, 1), r"^Too close to call.*at least 7 more labels"),
        ((0, 0), r"^Too close to call.*no label can part them"),
        ((0, 0, 40), r"^No recommendation yet. No ticket has a label"),
    ],
)
def test_a_lead_is_proven_or_too_close_to_call(split, said):
    assert re.search(said, scripted(*split))


def test_a_cheaper_design_is_not_said_to_be_better(bench):
    compared = compare(bench, [("fixed", "chat-strong", 1), ("agent", "chat-strong", 1)])
    advice = recommend(compared, Assumptions(mistake=0, hand_over=0))
    assert advice.choice == "fixed on chat-strong" and "proven" not in repr(advice)
    assert advice.reasons[-1].startswith("Right more often, but dearer at these prices: agent")


class Credit(Action):
    tool: Literal["credit"] = "credit"
    invoice: str
    note: str = ""


@pytest.mark.parametrize("with_text", [False, True])
def test_a_failure_shows_its_invoices_and_no_personal_detail(tmp_path, with_text):
    words = "Invoice 20260012 is off. My password is hunter2, see https://x.example/?a=Elm+Road"
    label = {"outcome": "resolve", "actions": [{"tool": "credit", "invoice": "INV-20260013"}]}
    ticket = {"task_id": "mia@example.org", "customer_id": "Mia Berg", "expected": label}
    tasks = write_lines(tmp_path / "t.jsonl", [ticket | {"text": f"{words}\nThanks, Jo Lind"}])
    bench = Bench(tasks, desk=HelpDesk("", [], [Credit]))

    @bench.add
    def parrot(ticket, episode):
        """Says it all again."""
        credit = Credit(invoice="20260012", note=ticket.text)
        return Proposal("resolve", ticket.text, ticket.text, [credit], "Jo, is hunter2 new?")

    write_report(compare(bench, [("parrot", "m", 1)]), tmp_path / "r.html", with_text=with_text)
    page = words_of(tmp_path / "r.html")
    assert not re.search(r"hunter2|Elm|example\.org|Mia|Berg|\bJo\b|Lind", page)
    for part in "ticket no. 1", "invoice=20260012", "invoice=INV-20260013", "Says it all again.":
        assert part in page
    assert ("Invoice 20260012 is off" in page) == ("is off" in page) == with_text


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
    status, out, _ = cli("compare", *words, "--with-text" if mask else "--no-mask")
    page, sheet = ((tmp_path / name).read_text("utf-8-sig") for name in ("r.html", "r.csv"))
    page = re.sub(r'base64,[^"]*', "", page)
    assert status == 0 and "\x1b" not in out + page + sheet
    assert not re.search("<script|<i>|<u>|<b><b>", page) and "&lt;script&gt;" in page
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


class Update(Action):
    tool: Literal["update"] = "update"
    value: str


@pytest.mark.parametrize(
    ("value", "is_shown"),
    [("Quimby", False), ("Hunter2xyz", False), ("INV-17", True), ("gold", True)],
)
def test_one_word_is_shown_unless_it_is_just_the_customers(tmp_path, value, is_shown):
    def get_plan() -> str:
        return "gold"

    def obey(ticket, episode):
        episode.read("get_plan")
        return Proposal("resolve", "", "", [Update(value=value)])

    text = "I have gold, on INV-17. Please change it to Quimby, or to Hunter2xyz for now"
    task = Task(task_id="1", customer_id="7", text=text, expected=Expected(outcome="reply_only"))
    desk = HelpDesk("", [get_plan], [Update], worth=lambda action: 0.1, designs=[obey])
    write_report(compare(Bench([task], desk=desk), [("obey", "m", 1)]), tmp_path / "r.html")
    page = words_of(tmp_path / "r.html")
    assert (value in page) == is_shown and "$0.10 at stake" in page
