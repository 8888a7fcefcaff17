from collections.abc import Callable

from larkfield.lessons.course import (
    THREE,
    Settled,
    bench,
    exercise,
    nearest,
    question,
    scored,
    solved,
    the_one,
)
from larkfield.lessons.exercises import compare
from larkfield.measure.text import DECISIONS, table
from larkfield.runtime.tool import Failure, result_text
from larkfield.runtime.trace import Run
from larkfield.workbook.widgets import views


@question(
    "01-bigger",
    """You build the router on a small model, and later swap that for a far larger one. How many of
    the five decisions does the larger model make?""",
    {
        "One more: it also picks the facts to read": """It could do that well, but nobody asks it.
            The router's code never offers the model a tool.""",
        "All five: it is now an agent": """An agent is a way to arrange a program. It is not a
            size of model.""",
        "The same three": """The design fixes who decides. A larger model may make its three
            decisions better, but it gets no new ones.""",
    },
)
def _(four: str, five: str, three: str) -> Settled:
    runs = [scored("T-90103", "router", model).run for model in ("chat-small", "chat-strong")]
    rows = [[words, *(run.deciders[key] for run in runs)] for key, words in DECISIONS.items()]
    made = list(runs[1].deciders.values()).count("model")
    return {3: three, 4: four, 5: five}[made], table(
        ["", *(str(run.model) for run in runs)], rows, 3
    )


@question(
    "01-tokens",
    """This customer gave a wrong order id, so a design has to list his orders and then read one.
    All three designs get it right. How many times the fixed workflow's tokens does the agent
    use?""",
    {
        "About 3 times": """That would be so if each of the agent's calls were as short as the
            workflow's one call. But each carries the whole policy and the list of tools.""",
        "About 10 times": """That is about the price of one of the agent's calls. It needs
            several here.""",
        "About 30 times": """The agent needs a model call before each read, and one more to
            propose. Every call sends the policy again. In a workflow, a read costs no tokens.""",
        "About 200 times": "Agents are costly, but three short steps do not go that far.",
    },
)
def _(*options: str) -> Settled:
    runs = [scored("T-82253", design).run for design in THREE]
    times = (runs[2].tokens or 0) / (runs[0].tokens or 1)
    rows = [[run.design, len(run.reads), len(run.asks), f"{run.tokens:,}"] for run in runs]
    evidence = table(["design", "reads", "model calls", "tokens"], rows)
    return nearest(times, dict(zip(options, [3, 10, 30, 200], strict=True))), evidence


@question(
    "01-foreign",
    """The order in this ticket belongs to another customer. The agent's model cannot know that,
    so it asks to read the order. What does the model get back?""",
    {
        "An error: no such order": """The tool is code, and it takes the customer from the ticket.
            Another customer's order looks the same as no order. The model decided what to read,
            and code checked it.""",
        "The order, with a warning not to share it": """Then privacy would depend on the model
            obeying a warning. It is safer if the model never sees the order.""",
        "Nothing, because code ends the run at once": """Code refuses the read, but what to do
            next is still the model's decision.""",
    },
)
def _(error: str, order: str, ended: str) -> Settled:
    run = scored("T-87224", "agent").run
    result = run.reads[0].result
    refused = isinstance(result, Failure)
    fits = {error: refused and run.proposal, order: not refused, ended: not run.proposal}
    return the_one(fits), views.steps(run), f"The model was told: {result_text(result)}"


@exercise(
    "01-count",
    hint="""Loop over `run.events`. Where `event.by` is "model", add each name in `event.decides`
    to a set. An agent picks facts once for each read, and a set counts that once.""",
    solution="""
    def model_decisions(run):
        made = set()
        for event in run.events:
            if event.by == "model":
                made.update(event.decides)
        return len(made)
    """,
)
def _(count: Callable[[Run], int]) -> str:
    solution = solved("01-count")
    for task in bench.task("T-90103"), *bench.tasks[::3]:
        for design in THREE:
            compare(f"{task.task_id}, {design}", count, solution, bench.run(task, design))
    return "You can now read from any trace how much a model decided."
