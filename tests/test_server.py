"""The launcher, and servers that cannot be used."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, graph_of, own_server, tags_of, texts, write

from graphcat import Progress, Workspace
from graphcat.errors import InputError, ServerError, WouldLoseWork
from graphcat.server import jars
from graphcat.server.state import State
from graphcat.store import database


def graphcat(*words):
    return subprocess.Popen(
        [sys.executable, "-m", "graphcat", *words], stderr=subprocess.PIPE, text=True
    )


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


def test_a_damaged_or_interrupted_download_is_fetched_again(folder, monkeypatch):
    cached = jars.fetch_jars(Progress())
    jar = min(jars.listed_jars(), key=lambda jar: (cached / jar.filename).stat().st_size)
    monkeypatch.setenv("GRAPHCAT_CACHE", str(folder))
    target = write(folder / cached.name / jar.filename, b"half")

    def download(artifact):
        artifact.cached_path.parent.mkdir(parents=True)
        return Path(shutil.copy(cached / jar.filename, artifact.cached_path))

    monkeypatch.setattr("jgo.maven.Artifact.resolve", download)
    jars.fetch_jars(Progress(), [jar])
    assert jar.is_at(target)
    with pytest.raises(ServerError, match="wrong checksum"):
        jars.fetch_jars(Progress(), [replace(jar, sha256="0")])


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
    db.query("CREATE (:Document {name: 'theirs'})", {}, write=True)
    assert "not graphcat's" in one_line(cli("ingest", texts(a="Words"), code=1))
    db.query("CREATE (:Graphcat {format: 2})", {}, write=True)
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
