"""What only a large collection meets, with the limits lowered until the examples are large."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import articles, graph_of, texts, write

from graphcat import Tagger
from graphcat.cores import usable_cores
from graphcat.corpus import basis
from graphcat.keywords import sequences
from graphcat.keywords.sequences import sequences_of
from graphcat.store import documents, embeddings, keywords, tally
from graphcat.workspace import ingest

TOPICS = "examples/topics.txt"


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(basis, "MOST", 60)
    monkeypatch.setattr(basis, "FEWEST", 20)
    monkeypatch.setattr(tally, "LARGE", 50)
    monkeypatch.setattr(documents, "_PAGE", 25)


def test_the_basis_does_not_depend_on_order_and_holds_each_text_once(large):
    given = [(f"{n % 300:03}", 10) for n in range(900)]
    random.Random(0).shuffle(given)
    assert basis.basis_of(given, tuple) == [(f"{n:03}", 10) for n in range(60)]
    assert basis.basis_of(given[:60], tuple) == given[:60]
    long = [(f"{n:03}", basis.CHARACTERS // 30) for n in range(50)]
    assert basis.basis_of(long, tuple) == long[:30]


def test_a_sample_is_learnt_from_and_all_are_tagged_whatever_their_history(large, ws):
    rows = articles()
    assert ws.run(TOPICS, write("all.jsonl", rows))[2].scored == 100
    expected, guesses = graph_of(ws), {r["id"]: r["guess"] for r in ws.export()}
    assert len(ws.tagger().model_.method.sample.hashes) == 60
    assert Tagger(TOPICS).fit(rows).predict(rows).tolist() == [guesses[r["id"]] for r in rows]
    outside = next(e for e in documents.entries(ws._open()) if e.hash > "f")
    ws.remove(outside.id)
    assert ws.classify().scored == 0
    assert ws.run(TOPICS, "all.jsonl")[2].scored == 1

    def lasting(graph):  # a model that has seen a removed text is marked until it is replaced
        return [row for row in graph if '"Model"' not in row]

    assert lasting(graph_of(ws)) == lasting(expected)


def test_kept_counts_follow_every_change(large, tagged, db, monkeypatch):
    def counts():
        status = tagged.status().taxonomies[0]
        return status["tagged"], status["untagged"], [c["documents"] for c in tagged.categories()]

    def check(is_kept):
        assert bool(tally.kept(db.read, "topics")) == is_kept
        with monkeypatch.context() as patch:
            patch.setattr(tally, "kept", lambda run, name: None)
            counted = counts()
        assert counts() == counted

    check(True)
    tagged.correct("a1", "Space", "Travel")
    tagged.correct("a2", "none")
    check(True)
    tagged.ingest(texts(probe="The probe reached orbit around Mars.", blank="N/A"))
    check(True)
    with monkeypatch.context() as patch:
        patch.setattr(documents, "entries", lambda db: pytest.fail("All were listed."))
        assert tagged.classify(new=True).scored == 2
    assert next(tagged.keywords("probe"))["sequence"]
    check(True)
    db.query("MATCH (:Document {id: 'a1'})-[t:TAGGED]->() DELETE t", {}, write=True)
    check(False)
    tagged.classify(min_confidence=0.5)
    check(True)
    tagged.edit().merge("Space", "Travel")
    check(False)
    tagged.classify()
    db.query("MATCH (d:Document {id: 'a2'}) DETACH DELETE d", {}, write=True)  # it has no tag
    tagged.classify(new=True)
    check(True)
    tagged.remove("blank")
    check(False)


def test_writers_of_vectors_and_networks_wait_only_for_their_own_documents(tagged, db):
    first, second = list(documents.entries(db))[:2]

    def write_for(entry):
        embeddings.write(db, "new", {entry.id: entry.hash}, {entry.hash: np.ones(384)})
        network = keywords.Network(entry.id, entry.hash, {"bee": 1.0}, [])
        keywords.write_networks(db, "new", [("bee", "bee", 1)], [network], sequences_of)

    def removing(tx):
        documents.lock(tx, [second.id])
        pool.submit(write_for, first).result(60)
        waiting.append(pool.submit(write_for, second))
        while not db.query("SHOW TRANSACTIONS WHERE status STARTS WITH 'Blocked'", {}, write=False):
            assert not waiting[0].done()
        documents.drop_edges(tx, [second.id], corrections=True)
        tx.run("remove_documents", ids=[second.id])

    with ThreadPoolExecutor(1) as pool:
        waiting = []
        db.transact(removing)
        waiting[0].result()
    assert [e.id for e in documents.entries(db) if e.embedded == "new"] == [first.id]
    assert tagged.query("MATCH (d)-[:MENTIONS]->({key: 'bee'}) RETURN d.id") == [{"d.id": first.id}]


@pytest.mark.parametrize("ids", [True, False])
def test_rows_stored_in_parts_give_the_same_graph(ws, db, monkeypatch, ids):
    rows = [{"id": a["id"], "text": a["text"], "year": 2020} for a in articles()[:30]]
    rows[7]["text"], rows[9]["text"] = "", rows[8]["text"]
    rows = [row if ids else {"text": row["text"], "year": row["year"]} for row in rows]
    edited = [rows[0] | {"text": rows[0]["text"] + " More."}, *rows[1:]]
    planned, plan = [], ingest.plan_ingest
    monkeypatch.setattr(ingest, "plan_ingest", lambda *given: planned.append(1) or plan(*given))

    def history():
        db.query("MATCH (n) DETACH DELETE n", {}, write=True)
        steps = [("a", rows[:20]), ("a", rows[:20]), ("a", rows), ("a", edited), ("b", edited)]
        return [(ws.ingest(write(f"{name}.jsonl", some)), graph_of(ws)) for name, some in steps]

    whole = history()
    planned.clear()
    monkeypatch.setattr(ingest, "_PART", 8)
    assert history() == whole and len(planned) == 2  # the edit and the copy


def test_edges_that_stay_the_same_are_not_written_again(tagged, monkeypatch):
    def untouched(kind):
        return tagged.query(
            f"MATCH ()-[r:{kind}]->() RETURN avg(toInteger(r.seen IS NOT NULL)) AS share"
        )[0]["share"]

    tagged.query("MATCH ()-[r:TAGGED|NEAR]->() SET r.seen = true", write=True)
    # An edge that is made again would otherwise get the property back.
    monkeypatch.setattr("graphcat.store.database.Transaction.reattach", lambda tx: None)
    assert tagged.classify(top=5).scored == 100 and untouched("TAGGED") == pytest.approx(1)
    tagged.run(TOPICS, texts(more="Bees make honey."))
    assert 0.8 < untouched("NEAR") < 1 and 0.8 < untouched("TAGGED") < 1


def test_writing_only_what_changed_gives_the_graph_of_a_first_run(tagged, db, monkeypatch):
    def counted(networks):
        ranked.extend(networks)
        return sequences_of(networks)

    ranked = []
    monkeypatch.setattr(sequences, "sequences_of", counted)
    more = texts(more="The probe sent pictures of Mars from its orbit, and the bank raised rates.")
    tagged.run(TOPICS, more)
    after, again = graph_of(tagged), len(ranked)
    db.query("MATCH (n) DETACH DELETE n", {}, write=True)
    tagged.run(TOPICS, "examples/articles.csv", more)
    assert after == graph_of(tagged) and 1 < again < 50


@pytest.mark.parametrize(
    ("files", "most"),
    [
        ({"cpu.max": "50000 100000"}, 1),
        ({"cpu/cpu.cfs_quota_us": "100000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_containers_quota_limits_the_cores(folder, monkeypatch, files, most):
    monkeypatch.setattr("psutil.Process.cpu_affinity", lambda self: range(64), raising=False)
    for name, content in files.items():
        write(name, content + "\n")
    assert usable_cores(folder) == most
