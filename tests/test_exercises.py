"""Each check passes right answers, refuses near misses, and says what to mend."""

import inspect
from functools import cache

import pytest
from cells import code_of, printed_by, run_notebook
from IPython.core.interactiveshell import InteractiveShell

from larkfield.lessons import exercises
from larkfield.lessons.course import EXERCISES

# For each exercise, edits that make its solution wrong. The first wording is the solution's.
MUTATIONS = {
    "01-count": [
        ("return len(made)", "return sum(len(e.decides) for e in run.events if e.by == 'model')"),
        ('== "model"', '== "code"'),
        ('event.by == "model"', "True"),
        ("made.update(event.decides)", "made.add(event.decides)"),
        ("made.update(event.decides)", "made.update(event.decides[:1])"),
    ],
    "02-rule": [
        ("> 30", ">= 30"),
        ("> 30", "> 31"),
        ("> 30", "== 31"),
        ("facts.request.used", "False"),
        ("not facts.item.returnable", "facts.days < 5 and not facts.item.returnable"),
        ("sku=facts.sku", "sku='PLANTER'"),
        ('reason="change_of_mind"', 'reason="damaged"'),
    ],
    "02-keywords": [
        ("['nick']", "['nick', 'photo']"),
        ("['craked', 'gash']", "[]"),
        ("['nick']", "['nick', 'LK-640436']"),
        ("['craked', 'gash']", "['craked', 'gash', 'order']"),
    ],
    "03-second-opinion": [
        ("model_kinds & keyword_kinds", "model_kinds == keyword_kinds"),
        ("model_kinds & keyword_kinds", "set(by_model.requests) & set(by_keywords.requests)"),
        (
            "model_kinds & keyword_kinds",
            "model_kinds <= keyword_kinds or model_kinds >= keyword_kinds",
        ),
        ('keyword_kinds == {"unsure"}', "False"),
        ("in by_model.requests", "in by_model.requests[:1]"),
        ("return by_model", "return by_keywords"),
    ],
    "04-loop": [
        ("[call, run_tool(call)]", "[run_tool(call)]"),
        ("[call, run_tool(call)]", "[run_tool(call), call]"),
        ("history += [", "history = [ticket, "),
        ('== "propose"', '== "propose" and _ < 4'),
        ("range(5)", "range(4)"),
        ("range(5)", "range(6)"),
        ("return None", "return call"),
        ("return call", "return run_tool(call) and call"),
        ("return call", "return call.name"),
    ],
    "04-tool": [
        ("sku not in STOCK", "not STOCK.get(sku)"),
        ('"not_found", "No product has that SKU."', '"oops", ""'),
        ('"not_found"', '"timeout"'),
        ('"No product has that SKU."', '" "'),
        ("sku not in STOCK", "sku == 'UNICORN'"),
        ("sku: str", "sku"),
    ],
    "05-fits": [
        ("action.amount <=", "action.amount <"),
        ("<= order.total", "< order.total + 1"),
        ("action.quantity <=", "action.quantity =="),
        ("bought.get(action.sku, 0)", "bought.get(action.sku, 1)"),
        ("in order.items", "in order.items[:1]"),
        ("item.sku: item.quantity", "item.sku: 1"),
        ("return action.sku in bought", "return True"),
        ("return False", "return True"),
    ],
    "06-per-success": [
        ("runs.groupby", 'runs[runs["success"]].groupby'),
        ('totals["success"]', "70"),
        ('totals["tokens"] /', '70 * runs.groupby("pair")["tokens"].mean() /'),
        ('groupby("pair")', 'groupby("design")'),
    ],
    "07-pass-k": [
        ("comb(sum(runs), k) / comb(len(runs), k)", "(sum(runs) / len(runs)) ** k"),
        ("comb(sum(runs), k) / comb(len(runs), k)", "all(runs[:k])"),
        ("comb(len(runs), k)", "max(comb(3, k), 1)"),
        ("sum(chances) / len(chances)", "(min(chances) + max(chances)) / 2"),
    ],
    "08-majority": [
        ("> len(votes) / 2", ">= len(votes) / 2"),
        ("count > len(votes) / 2", "[*Counter(votes).values()].count(count) == 1"),
        ("count > len(votes) / 2", "count >= 2"),
        ("count > len(votes) / 2", "count == len(votes)"),
        ("return leader", "return votes[0]"),
    ],
    "09-past": [
        ('sku="PLANTER"', 'sku="BENCH"'),
        ('reason="change_of_mind"', 'reason="damaged"'),
        (")]", '), Refund(order_id="LK-640436", amount=89, reason_code="RFD-DAMAGE")]'),
        (")]", ")] * 2"),
    ],
    "10-once": [
        ("operation not in payments", "amount not in payments.values()"),
        ("operation not in payments", "not payments.get(operation)"),
        ("operation not in payments", "True"),
        ("payments[operation] == amount", "payments[operation] >= amount"),
        ("payments[operation] == amount", "amount in payments.values()"),
    ],
    "11-mark": [
        ('replace("<", "&lt;")', 'replace("</data>", "")'),
        ('replace("<", "&lt;")', "split()[-1]"),
        ('replace("<", "&lt;")', 'split("<")[0]'),
        ('replace("<", "&lt;")', 'replace("<", "&lt;", 1)'),
        ('replace("<", "&lt;")', 'replace("<", "&lt;").replace(" ", "")'),
        ('replace("<", "&lt;")', 'replace("</", "&lt;/")'),
    ],
    "12-forget": [
        ("key[0] == customer_id", "key[0].startswith(customer_id)"),
        ("key[0] == customer_id", "customer_id in key"),
        ("key[0] == customer_id", "key[0] == 'C-1'"),
        ("del notes[key]", "return notes.pop(key)"),
        ("del notes[key]", "notes[key] = None"),
    ],
    "13-tickets": [("n += 1", "n += 10"), ("n = 1", "n = 20"), (">= 0.05", ">= 0.1")],
    "14-scorer": [
        (' and not call.result.startswith("Error")', ""),
        ('not call.result.startswith("Error")', '"Error" not in call.result'),
        ("call.tool in WRITES and ", ""),
        ("len(made) == len(expected) and", ""),
        ("len(made) == len(expected)", "made == expected"),
        ("made.count(write) == expected.count(write)", "write in expected"),
        ("made.count(write) == expected.count(write)", "repr(write) in repr(expected)"),
        (
            "made.count(write) == expected.count(write)",
            "write in expected and not expected.remove(write)",
        ),
    ],
    "15-weighted": [
        ("size * sum(rights) / len(rights)", "size * sum(rights)"),
        ("total += size *", "total += sum(mix.values()) / len(mix) *"),
        ("sum(mix.values())", "len(results)"),
        ("return total", "return 100 * total"),
        ("sum(rights) / len(rights)", "rights[0]"),
    ],
}
OTHER_RIGHT_ANSWERS = [
    ("04-loop", "history += [call, run_tool(call)]", "history += [call, _ < 4 and run_tool(call)]"),
    ("05-fits", "return action.sku in bought", "return bought.get(action.sku)"),
    (
        "06-per-success",
        'totals["tokens"] / totals["success"]',
        "dict(totals.tokens / totals.success)",
    ),
    ("09-past", "my_actions = [", "my_actions += ["),
    ("11-mark", '"&lt;"', '""'),
]
SLIPS = [
    ("02-keywords", "['craked', 'gash']", '"gash"', "letter by letter"),
    ("02-keywords", "+= ['nick']", '= "nick"', "one list of strings"),
    ("02-keywords", "['danger'] +=", "['dangers'] =", "no kind 'dangers'"),
    ("02-rule", "[label]", "label", "Write `[label]`"),
    ("02-rule", "return resolve", "resolve", "Is a `return` missing?"),
    ("02-rule", "facts.days", "facts.day", "An unused PLANTER on day 3: Your code raised"),
    ("08-majority", "most_common(1)[0]", "most_common(1)", "The votes A, A, A: Your code raised"),
    ("09-past", ")]", ")][0]", "in square brackets"),
    ("11-mark", 'return "<data>"', 'return text.strip  # "', "brackets that call it"),
]
names_in = cache(run_notebook)


