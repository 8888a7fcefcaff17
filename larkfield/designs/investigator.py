"""A small agent with one job: find out which order and item a ticket means.

It gets no policy and proposes no action. It gives back a reading, and the rules do the rest.
"""

from larkfield.designs.prompt import opening
from larkfield.models.chat import Json, user
from larkfield.runtime.dialects import JsonSteps
from larkfield.runtime.episode import Episode
from larkfield.runtime.loop import loop
from larkfield.runtime.tool import result_text, tool
from larkfield.shop.reading import Reading, Request

MOST_SHOWN = 4  # records; after a long search, the agent had better choose what to read


def investigate(first: Reading, episode: Episode) -> Reading:
    def report(requests: list[Request]) -> Reading:
        return Reading(language=first.language, requests=requests)

    reads = [episode.desk.reads[name] for name in ("get_customer_orders", "get_order")]
    messages = [*opening("investigator", episode), so_far(first, episode)]
    reading: Reading = loop(messages, [*reads, tool(report)], episode, JsonSteps(with_schema=False))
    episode.note(reading, "request", "record", by="model")
    return reading


def so_far(first: Reading, episode: Episode) -> Json:
    """Hand over what code has read already. It often saves the agent every read of its own."""
    requests = [request.model_dump(exclude_defaults=True) for request in first.requests]
    reads = episode.reads if len(episode.reads) <= MOST_SHOWN else episode.reads[:1]
    results = (f"Result of {read.tool}: {result_text(read.result)}" for read in reads)
    return user("\n".join([f"First reading: {result_text(requests)}", *results]))
