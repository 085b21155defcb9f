"""Dumps and purges hold no removed text and lose nothing else, even when they are killed."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from conftest import own_server, texts, write

from graphcat import Workspace
from graphcat.errors import InputError, WouldLoseWork
from graphcat.store import copying

SECRET, KEPT = "Zyxwv_confidential_Qjkx", "Plmnb_ordinary_Vwqz"
VALUES = """{
  whole: 9007199254740993, real: 1.0, nan: 0.0 / 0.0, yes: true, text: 'Jörg 😀', none: [],
  bytes: $bytes, doubles: [0.1, 0.2], halves: [0.5, -0.0], wholes: [1, 2], texts: ['2024-01-01'],
  day: date('2024-02-29'), ides: date('-0044-03-15'), days: [date('+10000-01-01')],
  local: localdatetime('2024-01-02T03:04:05.123456789'), offset: [datetime('2024-01-02T03:04+05:45')],
  utc: datetime('2024-10-27T01:30Z[UTC]'), time: time('03:04:05.000000006-03:30'),
  repeated_hour: datetime({epochSeconds: 1729992600, timezone: 'Europe/Berlin'}),
  clock: localtime('23:59'), span: duration({months: 14, days: -3, seconds: -1, nanoseconds: 7}),
  place: point({longitude: 1.5, latitude: 2.5, height: 3}), plane: [point({x: 1, y: 2})]
}"""
USERS_WORK = [
    f"CREATE (a:Note:`Odd ``label`` ` {VALUES})-[:`SEES ALSO` {VALUES}]->(), (a)-[:SELF]->(a), (a)-[:SELF]->(a)",
    "MATCH (n:Note)-[r:`SEES ALSO`]->() CALL db.create.setNodeVectorProperty(n, 'v', [0.1, 0.2]) CALL db.create.setRelationshipVectorProperty(r, 'v', [0.3, 0.4])",
    "CREATE CONSTRAINT mine FOR (n:Note) REQUIRE n.whole IS UNIQUE",
    "CREATE VECTOR INDEX near FOR (n:Note) ON n.v OPTIONS {indexConfig: {`vector.dimensions`: 2, `vector.similarity_function`: 'euclidean'}}",
    "CREATE FULLTEXT INDEX words FOR ()-[r:`SEES ALSO`]-() ON EACH [r.text] OPTIONS {indexConfig: {`fulltext.analyzer`: 'german'}}",
    "CREATE USER colleague SET PASSWORD 'long enough'",
]
TYPED = """
CALL () { MATCH (e:Note) RETURN e UNION ALL MATCH (:Note)-[e]->() RETURN e }
UNWIND keys(e) AS key
RETURN key, valueType(e[key]) AS type, toStringList([] + e[key]) AS value ORDER BY key
"""
SCHEMA = "SHOW INDEXES YIELD name, state, createStatement ORDER BY name"
RESIDUE = "MATCH (g:Graphcat) RETURN g.residue AS residue"


def files_holding(folder, text):
    return [p.name for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def unpacked(dump):
    packed = dump.read_bytes()
    frames = packed[packed.index(b"\x28\xb5\x2f\xfd") :]  # Neo4j puts its own header first
    return subprocess.run(["zstd", "-dc"], input=frames, capture_output=True, check=True).stdout


def contents(ws):
    ws.query("CALL db.awaitIndexes()")
    dates = ["ides", "days"]  # Python cannot hold these, so only TYPED compares them
    revision = ["gc_documents"]  # every `query --write` draws a new one
    properties = f"[k IN keys(e) WHERE NOT k IN {dates + revision} | [k, e[k]]] AS p"
    rows = ws.query(f"MATCH (e) RETURN labels(e) AS l, {properties}") + ws.query(
        f"MATCH (a)-[e]->(b) RETURN labels(a) AS l, type(e), b = a, {properties}"
    )
    graph = sorted(repr(row | {"l": sorted(row["l"]), "p": sorted(row["p"])}) for row in rows)
    return SimpleNamespace(graph=graph, typed=ws.query(TYPED), schema=ws.query(SCHEMA))


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """A workspace from which a document was removed, then dumped, then purged."""
    folder = tmp_path_factory.mktemp("backups")
    with own_server(folder / "Jörg") as server, Workspace(server.workspace) as ws:
        seen = SimpleNamespace(ws=ws, server=server, dump=folder / "fresh.dump")
        ws.ingest(texts(folder / "d.jsonl", a=f"{SECRET} " * 20, b=f"{KEPT} " * 20))
        for statement in USERS_WORK:
            ws.query(statement, {"bytes": bytes(range(256))}, write=True)
        ws.remove("a")
        ws.query("MATCH (g:Graphcat) REMOVE g.residue", write=True)
        seen.before = contents(ws)
        seen.keys = {row["propertyKey"] for row in ws.query("CALL db.propertyKeys()")}
        stale = "CREATE (g)-[:LEARNT]->(:Model {stale: true, stamp: 'old', data: $data})"
        ws.query(
            f"MATCH (g:Graphcat) SET g.residue = true {stale}",
            {"data": SECRET.encode()},
            write=True,
        )
        write(server.home / "logs/debug.log.1", SECRET)
        write(folder / "fresh.dump.part", "mine")
        ws.db_dump(seen.dump)
        seen.after_dump = files_holding(server.home / "data", SECRET), ws.query(RESIDUE)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(copying, "BATCH_BYTES", 1000)
            ws.db_purge()
        seen.after_purge = files_holding(server.workspace, SECRET)
        seen.after = contents(ws)
        yield seen


def test_a_dump_holds_no_removed_text(story):
    content = unpacked(story.dump)
    assert KEPT.encode() in content and SECRET.lower().encode() not in content.lower()


def test_a_dump_leaves_the_live_store_as_it_is(story):
    holding, marker = story.after_dump
    assert holding and marker == [{"residue": True}]


def test_a_dump_spares_a_file_named_like_its_unfinished_copy(story):
    assert [(p.name, p.read_text()) for p in story.dump.parent.glob("*.part")] == [
        ("fresh.dump.part", "mine")
    ]


def test_no_file_of_a_purged_workspace_holds_removed_text(story):
    assert story.after_purge == []


def test_a_purge_keeps_every_node_and_relationship_but_the_stale(story):
    assert story.after.graph == story.before.graph


def test_a_purge_keeps_every_type(story):
    assert len(story.before.typed) == 48 and story.after.typed == story.before.typed


def test_a_purge_keeps_indexes_and_constraints(story):
    assert story.after.schema == story.before.schema


def test_a_purge_keeps_users(story):
    assert {row["user"] for row in story.ws.query("SHOW USERS")} == {"neo4j", "colleague"}


def test_a_purge_adds_no_property_name(story):
    assert {row["propertyKey"] for row in story.ws.query("CALL db.propertyKeys()")} <= story.keys


def test_batches_are_bounded_by_bytes():
    rows = [{"data": bytes(copying.BATCH_BYTES // 3)}] * 5
    assert [len(batch) for batch in copying._batches(rows)] == [2, 2, 1]


def test_a_dump_overwrites_a_file_only_if_forced(story):
    with pytest.raises(WouldLoseWork, match="--force"):
        story.ws.db_dump(write("mine.dump", "mine"))
    assert Path("mine.dump").read_text() == "mine"


def test_a_dump_is_never_written_inside_the_workspace(story):
    with pytest.raises(InputError, match="inside a workspace"):
        story.ws.db_dump(story.server.home / "password", force=True)


KILLED = """
import os, sys
from graphcat import Workspace
from graphcat.local_neo4j import scratch
from graphcat.store import copying
home, moment, method, *paths = sys.argv[1:]
rename = scratch.rename
scratch.rename = lambda old, new: os._exit(9) if new.name == moment else rename(old, new)
if moment == "copying":
    copying.copy_graph = lambda *given: os._exit(9)
