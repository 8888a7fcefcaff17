"""A learner's session in real JupyterLab, in Chromium."""

import json
import re
import shutil
import sys
import urllib.error
import urllib.request
from statistics import fmean

import pytest
from helpers import HAND_OVER, completion, tool_call
from lab import PANEL, command, lab_server, open_notebook, run_all
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1300, "height": 1000})
    page.set_default_timeout(120_000)
    yield page
    page.close()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with lab_server(tmp_path_factory.mktemp("lab")) as address:
        yield address


def widget(page, address, notebook, words):
    open_notebook(page, address, notebook)
    run_all(page)
    return page.locator(".larkfield", has_text=words)


def press(inside, name):
    inside.get_by_role("button", name=name).click()


def test_lab_wants_its_token(address):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{address[0]}/api/contents")


def save(page):
    page.evaluate(f"{PANEL}.context.save()")


def test_answers_outlive_a_reload_and_a_restart_and_nothing_is_spoilt(page, tmp_path):
    notebook, name = page.locator(".jp-Notebook"), "01_who_decides.ipynb"
    first, second, third = (
        page.locator(".jp-OutputArea", has_text=words)
        for words in ("a far larger one", "How many times the fixed", "cannot know that")
    )

    def expect_it_asleep():
        expect(first).to_contain_text("✓ Right. You chose: The same three.")
        expect(second).to_contain_text("✗ Not this time. You chose: About 3 times.")
        expect(third).to_contain_text("Run All Above Selected Cell")
        expect(third).not_to_contain_text("answer")
        expect(notebook).not_to_contain_text("Error displaying widget")

    with lab_server(tmp_path) as address:
        widget(page, address, name, "a far larger one")
        expect(first).not_to_contain_text("The design fixes who decides")
        first.get_by_label("The same three").check()
        press(first, "Commit")
        expect(first).to_contain_text("Right.")
        expect(page.locator("body")).not_to_contain_text("Jupyter news")
        save(page)

        page.reload()
        expect(first.get_by_role("button", name="Committed")).to_be_visible()
        second.get_by_label("About 3 times").check()
        second.get_by_label("About 3 times").press("Enter")
        expect(second).to_contain_text("Not this time.")

        page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        told = "e => getComputedStyle(e, '::before').content.includes('kernel has restarted')"
        page.wait_for_function(told, arg=third.locator(".larkfield").element_handle())
        page.reload()
        expect_it_asleep()
        page.goto("about:blank")
    with lab_server(tmp_path) as address:
        open_notebook(page, address, name)
        expect_it_asleep()
        run_all(page)
        expect(first.get_by_role("button", name="Committed")).to_be_visible()
        expect(third.get_by_role("button", name="Commit")).to_be_visible()


def test_a_notebooks_shell_commands_are_the_workbooks_own(page, address):
    open_notebook(page, address, "12_memory_and_teams.ipynb")
    cell = {"cell_type": "code", "source": "!larkfield show T-80008\n!pip --version"}
    page.evaluate(f"cell => {PANEL}.model.sharedModel.insertCell(0, cell)", cell)
    page.evaluate(f"{PANEL}.content.activeCellIndex = 0")
    command(page, "notebook:run-cell")
    output = page.locator(".jp-OutputArea").first
    expect(output).to_contain_text("where my shed is")
    expect(output).to_contain_text(f"from {sys.prefix}")


def test_step_the_explorer(page, address):
    explorer = widget(page, address, "01_who_decides.ipynb", "Next step")
    cells = f"{PANEL}.model.toJSON().cells.map(cell => cell.cell_type)"
    before, design = page.evaluate(cells), explorer.get_by_label("Design")
    explorer.get_by_text("attached:").click()  # its cell is now the one that a command would hit
    design.press_sequentially("ro")
    expect(design).to_have_value("router")
    assert page.evaluate(cells) == before
    expect(explorer).to_contain_text("Step 0 of 5")
    explorer.get_by_role("button", name="Next step").dblclick()
    explorer.get_by_text("The exact answer").click()
    press(explorer, "Next step")
    expect(explorer).to_contain_text("Step 2 of 5")
    press(explorer, "To the end")
    expect(explorer).to_contain_text("came out right")
    expect(explorer.get_by_text('"kind"').last).to_be_visible()


def test_finish_a_ticket_as_the_model(page, address):
    seat = widget(page, address, "04_agent.ipynb", "Your next call")
    seat.get_by_text("The whole request").click()
    seat.get_by_label("order_id").press_sequentially("LK-647969\n")
    expect(seat).to_contain_text("Welcome to your new home")
    seat.get_by_role("button", name="Send").dblclick()
    expect(seat).to_contain_text("Request 3 of at most 10")
    expect(seat.get_by_text("system (")).to_be_visible()
    seat.get_by_label("Your next call").select_option("propose")
    for row, action in enumerate(["+ reship_item", "+ create_return_label"]):
        press(seat, action)
        seat.get_by_label("sku").nth(row).fill("PLANTER" if row else "planter")
        seat.get_by_label("order_id").nth(row).fill("LK-647969")
    seat.get_by_label("quantity").fill("1")
    press(seat, "Send")
    expect(seat).to_contain_text("In reship_item, sku is planter, and it should be PLANTER.")
    expect(seat).to_contain_text("3 to the model")
    expect(seat).not_to_contain_text("In create_return_label")


