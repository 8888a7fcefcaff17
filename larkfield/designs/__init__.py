"""Who decides, on any help desk. A design is a plain function: (ticket, episode) -> Proposal."""
