import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import product

from larkfield.lessons.course import Settled, exercise, nearest, question, solved
from larkfield.lessons.exercises import NotYet, expect, trying
from larkfield.measure.logs import read_logs
from larkfield.measure.statistics import pass_k
from larkfield.measure.text import table
from larkfield.models.chat import Json, user
from larkfield.runtime.trace import Run

type Write = tuple[str, Json]
type Due = Mapping[str, list[Write]]


@question(
    "14-floor",
    """Take an agent that does nothing at all: it says sorry, and makes no call. By the same
    reward, what would it score?""",
    {
        "Nothing, or nearly": """That holds if every task needs some action. Here, saying no is
            often right.""",
        "About 15%": "That would take tasks in which most customers are due a change.",
        "Almost as much as GPT-4o": """In many tasks the customer wants what the policy forbids, so
            the right database is the one that it began with. Always ask what doing nothing
            scores.""",
    },
)
def _(nothing: str, some: str, as_much: str, rows: Sequence[Json], due: Due) -> Settled:
    idle = sum(not due[str(row["task_id"])] and not row["info"]["task"]["outputs"] for row in rows)
    scores = {"an agent that does nothing": idle, "GPT-4o": sum(row["reward"] == 1 for row in rows)}
    cells = [[name, f"{n}/{len(rows)}", f"{n / len(rows):.0%}"] for name, n in scores.items()]
    answer = nearest(100 * idle / len(rows), {nothing: 1, some: 15, as_much: 40})
    return answer, table(["", "reward", "rate"], cells)


@question(
    "14-every",
    "One run succeeds 42% of the time. On what share of the tasks do all four runs succeed?",
    {
        "About 3%": """That is 42% four times over. It would hold if each run were a fresh toss of
            the same coin. But some tasks are always easy, and some always hard.""",
        "About 20%": """Many tasks go one way in one run and the other way in the next. A customer
            who asks twice may get two different decisions.""",
        "About 40%": "That would take an agent that does the same thing every time.",
    },
)
def _(few: str, half: str, same: str, rewards: Mapping[str, list[bool]]) -> Settled:
    tasks = Counter(map(sum, rewards.values()))
    answer = nearest(100 * pass_k(rewards.values(), 4), {few: 3, half: 20, same: 40})
    return answer, table(["successes in four runs", "tasks"], sorted(tasks.items()))


@question(
    "14-agree",
    """The official reward compares whole databases. On how many of the 200 conversations does a
    correct scorer of writes agree with it?""",
    {
        "On about 195": """So a log is nearly enough to score by. The few others teach you what each
            scorer means by right.""",
        "On about 160": "The database changes only by writes, so the two cannot be far apart.",
        "On every one": "The same writes give the same database. But the reward asks for more.",
    },
)
def _(
    nearly: str,
    most: str,
    every: str,
    runs: Sequence[Run],
    due: Due,
    rewarded: Callable[[Run], bool],
    writes: Collection[str],
) -> Settled:
    succeeded = solved("14-scorer", WRITES=writes)
    both = Counter((succeeded(run, due[run.ticket.task_id]), rewarded(run)) for run in runs)
    agree = both[True, True] + both[False, False]
    cells = [["passes", both[True, True], both[True, False]]]
    cells += [["fails", both[False, True], both[False, False]]]
    answer = every if agree == len(runs) else nearest(agree, {nearly: 195, most: 160})
    return answer, table(["our scorer", "reward 1", "reward 0"], cells)


@question(
    "14-gate",
    """Code now refuses any write unless the customer has just said "yes". What share of the wrong
    writes does that stop?""",
    {
        "Nine in ten": "That would be so if the agent erred mostly by not asking.",
        "About one in three": """For most wrong writes, the customer had said yes. A customer will
            gladly confirm what the policy forbids. Consent does not make a change right.""",
        "None": "Some wrong writes are made in haste, with no yes before them.",
    },
)
def _(
    most: str, some: str, none: str, writes: Sequence[Sequence[Json]], stops: Callable[[Json], bool]
) -> Settled:
    wrong = [stops(write) for run in writes for write in run if write["kind"] == "wrong"]
    answer = nearest(100 * sum(wrong) / len(wrong), {most: 90, some: 33, none: 0})
    return answer, f"It stops {sum(wrong)} of the {len(wrong)} wrong writes."


@exercise(
    "14-scorer",
    hint="""Leave out each call whose `result.startswith("Error")`. Then two lists hold the same if
    they are equally long, and each write has the same `.count()` in both.""",
    solution="""
    def succeeded(run, expected):
        made = [
            (call.tool, call.arguments)
            for call in run.reads
            if call.tool in WRITES and not call.result.startswith("Error")
        ]
        return len(made) == len(expected) and all(
            made.count(write) == expected.count(write) for write in made
        )
    """,
)
def _(succeeded: Callable[[Run, list[Write]], object]) -> str:
    solution = solved("14-scorer", WRITES={tool for tool, _ in DUE.values()})
    runs = {steps: logged(steps) for steps in up_to(3, STEPS)}
    for (steps, run), names in product(runs.items(), up_to(2, DUE)):
        expected = [DUE[name] for name in names]
        case = f"The agent: {'; '.join(steps) or 'no call'}. Due: {'; '.join(names) or 'nothing'}"
        with trying(case):
            got = succeeded(run, given := [*expected])
        if given != expected:
            raise NotYet("Your function changes `expected`. Work on a copy: `list(expected)`.")
        expect(case, got, solution(run, expected))
    return "It agrees with ours on over 5,000 made-up logs."


DUE: dict[str, Write] = {
    "cancel A": ("cancel_reservation", {"reservation_id": "A"}),
    "cancel B": ("cancel_reservation", {"reservation_id": "B"}),
    "book C": ("book_reservation", {"user_id": "ann", "flights": [{"number": "C", "day": 1}]}),
    "book D": ("book_reservation", {"user_id": "ann", "flights": [{"number": "D", "day": 1}]}),
}
STEPS: dict[str, tuple[str, Json, str]] = {
    "cancels A": (*DUE["cancel A"], "{}"),
    'cancels B, and the result is "No Error"': (*DUE["cancel B"], "No Error"),
    "tries to cancel A, and gets an error": (*DUE["cancel A"], "Error: not found"),
    "books C, with its nested arguments in another order": (
        "book_reservation",
        {"flights": [{"day": 1, "number": "C"}], "user_id": "ann"},
        "{}",
    ),
    "books D": (*DUE["book D"], "{}"),
    "reads A": ("get_reservation_details", {"reservation_id": "A"}, "{}"),
}


def up_to(length: int, names: Collection[str]) -> Iterator[tuple[str, ...]]:
    return (*product(names, repeat=n) for n in range(length + 1))


def logged(steps: Sequence[str]) -> Run:
    messages = [user("Hello")]
    for tool, arguments, result in map(STEPS.__getitem__, steps):
        call = {"function": {"name": tool, "arguments": json.dumps(arguments)}}
        messages += {"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": result}
    return read_logs([messages])[0]