getattr(Workspace(home), method)(*paths, **({"force": True} if paths else {}))
"""


def kill(story, moment, method, *paths):
    story.ws.close()
    words = [sys.executable, "-c", KILLED, story.server.workspace, moment, method, *paths]
    assert subprocess.run(words).returncode == 9


def test_a_restore_killed_between_its_renames_is_rolled_back(story):
    story.ws.query("CREATE (:Later)", write=True)
    kill(story, "data", "db_restore", story.dump)
    assert not (story.server.home / "data").exists()
    assert story.ws.query("MATCH (n:Later) DELETE n RETURN count(n) AS n", write=True) == [{"n": 1}]
    assert not story.server.scratch.folder.exists()


@pytest.mark.slow
def test_a_purge_killed_while_copying_leaves_no_second_or_read_only_server(story):
    kill(story, "copying", "db_purge")
    second = f"--home-dir={story.server.scratch.folder / 'neo4j'}"

    def running():
        return [p for p in psutil.process_iter(["cmdline"]) if second in (p.info["cmdline"] or ())]

    assert running()
    story.ws.query("CREATE (n) DELETE n", write=True)
    assert not running() and not story.server.scratch.folder.exists()


def test_the_copy_of_a_killed_dump_is_removed_by_the_next_command(story, folder):
    kill(story, "killed.dump", "db_dump", "killed.dump")
    assert len(list(folder.glob("*.part"))) == 1
    story.ws.db_status()
    assert os.listdir(folder) == ["examples"] and not story.server.scratch.folder.exists()


def test_a_restore_that_an_earlier_version_left_half_done_is_rolled_back(story):
    story.ws.db_stop()
    home = story.server.home
    write(home / "tmpab12cd_4/neo4j.dump", "")
    (home / "data").rename(home / "tmpab12cd_4/replaced")
    write(home / "data/databases/neo4j/neostore", "")
    story.ws.db_status()
    assert files_holding(home / "data", KEPT) and not (home / "tmpab12cd_4").exists()


def test_a_fresh_dump_restores_whole(story):
    story.ws.db_restore(story.dump, force=True)
    assert contents(story.ws) == story.before
