from collections.abc import Callable
from itertools import product
from tempfile import TemporaryDirectory

from larkfield.defaults import Desk
from larkfield.desk.case import NotAllowed
from larkfield.lessons.course import Settled, bench, exercise, question, solved, the_one
from larkfield.lessons.exercises import expect, trying
from larkfield.runtime.tool import Fault
from larkfield.workbook.approver import CLOSED
from larkfield.workbook.widgets import views

FOLDERS: list[TemporaryDirectory[str]] = []  # each is removed when the kernel ends


def new_desk(clock: Callable[[], float] = lambda: 0) -> Desk:
    """A desk with a practice shop of its own. Its clock stands still, unless you give one."""
    FOLDERS.append(folder := TemporaryDirectory())
    return Desk(folder.name, clock=clock)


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
    desk = new_desk()
    case_id = desk.submit(bench.run(bench.task("T-90103").edited(faults=faults), "router"))
    desk.approve(case_id, "agent")
    case, made = desk.execute(case_id), desk.changes()
    fits = {person: made and case.state == "with_a_person", undoes: not made}
    return the_one(fits | {tries: case.state == "approved"}), views.closed(case, CLOSED[case.state])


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
    solution = solved("10-once")
    for tries in product(product(["OP-1", "OP-2"], [50, 60, 0]), repeat=3):
        payments, wanted = dict[str, int](), dict[str, int]()
        for operation, amount in tries:
            with trying(case := f"With payments = {wanted}, a try of {operation} for {amount}"):
                answer = pay(payments, operation, amount)
            expect(f"{case}. The answer", answer, solution(wanted, operation, amount))
            expect(f"{case}. The payments afterwards", payments, wanted)
    return "Your shop can be asked any number of times, and pays once."
