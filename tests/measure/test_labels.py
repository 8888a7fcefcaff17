"""A few labels: which are asked for, and what may be said from them."""

import json
import random

import pandas as pd
import pytest
from helpers import write_lines

from larkfield import Answer, Bench, Labeller, Scripted, compare, frames, plots
from larkfield.measure import labels
from larkfield.measure.statistics import estimate

TWO = [("fixed", "chat-strong", 1), ("router", "chat-strong", 1)]
CHOICE = "--design", "fixed", "--design", "router", "--model", "chat-strong"


def labelled_only(bench, ids):
    return Bench([t if t.task_id in ids else t.edited(expected=None) for t in bench.tasks])


def true_label(task):
    actions = [action.model_dump(mode="json") for action in task.expected.actions]
    return {"outcome": task.expected.outcome, "actions": actions}


@pytest.fixture
def unlabelled(bench, tmp_path):
    return write_lines(tmp_path / "t.jsonl", [vars(task.ticket) for task in bench.tasks])


def test_disagreements_alone_give_a_ranking_and_no_rate(cli, bench, tmp_path):
    disputed = compare(bench, TWO).disputed
    records = [
        vars(t.ticket) | {"expected": true_label(t) if t.task_id in disputed else None}
        for t in bench.tasks
    ]
    own = "--tasks", write_lines(tmp_path / "t.jsonl", records)
    for line in cli("compare", *own, *CHOICE, "--json")[1].splitlines():
        assert (json.loads(line)["rate"], json.loads(line)["interval"]) == (None, None)
    out = " ".join(cli("compare", *own, *CHOICE)[1].split())
    assert "Most often right: router on chat-strong" in out
    for said in out, " ".join(cli("eval", *own, "--design", "fixed")[1].split()):
        assert "no success rate" in said and "%-" not in said
    plot = plots.success(frames.frame(compare(labelled_only(bench, disputed), TWO).scores))
    assert plot.numbers.count("no rate") == 2


def test_each_group_counts_by_its_size(bench):
    whole = compare(bench, TWO)
    fixed = whole.complete["fixed on chat-strong"]
    disputed = [s for s in fixed if s.task.task_id in whole.disputed]
    rest = [s for s in fixed if s.task.task_id not in whole.disputed]
    part = compare(labelled_only(bench, {s.task.task_id for s in disputed + rest[:10]}), TWO)
    right = sum(s.success for s in disputed) + sum(s.success for s in rest[:10]) * len(rest) / 10
    assert part.summaries[0]["rate"] == pytest.approx(right / 70)
    assert f"about {right / 70:.0%}" in plots.success(frames.frame(part.scores)).numbers


@pytest.mark.parametrize("each", [5, 10, 30])
@pytest.mark.parametrize(
    ("tickets", "share", "if_disputed", "if_not"),
    [(25, 0.5, 0.05, 0.95), (70, 0.35, 0.1, 0.87), (1000, 0.04, 0.5, 0.98), (1000, 0.3, 1, 0.7),
     (1000, 0.2, 0, 0.5), (1000, 0.7, 0.5, 1)],
)  # fmt: skip
def test_the_interval_holds_the_true_rate(each, tickets, share, if_disputed, if_not):
    chance, held, trials = random.Random(1), 0, 2000
    for _ in range(trials):
        disputed = chance.binomialvariate(tickets, share)
        right, weights = [], []
        for size, rate in (disputed, if_disputed), (tickets - disputed, if_not):
            right += [chance.random() < rate for _ in range(min(each, size))]
            weights += [size / min(each, size) for _ in range(min(each, size))]
        _, low, high = estimate(right, weights)
        held += low <= share * if_disputed + (1 - share) * if_not <= high
    # With a handful of labels, Wilson's interval itself dips this low at some rates.
    assert held / trials >= (0.945 if each == 30 else 0.915)


def test_saved_labels_count_at_once_and_also_for_one_design(bench, unlabelled):
    mine = Bench(unlabelled)
    runs = compare(mine, TWO).complete.values()
    offers, disputed = labels.offers(runs, 8), labels.disputed_in(runs)
    assert [offer.task.task_id in disputed for offer in offers] == [True, False] * 8
    labels.note_groups(runs)
    for offer in offers:
        labels.save_label(labels.key_of(offer.task), true_label(bench.task(offer.task.task_id)))
    both, alone = compare(mine, TWO), compare(Bench(unlabelled), TWO[:1])
    assert both.summaries[0]["labelled"] == 16
    assert alone.summaries[0]["interval"] == both.summaries[0]["interval"]
    low, high = both.summaries[0]["interval"]
    assert low < 42 / 70 < high
    again = labels.offers(both.complete.values())
    assert {o.task.task_id for o in again}.isdisjoint(o.task.task_id for o in offers)


