"""Who decides, at Larkfield. A design is a plain function: (ticket, episode) -> Proposal."""

from larkfield.designs import routes
from larkfield.designs.agent import agent, agent_structured
from larkfield.designs.fixed import fixed
from larkfield.designs.guarded import guarded
from larkfield.designs.router import router
from larkfield.runtime.episode import Design
from larkfield.runtime.help_desk import HelpDesk

DESIGNS: dict[str, Design] = {
    design.__name__: design for design in (fixed, router, agent, agent_structured, guarded)
}


def designs_for(desk: HelpDesk) -> dict[str, Design]:
    """The designs that work on any help desk."""
    router_if_routes = [routes.router] if desk.routes else []
    return {design.__name__: design for design in (*router_if_routes, agent, agent_structured)}
