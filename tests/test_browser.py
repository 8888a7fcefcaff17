"""A learner's session in real JupyterLab, in Chromium."""

import json
import shutil
import sys
import urllib.error
import urllib.request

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


def test_commit_reveal_save_restart_and_reopen(page, tmp_path):
    with lab_server(tmp_path) as address:
        question = widget(page, address, "00_setup.ipynb", "Judith")
        expect(question).not_to_contain_text("hand_to_person")
        question.get_by_label("The router and the agent").check()
        press(question, "Commit")
        expect(question).to_contain_text("Right.")
        expect(page.locator("body")).not_to_contain_text("Jupyter news")
        page.evaluate(f"{PANEL}.context.save()")
        page.goto("about:blank")
    with lab_server(tmp_path) as address:
        open_notebook(page, address, "00_setup.ipynb")
        expect(page.get_by_text("Choose one, then open the answer")).to_be_visible()
        expect(page.locator(".jp-Notebook")).not_to_contain_text("Error displaying widget")
        run_all(page)
        expect(page.locator(".larkfield", has_text="Judith")).to_contain_text("Right.")
        expect(page.locator(".larkfield", has_text="first answers")).to_contain_text("1 right of 1")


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
    explorer.get_by_label("Design").select_option("fixed")
    press(explorer, "Next step")
    expect(explorer).to_contain_text("Step 1 of 4")
    press(explorer, "To the end")
    explorer.get_by_text("The exact request").click()
    expect(explorer.get_by_text("You write replies for Larkfield")).to_be_visible()


def test_finish_a_ticket_as_the_model(page, address):
    seat = widget(page, address, "04_agent.ipynb", "Your next call")
    seat.get_by_label("order_id").fill("LK-647969")
    press(seat, "Send")
    expect(seat).to_contain_text("Welcome to your new home")
    seat.get_by_label("Your next call").select_option("propose")
    for row, action in enumerate(["+ reship_item", "+ create_return_label"]):
        press(seat, action)
        seat.get_by_label("sku").nth(row).fill("PLANTER")
        seat.get_by_label("order_id").nth(row).fill("LK-647969")
    seat.get_by_label("quantity").fill("1")
    press(seat, "Send")
    expect(seat).to_contain_text("success yes")


def test_approve_a_refund_in_the_right_role(page, address):
    view = widget(page, address, "10_approval_and_recovery.ipynb", "T-89822")
    press(view, "Approve")
    expect(view).to_contain_text("may approve up to 100.00")
    view.get_by_label("Your role").select_option("team_lead")
    press(view, "Approve")
    expect(view).to_contain_text("Every change is made.")


def test_move_a_slider(page, address):
    sliders = widget(page, address, "07_cost_and_reliability.ipynb", "Volume and prices")
    expect(sliders).to_contain_text("Cheapest: agent")
    for name in "a mistake", "a hand-over":
        handle = sliders.locator(".widget-slider", has_text=name).locator(".noUi-handle")
        handle.drag_to(sliders.get_by_text(name))
    expect(sliders).to_contain_text("Cheapest: fixed")


def stand_in(body):
    """A scripted model. As the agent it hands every ticket over; as the router it sees a login."""
    if "tools" in body:
        return 200, completion(tool_calls=[tool_call("propose", json.dumps(HAND_OVER))])
    step = {"step": {"tool": "cannot_log_in", "arguments": {}}}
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