def test_the_board_says_why_in_view_and_a_recommendation_stays_text(page, address):
    page.set_viewport_size({"width": 1280, "height": 720})
    board = widget(page, address, "06_measure_70_tasks.ipynb", "open_ended")
    board.evaluate("board => board.scrollIntoView()")
    board.get_by_title("T-88142").click()
    expect(board.get_by_text("and it should be resolve").first).to_be_in_viewport()

    mine = page.locator(".jp-RawCell .cm-content")
    mine.fill("The router costs $1.48 and the agent $5.70.")
    mine.press("Shift+Enter")
    save(page)
    page.reload()
    expect(mine).to_have_text("The router costs $1.48 and the agent $5.70.")
    ours = page.locator("p", has_text="I recommend the agent on the large model")
    expect(ours).to_have_count(1)
    expect(ours).to_be_hidden()


def test_approve_a_refund_in_the_right_role(page, address):
    view = widget(page, address, "10_approval_and_recovery.ipynb", "T-89822")
    press(view, "Approve")
    expect(view).to_contain_text("may approve up to 100.00")
    view.get_by_label("Your role").select_option("team lead")
    press(view, "Approve")
    expect(view).to_contain_text("✓ Approved and carried out.")


def stand_in(body):
    """A scripted model. As the agent it hands every ticket over; as the router it sees a login."""
    if "tools" in body:
        return 200, completion(tool_calls=[tool_call("propose", json.dumps(HAND_OVER))])
    step = {"step": {"tool": "cannot_log_in", "arguments": {}}}
    step["requests"] = [{"class": "cannot_log_in"}]  # the same, as guarded asks for it
    return 200, completion(json.dumps(step) if "response_format" in body else "We are on it.")


def retype(page, old, new):
    page.evaluate(
        f"""([old, typed]) => {{
            const cell = {PANEL}.model.sharedModel.cells.find(c => c.source.includes(old));
            cell.source = cell.source.replace(old, typed);
        }}""",
        [old, new],
    )


def test_from_an_unlabelled_export_to_a_report(page, server, tmp_path):
    server.reply, folder = stand_in, tmp_path / "home"
    rows = [f"{n},ana,Help,My password hunter{n} fails" for n in range(7)]
    rows += [f"{n},zoë,Café,The chair is broken" for n in range(7, 10)]
    with lab_server(tmp_path) as address:
        export = "\n".join(["Id,Requester,Subject,Description", *rows])
        (folder / "zendesk.csv").write_text(export, "cp1252")
        open_notebook(page, address, "13_your_own_case.ipynb")
        retype(page, "EXPORT = None", 'EXPORT = "zendesk.csv"')
        retype(page, 'MODEL = "chat-strong"', 'MODEL = "stand-in"')
        retype(page, "BASE_URL = None", f'BASE_URL = "{server.url}"')
        retype(page, "prices={}", "prices={MODEL: (1, 5)}")
        run_all(page)
        assert any(
            "Café\n\nThe chair" in m["content"] for b in server.bodies for m in b["messages"]
        )
        calls = len(server.bodies)

        view = page.locator(".larkfield", has_text=" saved.")
        for number in range(1, 11):
            expect(view).to_contain_text(f"Ticket {number} of 10")
            expect(view).not_to_contain_text("router")
            if "hunter" in view.inner_text():
                press(view.locator(".widget-hbox", has_text="reset_password"), "This is right")
            else:
                view.get_by_text("None of these").click()
                view.get_by_label("outcome").select_option("ask_customer")
                press(view, "Save my answer")
        expect(view).to_contain_text("Done: 10 saved")
        run_all(page)
        assert len(server.bodies) == calls
        page.goto("about:blank")

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((folder / "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text("Too close to call. If you must choose today, take")
    for words in "10 tickets from zendesk.csv, 10 of them labelled", "At 2,000 tickets a month":
        expect(page.locator("body")).to_contain_text(words)
    expect(page.locator(".bar", has_text="keywords").first).to_contain_text("70%")
    expect(page.get_by_text("McNemar")).to_be_hidden()
    assert "hunter" not in page.content() and "chair" not in page.content()
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_calculator_takes_figures_as_typed_and_agrees_with_a_plain_sum(page, address, bench):
    slices = ["simple", "multi_step", "needs_person", "policy_edge", "adversarial", "failure"]
    mix = dict(
        zip([*slices, "new_wording", "open_ended"], [800, 100, 60, 15, 5, 5, 15, 0], strict=True)
    )

    def month(mistake):
        """The router's, for 1,000 tickets, with none of the product's own sums."""
        costs = {name: [] for name in mix}
        for score in (*bench.evaluate("router", repeat=n) for n in (1, 2, 3)):
            run = score.run
            dollars = (3 * run.tokens_in + 15 * run.tokens_out) / 1e6
            if run.proposal.outcome == "hand_to_person":
                dollars += 4
            elif not score.success:
                dollars += mistake
            costs[score.task.slice].append(dollars)
        return sum(mix[name] * fmean(costs[name]) for name in mix)

    def type_in(figures):
        for name, typed in figures.items():
            calculator.get_by_label(name).fill(str(typed))
            calculator.get_by_label(name).press("Enter")

    calculator = widget(page, address, "07_cost_and_reliability.ipynb", "Your month")
    expect(calculator).to_contain_text("Cheapest: agent")
    type_in(mix | {"tickets a month": "1,000", "chat-strong, in": 3, "chat-strong, out": 15})
    expect(calculator).to_contain_text(f"Cheapest: router on chat-strong, at ${month(20):,.2f}")
    expect(calculator).to_contain_text("80.0%")
    assert round(month(20)) == 275

    last = {"tickets a month": "25,000", "dollars a mistake": "0.4", "chat-small, in": "0"}
    type_in(last)
    router = calculator.locator("tr", has_text="router on chat-strong").first
    expect(router).to_contain_text(f"{25 * month(0.4):,.2f}")
    page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    run_all(page)
    expect(calculator).not_to_have_class(re.compile("disconnected"))
    for name, typed in (mix | last).items():
        expect(calculator.get_by_label(name)).to_have_value(str(typed))
