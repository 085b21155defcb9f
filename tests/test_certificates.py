"""Downloads trust what the system trusts, and say so when it does not trust a server."""

import hashlib
import json
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session, constants

from graphcat import GraphcatError, Progress
from graphcat.embedding import hub
from graphcat.local_neo4j import jars
from graphcat.sources.searxng import SearXNG
from graphcat.sources.web import fetch_page

BODY = json.dumps({"id": "a/b", "sha": "1", "siblings": [{"rfilename": "model.onnx"}]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.send_header("Content-Length", len(BODY))
        self.end_headers()
        self.wfile.write(BODY)

    def log_message(self, *message):
        pass


@pytest.fixture
def url(folder, monkeypatch):
    """An HTTPS server whose certificate, `own.pem`, no public authority has signed."""
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out own.pem -subj /CN=own -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("own.pem", "key.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        address = f"https://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("GRAPHCAT_CACHE", str(folder))
        monkeypatch.setenv("GRAPHCAT_MAVEN_URL", address)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        close_session()
        yield address
        close_session()
        server.shutdown()


def jar(url):
    wanted = jars.Jar("a:b:1:", hashlib.sha256(BODY).hexdigest())
    return (jars.fetch_jars(Progress(), [wanted]) / wanted.filename).read_bytes() == BODY


def source(url):
    return SearXNG(url, "en", {}, Progress()).request("GET", "/", lambda got: got["id"]) == "a/b"


def model(url):
    return hub.pin_of("a/b").revision == "1"


def page(url):
    return fetch_page(url, lambda address: True) == BODY.decode()


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a variable name the store")
@pytest.mark.parametrize("download", [jar, source, model, page])
def test_an_authority_in_the_systems_store_is_trusted(url, folder, monkeypatch, download):
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "own.pem"))
    assert download(url)
    assert ssl.SSLContext.__module__ == "ssl"


@pytest.mark.parametrize("download", [jar, source, model])
def test_an_unknown_authority_is_named_as_the_cause(url, download):
    with pytest.raises(GraphcatError, match="certificate is not trusted"):
        download(url)


def test_a_page_with_an_unknown_authority_may_be_read_another_time(url):
    assert fetch_page(url, lambda address: True) is None