def test_a_saved_label_is_for_one_tickets_words_and_replaces_no_given_label(bench):
    task = bench.task("T-90103")
    for outcome in "reply_only", "ask_customer":
        labels.save_label(labels.key_of(task), {"outcome": outcome})
    blank = task.edited(expected=None)
    assert Bench([blank]).tasks[0].expected.outcome == "ask_customer"
    assert Bench([blank.edited(text="Another ticket")]).tasks[0].expected is None
    assert Bench([task]).tasks[0].expected == task.expected


def test_a_label_with_only_an_outcome_counts_wrong_changes(cli, bench, tmp_path):
    ticket = vars(bench.task("T-90103").ticket)
    records = [ticket | {"task_id": o, "expected_outcome": o} for o in ("reply_only", "resolve")]
    words = "eval", "--design", "fixed", "--tasks", write_lines(tmp_path / "t.jsonl", records)
    runs = [json.loads(line) for line in cli(*words, "--json")[1].splitlines()]
    assert [(r["wrong_change"], r["dollars_at_stake"]) for r in runs] == [(True, 89), (None, None)]
    assert " 1+ " in cli(*words)[1]


def test_a_sheet_goes_out_and_comes_back_as_a_workbook(cli, bench, unlabelled, tmp_path):
    words, path = ("--tasks", unlabelled, *CHOICE), tmp_path / "sheet.csv"
    assert "10 tickets" in cli("label", "export", path, *words, "--count", 5)[1]
    assert "router" not in path.read_text("utf-8")
    sheet = pd.read_csv(path, dtype=str).fillna("")
    sheet.loc[:3, "right"] = ["b", "Hand to person", "resolve", "Z"]
    reship = {"tool": "reship_item", "order_id": "LK-640436", "sku": "PLANTER", "quantity": 1}
    sheet.loc[2, "expected_actions"] = json.dumps([reship])
    sheet.to_csv(path, index=False)
    status, _, error = cli("label", "import", path)
    assert status == 2 and "row 5: under right, give a letter alone (A)" in error
    assert not any(task.expected for task in Bench(unlabelled).tasks)
    assert "may hold your answers" in cli("label", "export", path, *words, "--count", 5)[2]
    sheet.loc[3, "right"] = ""
    sheet[::-1].to_excel(path := tmp_path / "back.xlsx", index=False)
    assert cli("label", "import", path, *words)[1].startswith("3 labels")
    assert [labels.in_short(Bench(unlabelled).task(n).expected) for n in sheet["ticket"][:3]] == [
        sheet["B"][0],
        "hand_to_person",
        "resolve; reship_item(order_id=LK-640436, sku=PLANTER, quantity=1)",
    ]


def test_no_design_has_a_place_of_its_own_among_the_proposals(unlabelled):
    offers = labels.offers(compare(Bench(unlabelled), TWO).complete.values())
    first = [o.proposals[0] is o.scores[0].run.proposal for o in offers if len(o.proposals) > 1]
    assert 0.25 < sum(first) / len(first) < 0.75


def test_the_widget_saves_each_answer_and_lets_you_change_it(unlabelled):
    view = Labeller(compare(Bench(unlabelled), TWO))
    offer = view.offers[0]

    def saved():
        return labels.in_short(Bench(unlabelled).task(offer.task.task_id).expected)

    view.choices.children[1].children[0].click()
    assert saved() == labels.in_short(offer.proposals[1]) and "Ticket 2" in view.about.value
    view.back.click()
    view.form.adders[0].click()
    view.save.click()
    assert "Not saved" in view.result.value and saved() == labels.in_short(offer.proposals[1])
    view.go_to(0)
    view.form.fields["outcome"].value = "ask_customer"
    view.save.click()
    assert saved() == "ask_customer"


def test_a_design_that_only_stops_makes_no_ticket_disputed(bench):
    two = [("fixed", "chat-strong", 1), ("router", "chat-strong", 1)]
    babbles = ("guarded", Scripted([Answer("?")] * 210), 1)
    assert compare(bench, [*two, babbles]).disputed == compare(bench, two).disputed
