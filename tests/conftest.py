"""One real Neo4j for all the tests of a process, emptied before each."""

import csv
import json
import os
import shutil
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits
from typer.testing import CliRunner

from graphcat import Progress, Workspace
from graphcat.cli.main import app
from graphcat.embedding.onnx_model import OnnxModel
from graphcat.local_neo4j import class_archive, settings
from graphcat.local_neo4j.jars import VERSION, fetch_jars
from graphcat.local_neo4j.local import LocalServer
from graphcat.store.database import Database

ROOT = Path(__file__).parents[1]
TOKEN = "a-token-for-tests"

# Two test processes and their servers share the cores, and idle threads of arithmetic spin.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
threadpool_limits(1, "blas")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two processes take a module at a time. Each has one Neo4j, unless a server is named."""
    stored = {item.path.stem for item in items if "launched" in item.fixturenames}
    for item in items:
        is_shared = item.path.stem in stored and os.environ.get("GRAPHCAT_TEST_URI")
        item.add_marker(pytest.mark.xdist_group("shared" if is_shared else item.path.stem))
    # The first server to stop leaves the class archive, with which all later ones start sooner.
    # The quick modules come last, so that both processes end together.
    slow = stored | {"test_backups", "test_privacy"}
    items.sort(key=lambda item: (item.path.stem != "test_durability", item.path.stem not in slow))


@pytest.fixture(scope="session", autouse=True)
def remembered_vectors():
    """Many tests embed the same examples. Each model file really runs once on each of them."""
    run, known = OnnxModel._run, {}

    def remembered(self, token_ids):
        network = self._files.network
        key = network, network.stat().st_mtime_ns, self._files.pooling, tuple(token_ids)
        if key not in known:
            known[key] = run(self, token_ids)
        return known[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(OnnxModel, "_run", remembered)
        yield


@pytest.fixture(scope="session", autouse=True)
def steady_plans():
    """Emptying a store would have every statement planned again, thousands of times in all."""
    usual, steady = settings.configuration, "dbms.cypher.min_replan_interval=24h\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settings, "configuration", lambda *a, **k: usual(*a, **k) + steady)
        yield


def docker_runs():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def own_server(folder):
    server = LocalServer(folder, Progress())
    try:
        yield server
    finally:
        server.stop()
        class_archive.make(fetch_jars(Progress()), server.home)  # later servers start sooner


@pytest.fixture(scope="session")
def launched(tmp_path_factory):
    """graphcat's own server, in a path with a space. It starts when it is first needed."""
    with own_server(tmp_path_factory.mktemp("shared") / "work space") as server:
        yield server


@pytest.fixture(scope="session")
def login(launched):
    if uri := os.environ.get("GRAPHCAT_TEST_URI"):
        yield uri, os.environ["GRAPHCAT_TEST_PASSWORD"]
    elif docker_runs():
        from testcontainers.community.neo4j import Neo4jContainer

        container = Neo4jContainer(f"neo4j:{VERSION}", password="test-password")
        container.with_env("NEO4J_dbms_usage__report_enabled", "false")
        container.with_env("NEO4J_client_allow__telemetry", "false")
        with container:
            yield container.get_connection_url(), "test-password"
    else:
        address = launched.start(pinned=True)
        yield address.uri, address.password


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in its own folder, with a copy of the examples."""
    for name in (
        "GRAPHCAT_URI",
        "GRAPHCAT_HOME",
        "NEO4J_USERNAME",
        "NEO4J_DATABASE",
        "GRAPHCAT_LLM_URL",
        "GRAPHCAT_LLM_MODEL",
        "GRAPHCAT_LLM_KEY",
        "GRAPHCAT_LABEL_PREFIX",
    ):
        monkeypatch.delenv(name, raising=False)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def db(login, monkeypatch):
    uri, password = login
    monkeypatch.setenv("GRAPHCAT_URI", uri)
    monkeypatch.setenv("NEO4J_PASSWORD", password)
    database = Database(uri, ("neo4j", password))
    database.query("MATCH (n) DETACH DELETE n", {}, write=True)
    yield database
    database.close()


@pytest.fixture
def ws(db):
    with Workspace() as workspace:
        yield workspace


@pytest.fixture
def tagged(ws):
    ws.run("examples/topics.txt", "examples/articles.csv")
    return ws


@pytest.fixture
def cli():
    def invoke(*words, code=0, input=None):
        result = CliRunner().invoke(app, list(map(str, words)), input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return invoke


@pytest.fixture
def served(ws):
    """The service on a free port, in this process. Gives its address, and a client with the token."""
    from graphcat.web.service import listening
    from graphcat.web.service.app import create_app

    ws.create()
    with listening.listen("127.0.0.1", 0) as listener:
        server, address = (
            listening.server_for(create_app(ws, TOKEN)),
            listening.address_of(listener),
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        headers = {"authorization": f"Bearer {TOKEN}"}
        with httpx2.Client(
            base_url=address, headers=headers, timeout=60, trust_env=False
        ) as client:
            yield SimpleNamespace(address=address, link=f"{address}/?token={TOKEN}", client=client)
        server.should_exit = True
        thread.join()


def finished(client, reply):
    """The job that a request has started, once it has ended."""
    assert reply.status_code == 202, reply.text
    job = reply.json()
    while job["state"] in ("waiting", "running"):
        time.sleep(0.05)
        job = client.get(f"/api/jobs/{job['id']}").json()
    return job


@pytest.fixture
def page():
    names = (
        os.environ.get("GRAPHCAT_TEST_BROWSER", "chromium"),
        "chromium-browser",
        "google-chrome",
    )
    path = next(filter(None, map(shutil.which, names)), None)
    if not path and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH; GRAPHCAT_TEST_BROWSER can name it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(30_000)
        page.outside = []

        def keep_local(route):
            if urlsplit(route.request.url).hostname in ("127.0.0.1", None):
                route.continue_()
            else:
                page.outside.append(route.request.url)
                route.abort()

        page.route("**/*", keep_local)
        yield page
        browser.close()


def write(name, content, encoding="utf-8"):
    """Text, bytes, or a list of records as JSON Lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def articles():
    """The example documents, as a Tagger takes them."""
    with open(ROOT / "examples/articles.csv", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def gold_labels():
    with open(ROOT / "examples/labels.csv", encoding="utf-8") as stream:
        labels = {row["id"]: row["labels"] for row in csv.DictReader(stream)}
    return [labels[article["id"]] for article in articles()]


def texts(name="documents.jsonl", **by_id):
    return write(name, [{"id": id, "text": text} for id, text in by_id.items()])


def tags_of(workspace, **options):
    return {row["id"]: [tag["path"] for tag in row["tags"]] for row in workspace.export(**options)}


def graph_of(workspace):
    """Every node and edge, in an order and a form that do not depend on history."""
    name = "[labels({0}), {0}.taxonomy, coalesce({0}.id, {0}.key, {0}.name, {0}.kind), {0}.part]"
    # These describe the store's files and its past, and not the graph.
    history = ["residue", "gc_documents", "gc_tags", "gc_answers", "gc_asked"]
    nodes = workspace.query(
        f"MATCH (n) RETURN labels(n), [k IN keys(n) WHERE NOT k IN {history} | [k, n[k]]] AS properties"
    )
    edges = workspace.query(
        f"MATCH (a)-[r]->(b) RETURN {name.format('a')}, type(r), {name.format('b')}, "
        "[k IN keys(r) | [k, r[k]]] AS properties"
    )
    rows = (row | {"properties": dict(row["properties"])} for row in nodes + edges)
    return sorted(json.dumps(row, sort_keys=True, default=str) for row in rows)
