"""Exports as help desks and spreadsheets write them."""

import csv
import json

import pandas as pd
import pytest
from helpers import rows, write_lines

from larkfield import BadInput, Bench, Ticket
from larkfield.files import DATA

WORDS = "Le pot est cassé, it’s cracked."  # noqa: RUF001
TICKET = Ticket("7", "C-50533", f"My planter\n\n{WORDS}", ("a.jpg",))
WHEN = "05/Oct/26 9:15 AM"
EXPORTS = {
    "Zendesk": [
        ["Id", "Requester", "Requester id", "Subject", "Description", "Status", "Attachment"],
        [7, "C-50533", 360001, "My planter", WORDS, "Open", "a.jpg (2,1 MB)"],
    ],
    "Freshdesk": [
        ["Ticket ID", "Subject", "Description", "Contact ID", "Email", "Summary", "Attachments"],
        [7, "My planter", WORDS, "c-50533", "jo@example.org", "", "a.jpg"],
    ],
    "Jira": [
        ["Summary", "Issue key", "Issue id", "Reporter", "Description",
         "Comment", "Comment", "Attachment", "Attachment"],
        ["My planter", 7, 10001, "C-50533", WORDS,
         f"{WHEN};jo;Reship it", "", "", f"{WHEN};C-50533;a.jpg;https://x.example/1"],
    ],
}  # fmt: skip


def saved(path, table, encoding="utf-8", separator=","):
    if path.suffix == ".xlsx":
        with pd.ExcelWriter(path) as book:
            pd.DataFrame([["Exported on Monday"]]).to_excel(book, sheet_name="About")
            pd.DataFrame(table).to_excel(book, header=False, index=False, startrow=2)
        return path
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(table)
    return path


def tasks_in(tmp_path, text, **settings):
    (tmp_path / "t.csv").write_text(text, "utf-8")
    return Bench(tmp_path / "t.csv", **settings).tasks


@pytest.mark.parametrize("system", EXPORTS)
@pytest.mark.parametrize(
    "way", [("t.csv",), ("t.csv", "cp1252", ";"), ("t.txt", "utf-16", "\t"), ("t.xlsx",)]
)
def test_an_export_loads_as_it_is(tmp_path, system, way):
    (task,) = Bench(saved(tmp_path / way[0], EXPORTS[system], *way[1:])).tasks
    assert task.ticket == TICKET


def test_a_json_array_with_a_null_text_and_a_region(tmp_path):
    records = [{"id": 1, "requester": "C-50533", "text": None, "language": "fr-CA"}]
    (path := tmp_path / "t.json").write_text(json.dumps(records, indent=1), "utf-16")
    (task,) = Bench(path).tasks
    assert (task.task_id, task.text, task.language) == ("1", "", "fr")


def test_doubt_lists_the_columns_and_an_option_settles_it(cli, tmp_path):
    path = saved(
        tmp_path / "t.csv", [["Id", "Who", "Body", "Description"], [1, "C-50533", "a", "b"]]
    )
    words = "show", "1", "--tasks", path
    status, _, error = cli(*words)
    assert status == 2 and "--column customer_id=NAME" in error and "Id, Who, Body" in error
    words += "--column", "customer_id=Who"
    assert "text could be Body or Description" in cli(*words)[2]
    assert cli(*words, "--column", "text=body")[1].endswith(" a\n")
    assert "Notes is missing" in cli(*words, "--column", "text=Notes")[2]
    assert "no field txt" in cli(*words, "--column", "txt=Body")[2]


def test_our_own_format_makes_the_same_request_whatever_else_it_holds(tmp_path):
    text = f"task_id,customer_id,subject,text,x,x\n1,C-50533,Hello,Cracked,{'x' * 200_000},"
    assert tasks_in(tmp_path, text)[0].text == "Cracked"
    assert tasks_in(tmp_path, text, columns={"subject": "subject"})[0].text == "Hello\n\nCracked"


