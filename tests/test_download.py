"""The case studies' data comes from its pinned address or a mirror, once, and unchanged."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from larkfield import BadInput
from larkfield.lessons import cases
from larkfield.lessons.cases import download

DATA = b'{"made": "up"}\n'


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A loopback server, at which city/a.json is pinned."""
    (tmp_path / "site/city").mkdir(parents=True)
    (tmp_path / "site/city/a.json").write_bytes(DATA)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}"
        pinned = f"{server.url}/city/", hashlib.sha256(DATA).hexdigest()
        monkeypatch.setattr(cases, "FILES", {"city/a.json": pinned})
        monkeypatch.delenv("LARKFIELD_MIRROR", raising=False)
        yield server
        server.shutdown()


def go_offline(server):
    server.shutdown()
    server.server_close()


def test_it_is_downloaded_once_and_again_only_if_damaged(publisher, home):
    path = download("city/a.json")
    assert path == home / "cases/city/a.json" and path.read_bytes() == DATA
    path.write_bytes(DATA[:5])
    assert download("city/a.json").read_bytes() == DATA
    go_offline(publisher)
    assert download("city/a.json").read_bytes() == DATA


@pytest.mark.parametrize("is_folder", [False, True])
def test_a_mirror_is_an_address_or_a_folder(publisher, tmp_path, monkeypatch, is_folder):
    (tmp_path / "site/copy").mkdir()
    (tmp_path / "site/city").move_into(tmp_path / "site/copy")
    monkeypatch.setenv(
        "LARKFIELD_MIRROR", f"{tmp_path / 'site' if is_folder else publisher.url}/copy/"
    )
    assert download("city/a.json").read_bytes() == DATA


def test_another_file_is_refused_and_not_kept(publisher, tmp_path, home):
    (tmp_path / "site/city/a.json").write_text("<p>Log in to this network</p>", "utf-8")
    with pytest.raises(BadInput, match="SHA-256 differs"):
        download("city/a.json")
    assert not [path for path in home.rglob("*") if path.is_file()]


def test_with_no_network_it_says_what_to_do_and_that_works(publisher, home):
    go_offline(publisher)
    with pytest.raises(BadInput, match="needs the network once") as told:
        download("city/a.json")
    *_, address, _, path = str(told.value).splitlines()
    assert (address.strip(), path.strip()) == (
        f"{publisher.url}/city/a.json",
        f"{home}/cases/city/a.json",
    )
    (home / "cases/city/a.json").write_bytes(DATA)
    assert download("city/a.json").read_bytes() == DATA