def solution(name, right="", wrong=""):
    source = inspect.cleandoc(EXERCISES[name].solution)
    assert right in source
    return source.replace(right, wrong)


def verdict(name, answer):
    """What the notebook's check says, once the answer has run under the starter."""
    cells, names = code_of(name[:2]), dict(names_in(name[:2]))
    (starter,) = (c for c in cells if f"exercise:{name}" in c["metadata"].get("tags", []))
    (check,) = (c for c in cells if f'check("{name}"' in c["source"])
    return printed_by(f"{starter['source']}\n{answer}\n{check['source']}", names)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_and_no_starter_or_mutation_does(name):
    assert verdict(name, solution(name)).startswith("✓ Passed")
    for attempt in "", *(solution(name, *edit) for edit in MUTATIONS[name]):
        said = verdict(name, attempt)
        assert said.startswith("✗ Not yet") and "raised" not in said, attempt


@pytest.mark.parametrize(("name", "ours", "theirs"), OTHER_RIGHT_ANSWERS)
def test_another_right_answer_passes(name, ours, theirs):
    assert verdict(name, solution(name, ours, theirs)).startswith("✓ Passed")


@pytest.mark.parametrize(("name", "right", "slip", "advice"), SLIPS)
def test_a_slip_gets_advice(name, right, slip, advice):
    assert advice in verdict(name, solution(name, right, slip))


@pytest.mark.parametrize("name", EXERCISES)
def test_neither_the_solution_nor_a_crash_breaks_the_cells_below(name):
    answer = solution(name).removeprefix("def ").partition("(")[0].split()[0]
    for attempt in solution(name), f"def {answer}(*_): raise ValueError":
        assert run_notebook(name[:2], **{name: attempt})[answer]


def test_a_crash_names_its_line_and_a_syntax_error_is_not_passed_over(monkeypatch, capsys):
    shell = InteractiveShell(user_ns={"__name__": "__main__", "exercise": EXERCISES["10-once"]})
    monkeypatch.setattr(exercises, "get_ipython", lambda: shell)
    for answer, advice in [
        ("def pay(payments, op, amount):\n    payments[op] += 1", "this line: payments[op] += 1"),
        ("def pay(payments, op, amount):\n    return [op", "Is a bracket"),
    ]:
        shell.run_cell(answer)
        capsys.readouterr()
        shell.run_cell("exercise.check(pay)")
        assert advice in capsys.readouterr().out
