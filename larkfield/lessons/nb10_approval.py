from collections.abc import Callable
from tempfile import TemporaryDirectory

from larkfield.defaults import Desk
from larkfield.desk.case import NotAllowed
from larkfield.lessons.course import Settled, bench, exercise, question, the_one
from larkfield.runtime.tool import Fault
from larkfield.workbook.exercises import expect


@question(
    "10-changed",
    "What happens when the desk is told to carry out the refund of 190.00?",
    {
        "It pays, since 190.00 is less than was approved": """An approval is not a budget. If it
            were, a design could swap in any action below the amount, and nobody would have seen
            it.""",
        "It refuses: nobody has approved that": """A case's id is made from the customer and the
            exact actions. Change one cent, and it is another case, which needs its own
            approval.""",
        "It pays the 193.50 that was approved": """Then it would do something other than it was
            asked, without a word. The first case is still there, and can be carried out by its own
            id.""",
    },
)
def _(less: str, refuses: str, first: str, desk: Desk, case: str) -> Settled:
    try:
        said = str(desk.execute(case))
    except NotAllowed as refusal:
        said = f"Refused: {refusal}"
    paid = [change["amount"] for change in desk.changes()]
    fits = {less: paid == ["190.00"], refuses: not paid, first: paid == ["193.50"]}
    return the_one(fits), f"{said}\nWrites in the shop: {len(paid)}"


@question(
    "10-retry",
    "`retry` allows three tries. How many times has the customer been paid?",
    {
        "Once, since only one try succeeded": """Only one try was answered. A timeout says that no
            answer came, and nothing about whether the work was done.""",
        "Three times": "The second try is answered, so there is no third.",
        "Twice, on two tries": """The first looked like a failure, so it paid again. No check
            in the caller can tell a lost request from a lost answer.""",
    },
)
def _(once: str, thrice: str, twice: str, paid: list[float]) -> Settled:
    return {1: once, 2: twice, 3: thrice}[len(paid)], f"paid = {paid}"


@question(
    "10-half",
    "What does the desk do?",
    {
        "It stops, and gives the case to a person": """A planter on a van cannot be called back, and
            a refusal will not change. So a person gets the case, with exactly what was done and
            what was not.""",
        "It undoes the reship, so that the case is all or nothing": """One database can undo its
            own work. But the shop has already saved the reship, and to undo it would be a new
            change that nobody approved.""",
        "It keeps trying": """It tries again after a timeout, where the answer is unknown.
            A refusal is an answer.""",
    },
)
def _(person: str, undoes: str, tries: str) -> Settled:
    faults = (Fault(tool="create_return_label", mode="denied"),)
    with TemporaryDirectory() as folder:
        desk = Desk(folder)
        case_id = desk.submit(bench.run(bench.task("T-90103").edited(faults=faults), "router"))
        desk.approve(case_id, "agent")
        case, made = desk.execute(case_id), desk.changes()
    fits = {person: made and case.state == "with_a_person", undoes: not made}
    return the_one(fits | {tries: case.state == "approved"}), str(case)


@exercise(
    "10-once",
    hint="""Store the amount only if the id is new. After that, there is one question left: is the
    stored amount the one that you were given?""",
    solution="""
    def pay_once(payments, operation, amount):
        if operation not in payments:
            payments[operation] = amount
        return "paid" if payments[operation] == amount else "refused"
    """,
)
def _(pay: Callable[[dict[str, int], str, int], str]) -> str:
    payments: dict[str, int] = {}
    steps = [
        ("A first try", "OP-1", 50, "paid", {"OP-1": 50}),
        ("The same try again", "OP-1", 50, "paid", {"OP-1": 50}),
        ("The same id with another amount", "OP-1", 60, "refused", {"OP-1": 50}),
        ("A new id with the same amount", "OP-2", 50, "paid", {"OP-1": 50, "OP-2": 50}),
    ]
    for case, operation, amount, answer, after in steps:
        expect(f"{case}. The answer", pay(payments, operation, amount), answer)
        expect(f"{case}. The payments", payments, after)
    return "Your shop can be asked any number of times, and pays once."
