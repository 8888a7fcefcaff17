"""OpenAI clients: one that reaches a server with the right key, and ones that reach only us."""

import asyncio
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai

from larkfield.files import BadInput
from larkfield.models.chat import Json
from larkfield.models.profiles import Profile

type Handler = Callable[[Json], tuple[int, Json]]  # a request's body -> a status, and a body

NOWHERE: Json = {"base_url": "http://episode.invalid/v1", "api_key": "none", "max_retries": 0}


def key_variable_for(profile: Profile, base_url: str) -> str:
    """OpenAI's key goes only to OpenAI, or to the server that OPENAI_BASE_URL names."""
    if profile.key_variable:
        return profile.key_variable
    url, trusted = urlsplit(base_url), urlsplit(os.environ.get("OPENAI_BASE_URL", ""))
    openais = url.scheme == "https" and f".{url.hostname}".endswith(".api.openai.com")
    if openais or url[:2] == trusted[:2]:
        given = (name for name in ("OPENAI_API_KEY", "LARKFIELD_API_KEY") if os.environ.get(name))
        return next(given, "OPENAI_API_KEY")
    return "LARKFIELD_API_KEY"


def key_in(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{variable} has a character that no key has. Copy the key again.")
    return key


def connect(base_url: str, key_variable: str) -> openai.OpenAI:
    address, _, query = base_url.partition("?")
    try:
        # A client that is given its transport uses no proxy. Local tickets stay on this machine.
        direct = httpx2.HTTPTransport() if is_loopback(base_url) else None
        client = openai.OpenAI(
            base_url=address,
            api_key=key_in(key_variable) or "none",  # it wants one even for a local server
            default_query=dict(parse_qsl(query)),
            http_client=openai.DefaultHttpxClient(transport=direct),
        )
    except (httpx2.InvalidURL, ValueError, OSError) as error:
        raise BadInput(f"Cannot connect: {error}. Check `base_url=` and any proxy.") from None
    if key_variable != "OPENAI_API_KEY":  # the client took these from OpenAI's variables
        client.organization = client.project = client.admin_api_key = None
        client._custom_headers = {}
    return client


def is_loopback(base_url: str) -> bool:
    host = urlsplit(base_url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return f".{host}".endswith(".localhost")


def client_of(handler: Handler) -> openai.OpenAI:
    transport = httpx2.MockTransport(partial(respond, handler))
    return openai.OpenAI(**NOWHERE, http_client=httpx2.Client(transport=transport))


def async_client_of(handler: Handler) -> openai.AsyncOpenAI:
    transport = httpx2.MockTransport(lambda request: asyncio.to_thread(respond, handler, request))
    return openai.AsyncOpenAI(**NOWHERE, http_client=httpx2.AsyncClient(transport=transport))


def respond(handler: Handler, request: httpx2.Request) -> httpx2.Response:
    if not request.url.path.endswith("/chat/completions"):
        said = "This client has only chat completions. Set your framework to use those."
        return httpx2.Response(404, json={"error": {"message": said}})
    asked = json.loads(request.read())
    status, body = handler(asked)
    if status != 200 or not asked.get("stream"):
        return httpx2.Response(status, json=body)
    # A recording has no stream, so the whole answer comes as one piece.
    (choice,) = body["choices"]
    choice["delta"] = choice.pop("message")
    chunk = json.dumps(body | {"object": "chat.completion.chunk"})
    events = f"data: {chunk}\n\ndata: [DONE]\n\n"
    return httpx2.Response(200, text=events, headers={"content-type": "text/event-stream"})
