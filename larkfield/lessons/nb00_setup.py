from larkfield.lessons.course import THREE, Settled, outcome, question, scored, the_one
from larkfield.measure.tables import proposals_text


@question(
    "00-pump",
    """The shop's policy says that any hint of danger goes to a person, even a small worry.
    Which designs send Judith's ticket to a person?""",
    {
        "All three": """One of them has no model to read the ticket. It looks for words such as
            "fire" and "hot", and Judith wrote "rather warm".""",
        "The router and the agent": """In both, a model reads the ticket, and it notices the warm
            plug. The fixed workflow finds the word "return" and proposes a return label.""",
        "Only the agent, which has the whole policy": """The agent does. But noticing a worry
            needs only one careful reading, and the router's model makes one too.""",
        "None of them": """The worry is easy to miss, but a large model that is told to look for
            danger finds it.""",
    },
)
def _(every: str, both: str, agent: str, none: str) -> Settled:
    scores = [scored("T-87561", design) for design in THREE]
    who = tuple(score.run.design for score in scores if outcome(score) == "hand_to_person")
    fits = {every: who == THREE, both: who == THREE[1:], agent: who == THREE[2:], none: not who}
    return the_one(fits), proposals_text(scores)
