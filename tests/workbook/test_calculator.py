"""The calculator takes figures as they are typed, and keeps them."""

import pytest
from helpers import words_in

from larkfield import BadInput
from larkfield.lessons.nb06_measure import every_run
from larkfield.workbook.calculator import Calculator, number_in


@pytest.mark.parametrize(
    ("typed", "number"),
    {
        "25,000": 25_000,
        " 25 000 ": 25_000,
        "1,234,567.5": 1_234_567.5,
        "0.4": 0.4,
        "0,4": 0.4,
        "0,075": 0.075,
        "$3": 3,
        "15%": 15,
        "0": 0,
        ".5": 0.5,
        "1e6": 1e6,
    }.items(),
)
def test_a_number_is_read_as_it_was_meant(typed, number):
    assert number_in(typed, "a field") == number


@pytest.mark.parametrize("typed", ["", "-1", "ten", "nan", "inf", "1e99", "1,2,3", "1.000,5"])
def test_anything_else_is_refused_by_its_fields_name(typed):
    with pytest.raises(BadInput, match="a field"):
        number_in(typed, "a field")


def typed_in(calculator, figures):
    for name, typed in figures.items():
        calculator.fields[name].value = typed
    return words_in(calculator.result)


def test_figures_stay_as_typed_at_the_next_sitting_until_they_are_reset():
    figures = {"tickets a month": "25,000", "dollars a mistake": "0", "dollars a hand-over": "0"}
    said = typed_in(Calculator(every_run()), figures)
    assert "Cheapest: fixed on chat-small" in said and "25,000 tickets" in said
    later = Calculator(every_run())
    assert later.fields["tickets a month"].value == "25,000" and words_in(later.result) == said
    later.reset.click()
    assert "Cheapest: agent" in words_in(Calculator(every_run()).result)


def test_a_figure_that_cannot_be_used_leaves_no_stale_winner():
    calculator = Calculator(every_run())
    for figures, message in [
        ({"simple": "many"}, '"simple" holds "many"'),
        (dict.fromkeys(calculator.shares, "0"), "no tickets"),
        ({"tickets a month": "0"}, "more than 0"),
    ]:
        said = typed_in(calculator, figures)
        assert message in said and "Cheapest" not in said


def test_a_tie_names_both_and_an_unknown_cost_never_wins():
    free = {"chat-strong, in": "0", "chat-strong, out": "0"}
    said = typed_in(calculator := Calculator(every_run()), free)
    assert "Cheapest: agent on chat-strong and agent_structured on chat-strong" in said
    calculator.runs = every_run().assign(tokens_in=None).astype({"tokens_in": "Int64"})
    said = typed_in(calculator, {"simple": "1"})
    assert "No design's cost is known" in said and "unknown" in said


def test_a_damaged_file_of_figures_is_named_and_left_alone(home):
    home.mkdir()
    (path := home / "calculator.json").write_text("{mine", "utf-8")
    with pytest.raises(BadInput, match=r"calculator\.json"):
        Calculator(every_run())
    assert path.read_text("utf-8") == "{mine"