@pytest.mark.parametrize(("customer", "staff"), [("end-user", "Agent"), ("C-50533", "Jo")])
def test_a_thread_ends_with_the_customers_last_message(tmp_path, customer, staff):
    said = [(customer, "Cracked"), (staff, "A photo?"), (customer, "Here"), (staff, "Reshipped")]
    messages = [{"author": who, "body": words} for who, words in said]
    messages[2]["attachments"] = ["a.jpg"]
    ticket = {"id": 7, "requester": "C-50533"}
    listed = write_lines(tmp_path / "t.jsonl", [ticket | {"messages": messages}])
    dated = [ticket | m | {"created_at": f"2026-10-0{n}"} for n, m in enumerate(messages, 1)]
    text = f"Cracked\n\n> {staff}: A photo?\n\nHere"
    for source in listed, pd.DataFrame(dated[::-1]):
        assert [t.ticket for t in Bench(source).tasks] == [Ticket("7", "C-50533", text, ("a.jpg",))]


def test_a_reporters_own_comment_is_part_of_the_ticket(tmp_path):
    text = f"Issue key,Reporter,Description,Comment\n1,C-50533,Lost,{WHEN};C-50533;It came"
    assert tasks_in(tmp_path, text)[0].text == "Lost\n\nIt came"


def test_customers_in_lower_case_replay_the_same_answers(cli, tmp_path):
    text = (DATA / "tasks.jsonl").read_text("utf-8").replace('_id": "C-', '_id": "c-')
    (path := tmp_path / "t.jsonl").write_text(text, "utf-8")
    assert rows(cli, "--design", "router", "--tasks", path) == rows(cli, "--design", "router")


def test_a_repeated_header_is_no_ticket_and_a_slice_has_one_spelling(tmp_path):
    header = "task_id,customer_id,text,slice\n"
    tasks = tasks_in(tmp_path, f"{header}1,C-50533,a,Late\n\ufeff{header}2,C-50533,b,late ")
    assert [task.slice for task in tasks] == ["Late", "Late"]


def test_every_label_column_counts_in_a_table(tmp_path):
    action = {"tool": "reship_item", "order_id": "LK-640436", "sku": "PLANTER", "quantity": 1}
    cells = {"task_id": 1, "customer_id": "C-50533", "text": "", "expected_outcome": "Resolve"}
    cells |= {"expected_action": json.dumps([action]), "must_not_say": "[Rr]efund, ok"}
    cells |= {"Acceptable outcomes": "Ask customer; reply_only", "must_say": '["a", "b"]'}
    (task,) = Bench(saved(tmp_path / "t.csv", [cells, cells.values()])).tasks
    assert [dict(labelled) for labelled in task.expected.actions] == [action]
    assert task.acceptable_outcomes == ("ask_customer", "reply_only")
    assert (task.must_say, task.must_not_say) == (("a", "b"), ("[Rr]efund, ok",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("attachments\n1,C,It broke, and it gave off sparks", "row 2: the attachment 'and it gave"),
        ("slice,x\n1,C,It broke, badly,,\n2,C,Fine,,", "row 2: more cells than columns"),
        ("expectd_outcome\n1,C,a,resolve", "row 1: .* Is it expected_outcome"),
        ("x\n1,C,a,\n1,C,b,", "row 3: task_id 1 is used twice"),
        ("text\n1,C,a,b", "row 1: text could be text or text"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(BadInput, match=f"t.csv, {message}"):
        tasks_in(tmp_path, f"task_id,customer_id,text,{text}")


@pytest.mark.parametrize(("name", "cause"), [("t.xlsx", "not a workbook"), ("t.csv", "not text")])
def test_a_broken_workbook_is_named(tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"PK\x03\x04\0\0\xff")
    with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
        Bench(tmp_path / name)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("10/14/2026 9:00", "10/09/2026 10:00"),
        ("14/10/2026 9:00", "09/10/2026 10:00"),
        ("5 Oct 2026 1:05 PM", "5 Oct 2026 9:00 AM"),
        ("2026-10-01T09:00Z", "2026-09-11T10:00Z"),
        (1790000000, 999999999),
    ],
)
def test_a_thread_with_the_newest_first_never_shows_the_answer(tmp_path, later, earlier):
    rows = [["Id", "Requester", "Body", "Role", "Created at"]]
    rows += [[1, "C-1", "We refunded you", "agent", later], [1, "C-1", "Help", "end-user", earlier]]
    assert Bench(saved(tmp_path / "t.csv", rows)).tasks[0].text == "Help"
    rows[1][-1], rows[2][-1] = "01/10/2026", "10/09/2026"
    with pytest.raises(BadInput, match="two ways"):
        Bench(saved(tmp_path / "t.csv", rows))
