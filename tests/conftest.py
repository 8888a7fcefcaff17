import json
import shutil
import threading
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from larkfield import Bench
from larkfield.cli import main
from larkfield.shop.database import SHOP

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees, or writes to, a learner's real folder."""
    monkeypatch.setenv("LARKFIELD_HOME", str(tmp_path / "home"))
    for name in "OPENAI_API_KEY", "OPENAI_BASE_URL", "LARKFIELD_API_KEY":
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    return Bench(recordings=tmp_path_factory.mktemp("nothing"))


@pytest.fixture
def shop(tmp_path):
    """A copy of the shop that a test may edit."""
    return shutil.copytree(SHOP, tmp_path / "shop")


@pytest.fixture
def cli(capsys):
    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


def serve():
    """A chat server on loopback. Set `reply` to a function: body -> (status, body, *headers)."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.bodies.append(body)
            self.server.headers.append(dict(self.headers) | {"path": self.path})
            if not (reply := self.server.reply(body)):
                return
            status, answer, *headers = reply
            if isinstance(answer, Iterator):  # a body that comes bit by bit
                self.send_response(status)
                self.end_headers()
                with suppress(OSError):
                    self.wfile.writelines(answer)
                return
            payload = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as httpd:
        httpd.bodies, httpd.headers = [], []
        httpd.url = f"http://127.0.0.1:{httpd.server_port}/v1"
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


server = pytest.fixture(serve, name="server")
other_server = pytest.fixture(serve, name="other_server")
