"""Record through files in the OpenAI Batch format: requests go out, results come back."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from larkfield.files import BadInput, json_lines, write_whole
from larkfield.models.chat import Answer, ChatRequest, Json, ProviderError, as_text, request_of
from larkfield.models.completions import ROOM_TO_THINK, answer_in
from larkfield.models.recordings import Recordings

MAX_REQUESTS, MAX_BYTES = 50_000, 200_000_000  # what OpenAI takes in one file


def export(requests: Iterable[ChatRequest], path: Path, folder: Path) -> int:
    """Write each distinct request once. What does not fit waits for the next round."""
    if path.exists() and not is_an_export(path):
        raise BadInput(f"{path} exists and is no earlier export. Choose another name.")
    distinct = {request.key: request for request in requests}.values()
    models = Counter(request.model for request in distinct)
    lines: list[str] = []
    size = 0
    for request in distinct:
        if request.model == models.most_common(1)[0][0]:  # a provider takes one model a file
            line = json.dumps(line_for(request)) + "\n"
            size += len(line)
            if len(lines) == MAX_REQUESTS or size > MAX_BYTES:
                break
            lines.append(line)
    # An answer can be imported only beside its request, which a provider may still be working on.
    kept = {line_for(request)["custom_id"] for request in distinct}
    if path.exists() and (waiting := unanswered(path, folder) - kept):
        raise BadInput(
            f"{path} holds {len(waiting)} other requests that have no answer yet. "
            "Import their results first, or choose another name."
        )
    write_whole(path, "".join(lines))
    return len(lines)


def is_an_export(path: Path) -> bool:
    ids = (str(line.get("custom_id")) if "body" in line else "" for _, line in json_lines(path))
    return all(re.search(r":\d+:[0-9a-f]{32}$", custom_id) for custom_id in ids)


def unanswered(path: Path, folder: Path) -> set[str]:
    asked = requests_in(path)
    models = recordings_for(asked.values(), folder)
    return {name for name, request in asked.items() if not models[request.model].find(request)}


def recordings_for(requests: Iterable[ChatRequest], folder: Path) -> dict[str, Recordings]:
    return {model: Recordings(model, folder) for model in {r.model for r in requests}}


def line_for(request: ChatRequest) -> Json:
    limits = {"seed": request.sample, "max_completion_tokens": request.max_tokens + ROOM_TO_THINK}
    return {
        "custom_id": f"{request.task_id}:{request.design}:{request.sample}:{request.key}",
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": request.body() | limits,
    }


def requests_in(path: Path) -> dict[str, ChatRequest]:
    return {str(line.get("custom_id")): request_in(place, line) for place, line in json_lines(path)}


def request_in(place: str, line: Json) -> ChatRequest:
    try:
        task_id, design, sample, key = line["custom_id"].rsplit(":", 3)
        request = request_of(line["body"], int(sample), task_id=task_id, design=design)
    except LookupError, TypeError, AttributeError, ValueError:
        raise BadInput(f"{place}: not a request from `larkfield batch export`.") from None
    if request.key != key:
        raise BadInput(f"{place}: this request was changed after it was exported.")
    return request


def answer_or_cause(result: Json) -> Answer | str:
    response = result.get("response")
    if result.get("error") or not isinstance(response, dict) or response.get("status_code") != 200:
        return as_text(result.get("error") or response)
    try:
        return answer_in(response.get("body"))
    except ProviderError as error:
        return str(error)


def store(requests: Path, results: Iterable[Path], folder: Path) -> str:
    """Record the results. Says how many were stored, already known, failed or absent."""
    asked = requests_in(requests)
    answers: dict[str, Answer | str] = {}
    for place, line in (placed for path in results for placed in json_lines(path)):
        custom_id = str(line.get("custom_id"))
        if custom_id not in asked or not line.keys() & {"response", "error"}:
            raise BadInput(
                f"{place}: not a result for any request in {requests}. If that file was replaced, "
                "export it again with the options that it first had."
            )
        if not isinstance(answers.get(custom_id), Answer):
            answers[custom_id] = answer_or_cause(line)

    models = recordings_for(asked.values(), folder)
    tally = Counter(dict.fromkeys(["stored", "already recorded", "failed", "absent"], 0))
    why = ""
    for custom_id, request in asked.items():
        if models[request.model].find(request):
            tally["already recorded"] += 1
        elif isinstance(answer := answers.get(custom_id), Answer):
            models[request.model].add(request, answer)
            tally["stored"] += 1
        elif custom_id in answers:
            tally["failed"] += 1
            why = why or f"\n{request.task_id} failed with: {answer:.300}"
        else:
            tally["absent"] += 1
    return ", ".join(f"{count} {what}" for what, count in tally.items()) + f".{why}"
