"""Who decides, at Larkfield. A design is a plain function: (ticket, episode) -> Proposal."""

from larkfield.designs.agent import agent, agent_structured
from larkfield.designs.fixed import fixed
from larkfield.designs.guarded import guarded
from larkfield.designs.router import router
from larkfield.runtime.episode import Design

DESIGNS: dict[str, Design] = {
    design.__name__: design for design in (fixed, router, agent, agent_structured, guarded)
}
