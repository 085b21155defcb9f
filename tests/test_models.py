"""A model is fetched once, at one revision, and then works offline."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from conftest import write
from huggingface_hub import constants

from graphcat import Progress
from graphcat.embedding import hub, models
from graphcat.embedding.encoder import Encoder
from graphcat.embedding.models import ENGLISH_MODEL, MULTILINGUAL_MODEL, locate, model_identity

NAME, FIRST, SECOND = "someone/model", "1" * 40, "2" * 40
SMALL = {"tokenizer.json": b"{}", "config.json": b"{}"}


@pytest.fixture
def english():
    return locate(ENGLISH_MODEL, Progress())


@pytest.fixture
def site(english, folder, monkeypatch):
    """A hub on loopback, and empty caches. The last of `revisions` is the main branch."""
    site = SimpleNamespace(revisions={FIRST: SMALL | {"model.onnx": b"first"}}, up=True, asked=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked += 1
            revision, path = list(site.revisions)[-1], self.path.partition("?")[0]
            if not site.up:
                return self.send_error(403)
            if "/resolve/" in path:
                wanted, file = path.partition("/resolve/")[2].split("/", 1)
                revision = revision if wanted == "main" else wanted
                body = site.revisions[revision][file]
            else:
                siblings = [{"rfilename": file} for file in site.revisions[revision]]
                body = json.dumps({"id": NAME, "sha": revision, "siblings": siblings}).encode()
            self.send_response(200)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *message):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder / "hub"))
        monkeypatch.setenv("GRAPHCAT_CACHE", str(folder / "cache"))
        yield site
        server.shutdown()


def network(name=NAME):
    return locate(name, Progress()).network.read_bytes()


def test_the_english_model_is_the_file_that_was_measured(english):
    digest = hashlib.sha256(english.network.read_bytes()).hexdigest()
    assert digest == "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"


def test_a_default_model_ignores_later_revisions(site):
    pin = hub.DEFAULT_PINS[ENGLISH_MODEL]
    site.revisions = {
        pin.revision: dict.fromkeys(pin.files, b"{}"),
        SECOND: dict.fromkeys(pin.files, b"[]"),
    }
    assert network(ENGLISH_MODEL) == b"{}"


def test_the_multilingual_model_runs_from_its_weights_though_onnx_is_offered(site, monkeypatch):
    revision = hub.DEFAULT_PINS[MULTILINGUAL_MODEL].revision
    site.revisions = {revision: dict.fromkeys(hub.NETWORKS + hub.SETTINGS, b"{}")}
    write(
        f"hub/models--{MULTILINGUAL_MODEL.replace('/', '--')}/snapshots/{revision}/{hub.NETWORKS[1]}",
        "",
    )
    monkeypatch.setattr(models, "_converted", lambda weights, name: weights)
    assert locate(MULTILINGUAL_MODEL, Progress()).network.name == "model.safetensors"


def test_a_users_model_stays_at_the_revision_first_fetched(site):
    network()
    site.revisions[SECOND] = SMALL | {"model.onnx": b"second"}
    shutil.rmtree("hub")
    assert network() == b"first"


def test_another_revision_on_another_machine_has_another_identity(site):
    first = model_identity(NAME)
    site.revisions[SECOND] = SMALL | {"model.onnx": b"second"}
    shutil.rmtree("cache")
    assert model_identity(NAME) != first


def test_a_moved_cache_needs_no_request(site, folder, monkeypatch):
    network()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str((folder / "hub").rename(folder / "moved")))
    site.asked = 0
    assert network() == b"first" and site.asked == 0


def test_a_full_hugging_face_cache_is_enough_offline(site):
    network()
    shutil.rmtree("cache")
    site.up = False
    assert network() == b"first"


def test_weights_beside_an_onnx_file_are_fetched_and_used(english, site, folder):
    model = onnx.load(english.network)
    onnx.save(model, folder / "model.onnx", save_as_external_data=True, location="model.onnx_data")
    files = {f"onnx/{f}": (folder / f).read_bytes() for f in ("model.onnx", "model.onnx_data")}
    site.revisions = {FIRST: files | {"tokenizer.json": english.tokenizer.read_bytes()}}
    fetched, whole = (
        Encoder(name, "en", Progress()).names(["A rocket"])
        for name in (NAME, str(english.tokenizer.parent))
    )
    assert np.array_equal(fetched, whole)


def test_a_folders_identity_covers_the_weights_beside_its_onnx_file():
    write("m/model.onnx", "graph")
    write("m/model.onnx_data", "first")
    first = model_identity("m")
    write("m/model.onnx_data", "second")
    assert model_identity("m") != first
