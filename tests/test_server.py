"""The launcher, and servers that cannot be used."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, graph_of, own_server, tags_of, texts, write
from neo4j.exceptions import SessionExpired
from standin import serving

from graphcat import Progress, Workspace
from graphcat.errors import GraphcatError, InputError, ServerError, WouldLoseWork
from graphcat.local_neo4j import jars, local
from graphcat.local_neo4j.state import State
from graphcat.store import database
from graphcat.store.formats import open_store
from graphcat.store.lease import LEARNING, holder
from graphcat.store.processes import process_space
from graphcat.workspace.connection import Connection


def graphcat(*words):
    return subprocess.Popen(
        [sys.executable, "-m", "graphcat", *words], stderr=subprocess.PIPE, text=True
    )


@pytest.mark.slow
def test_the_server_comes_right_by_itself(folder, monkeypatch):
    with own_server(folder / "first" / "a space") as first, own_server(folder / "moved") as moved:
        home = str(first.workspace)
        both = [
            graphcat("ingest", texts(f"{n}.jsonl", **{n: "Words"}), "--home", home) for n in "ab"
        ]
        assert [(p.communicate(), p.returncode)[1] for p in both] == [0, 0]
        assert os.name == "nt" or first.workspace.stat().st_mode & 0o077 == 0
        state = State.read(first.home)
        java = state.process()
        listening = java.net_connections()
        assert all(c.laddr.ip.endswith("127.0.0.1") for c in listening)

        # Moved while running; then its process id is another program's, and its port is taken.
        if os.name == "nt":
            first.stop()
        first.workspace.rename(moved.workspace)
        assert psutil.wait_procs([java], 60)[1] == []
        replace(state, home=str(moved.home), pid=os.getpid()).write()
        monkeypatch.setenv("GRAPHCAT_IDLE_SECONDS", "2")
        with socket.create_server(("127.0.0.1", state.bolt)), Workspace(moved.workspace) as ws:
            assert ws.status().documents == 2
        assert psutil.wait_procs([State.read(moved.home).process()], 60)[1] == [], (
            "idle, yet running"
        )


def test_only_a_large_job_or_store_gets_the_optimising_compiler(folder, monkeypatch):
    def optimises(command):
        server.stop()
        command()
        return "-XX:TieredStopAtLevel=4" in State.read(server.home).process().cmdline()

    file = texts(a="Words")
    monkeypatch.setattr(local, "LARGE_INPUT_BYTES", os.path.getsize(file))
    with own_server(folder / ".graphcat") as server:
        with Workspace() as ws:
            assert optimises(lambda: ws.ingest(file))
        assert not optimises(server.start)
        monkeypatch.setattr(local, "LARGE_STORE_BYTES", 1000)
        assert optimises(server.start)


def test_dump_and_restore_keep_everything_and_format_1_opens(folder):
    sample = ROOT / "tests/data/format-1.dump"
    with own_server(folder / ".graphcat"), Workspace() as ws:
        ws.db_restore(sample)
        assert tags_of(ws) == {"cat": ["Animals > Cats"], "dog": ["Trains"], "train": ["Trains"]}
        assert ws.suggest(text="A kitten purrs").records[0]["guess"] == "Animals > Cats"
        assert ws.query("MATCH (:Note)-[:ON]->(d) RETURN d.year AS year") == [{"year": 2024}]
        ws.correct("train", "Dogs")
        before = graph_of(ws)
        with pytest.raises(WouldLoseWork, match="--force"):
            ws.db_restore(sample)
        ws.db_dump("now.dump")
        with pytest.raises(InputError, match="nothing changed"):
            ws.db_restore(write("cut.dump", Path("now.dump").read_bytes()[:2000]), force=True)
        assert (folder / ".graphcat/neo4j/data/databases/neo4j").is_dir()
        ws.db_restore("now.dump", force=True)
        assert graph_of(ws) == before


@pytest.fixture
def mirror(folder, monkeypatch):
    """A Maven mirror with one jar, and an empty cache."""
    jar = jars.Jar("org.example:thing:1.2:linux", hashlib.sha256(b"whole").hexdigest())
    files = {"/maven/org/example/thing/1.2/thing-1.2-linux.jar": (200, {}, [b"whole"])}
    monkeypatch.setenv("GRAPHCAT_CACHE", str(folder))
    with serving(lambda path, body: files.get(path, (404, {}, []))) as (url, _):
        monkeypatch.setenv("GRAPHCAT_MAVEN_URL", url.replace("//", "//me:secret@") + "/maven/")
        yield jar


def test_a_damaged_jar_is_fetched_again_from_the_named_mirror(folder, mirror):
    target = write(folder / f"neo4j-{jars.VERSION}" / mirror.filename, b"half")
    jars.fetch_jars(Progress(), [mirror])
    assert target.read_bytes() == b"whole"


def test_no_jar_keeps_a_signature_and_a_damaged_copy_is_noticed(folder):
    fetched, listed = jars.fetch_jars(Progress()), jars.listed_jars()
    for jar in listed:
        with zipfile.ZipFile(fetched / jar.filename) as archive:
            assert not [name for name in archive.namelist() if name.endswith(".SF")], jar
    jar = next(jar for jar in listed if "eclipse-collections-api" in jar.filename)
    for file in fetched.glob(f"{Path(jar.filename).stem}.*"):
        shutil.copy(file, folder)
    copy = folder / jar.filename
    assert jar.is_at(copy) and not jar.is_at(write(copy, copy.read_bytes()[:-1]))


def test_a_download_with_a_wrong_checksum_is_refused(mirror):
    with pytest.raises(ServerError, match="wrong checksum"):
        jars.fetch_jars(Progress(), [replace(mirror, sha256="0")])


def test_a_mirror_that_lacks_a_jar_is_named_without_its_login(mirror):
    with pytest.raises(ServerError, match=r"GRAPHCAT_MAVEN_URL.*HTTP 404") as caught:
        jars.fetch_jars(Progress(), [replace(mirror, coordinates="a:b:1:")])
    assert "secret" not in str(caught.value)


def test_the_state_is_written_though_a_reader_blocks_it_at_first(folder, monkeypatch):
    refusals, real = [PermissionError(), PermissionError()], os.replace

    def as_on_windows(*paths):
        if refusals:
            raise refusals.pop()
        real(*paths)

    monkeypatch.setattr(os, "replace", as_on_windows)
    State(1, str(folder), 2, 3).write()
    assert not refusals and State.read(folder) == State(1, str(folder), 2, 3)


@pytest.mark.parametrize(("local", "outcome"), [(False, "done"), (True, "failed")])
def test_an_election_is_waited_for_but_a_local_fault_is_not(
    db, launched, monkeypatch, local, outcome
):
    clock = [0.0]
    monkeypatch.setattr("neo4j._sync.work.session.monotonic", lambda: clock[0])
    monkeypatch.setattr("neo4j._sync.work.session.sleep", lambda s: clock.append(clock.pop() + s))

    def work(transaction):
        if clock[0] < 40:
            raise SessionExpired("No leader")
        return "done"

    with closing(Connection(launched.workspace if local else None, None, Progress())) as connection:
        database = connection.open(create=True)
        try:
            assert database.transact(work) == outcome
        except ServerError:
            assert outcome == "failed"


@pytest.mark.parametrize(("space", "alive"), [(process_space(), False), ("a container", True)])
def test_a_holders_process_id_counts_only_where_it_was_given(db, space, alive):
    open_store(db, Progress(), create=True)
    unused = max(psutil.pids()) + 100_000
    stored = json.dumps(["classify", socket.gethostname(), unused, "x", space])
    db.write("set_lease", job=LEARNING, holder=stored, millis=60_000)
    assert (holder(db) is not None) == alive


@pytest.fixture
def own(launched):
    launched.start(pinned=True)
    with Workspace(launched.workspace) as workspace:
        yield workspace


LOAD = "LOAD CSV FROM $url AS row RETURN row"


def test_load_csv_reads_the_import_folder(own, launched):
    write(launched.home / "import/rows.csv", "a,b\n")
    assert own.query(LOAD, {"url": "file:///rows.csv"}) == [{"row": ["a", "b"]}]


def test_load_csv_reads_no_other_file(own, folder):
    for url in (write(folder / "private.csv", "a,b\n").as_uri(), "file:///../password"):
        with pytest.raises(GraphcatError, match=r"(?i)load"):
            own.query(LOAD, {"url": url})


@pytest.mark.parametrize("start", ["http://127.0.0.1", "http://localhost", "ftp://127.0.0.1"])
def test_load_csv_opens_no_connection(own, start):
    with serving(lambda path, body: (200, {}, [b"a,b\n"])) as (url, seen):
        with pytest.raises(GraphcatError, match="blocked"):
            own.query(LOAD, {"url": f"{start}:{url.rpartition(':')[2]}/rows.csv"})
        assert seen == []


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


def one_line(result):
    (line,) = result.stderr.splitlines()
    return line


def test_no_network_is_one_line(cli, folder, monkeypatch, closed_port):
    monkeypatch.setenv("GRAPHCAT_CACHE", str(folder / "cache"))
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{closed_port}")
    monkeypatch.setenv("no_proxy", "")
    assert "needs the network" in one_line(cli("db", "start", code=1))


def test_unusable_servers_are_one_line_each(cli, db, monkeypatch, closed_port):
    assert "Cannot reach" in one_line(
        cli("status", "--uri", f"bolt://127.0.0.1:{closed_port}", code=1)
    )
    db.query("CREATE (:Graphcat {format: 3})", {}, write=True)
    assert "Upgrade graphcat" in one_line(cli("status", code=1))
    monkeypatch.setattr(database, "OLDEST_SERVER", (9999, 0))
    assert "too old" in one_line(cli("status", code=1))
    monkeypatch.setenv("NEO4J_PASSWORD", "wrong")
    assert "refused the login" in one_line(cli("status", code=1))


def test_reading_creates_no_workspace_and_ignores_neo4j_uri(cli, folder, monkeypatch, closed_port):
    monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{closed_port}")
    assert "no workspace" in one_line(cli("status", code=1))
    assert "no such file" in one_line(cli("run", "examples/topics.txt", "missing.csv", code=1))
    assert not (folder / ".graphcat").exists()
