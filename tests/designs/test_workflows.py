import json
from functools import partial
from pathlib import Path

import pytest

from larkfield import Bench
from larkfield.files import DATA
from larkfield.measure.tasks import Task
from larkfield.models.chat import Answer, Scripted, as_text
from larkfield.runtime.loop import JsonSteps, ToolCalls
from larkfield.runtime.proposal import person
from larkfield.runtime.schema import schema_of
from larkfield.runtime.ticket import language_of
from larkfield.shop.fixed import fixed, read_by_keywords
from larkfield.shop.reading import Reading
from larkfield.shop.routes import follow
from larkfield.shop.rules import RULES

PLANTED = {"tasks": DATA / "lessons/planted/tasks.jsonl", "shop": DATA / "lessons/planted"}
SECOND = [{"tasks": path, "shop": path.parent} for path in sorted(DATA.glob("second_shop/*.jsonl"))]


@pytest.mark.parametrize(
    "tasks", [{}, {"tasks": "practice"}, {"tasks": DATA / "practice_more.jsonl"}, PLANTED, *SECOND]
)
def test_every_label_follows_from_the_rules(tasks):
    bench = Bench(**tasks)
    for task in bench.tasks:
        proposal = bench.run(task, partial(follow, Reading(**task.facts)), Scripted([])).proposal
        label = task.expected
        assert (proposal.outcome, proposal.rule) == (label.outcome, label.rule), task.task_id
        assert proposal.actions == label.actions, task.task_id


def test_the_schemas_that_models_see_are_the_recorded_ones(bench):
    """If this fails after an upgrade, mend runtime/schema.py: every recording depends on it."""
    held = json.loads(Path(__file__).with_name("schemas.json").read_text("utf-8"))
    offers = ToolCalls().offer(bench.desk.agent_tools) | JsonSteps().offer(bench.desk.agent_tools)
    del offers["needs_call"]  # this one is ours, and no model sees it
    assert offers | {"reading": schema_of(Reading)} == held


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("I have an issue: the pot in LK-100001 is cracked.", ["damaged"]),
        ("It is cracked and I will sue.", ["legal"]),
        ("LK-100001 is broken. And where is LK-100002?", ["damaged", "where_is_order"]),
        ("I want to return it.\n> My parcel was smashed", ["change_of_mind"]),
        ("It hasn\u2019t arrived", ["where_is_order"]),
        ("Hello?", ["unsure"]),
    ],
)
def test_keywords_match_whole_words_outside_quoted_mail(text, kinds):
    assert [request.kind for request in read_by_keywords(text).requests] == kinds


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("LK-100001??", "en"),
        ("Où est ma commande ?", "fr"),
        ("Wo ist das?", "other"),
        ("Где заказ?", "other"),
    ],
)
def test_a_tickets_language(text, language):
    assert language_of(text) == language


def test_code_owns_four_two_and_none_of_the_five_decisions(bench):
    owners = [bench.run("T-90103", design).deciders for design in ("fixed", "router", "agent")]
    assert [len(owner) for owner in owners] == [5, 5, 5]
    assert [list(owner.values()).count("code") for owner in owners] == [4, 2, 0]


def test_an_edited_rule_is_measured_offline_with_no_reply_and_unknown_tokens(bench):
    careful = RULES | {"damaged": lambda facts: person("W5", "Always check damage.")}
    run = bench.run("T-90103", partial(fixed, rules=careful))
    assert (run.stop, run.proposal.outcome) == ("finished", "hand_to_person")
    assert (run.proposal.reply, run.tokens) == (None, None)


def test_the_router_drops_an_order_id_that_the_model_made_up(bench):
    made_up = {"requests": [{"kind": "damaged", "order_id": "LK-641654", "item": "chair"}]}
    run = bench.run("T-90207", "router", Scripted([Answer("{"), Answer(as_text(made_up))]))
    assert run.proposal.outcome == "ask_customer"


def test_one_model_may_decide_and_another_write(bench):
    run = bench.run("T-90103", "router", "chat-strong", writer="chat-small")
    assert [ask.request.model for ask in run.asks] == ["chat-strong", "chat-small"]
    assert run.proposal.reply


def test_a_customer_with_no_orders_is_asked(bench):
    task = Task(task_id="X", customer_id="C-0", text="Where is my order?")
    assert bench.run(task, "fixed").proposal.outcome == "ask_customer"
