"""Search by meaning."""

import json

import numpy as np
from conftest import texts

from graphcat.store import vectors
from graphcat.workspace import meaning


def test_it_finds_by_meaning_with_no_taxonomy_and_lifts_rare_words(ws, cli):
    ws.ingest(
        texts(
            watch="Ladies' analog wrist watch",
            mug="A ceramic mug",
            part="Gasket XJ900 for garden pumps",
            clock="XJ800",
        )
    )

    def first(text):
        return json.loads(cli("search", text).stdout.splitlines()[0])["id"]

    assert (first("timepiece for wife"), first("xj900")) == ("watch", "part")
    assert ws.search("timepiece", by="words") == [] and len(ws.search('a" OR * \\ /')) == 4
    assert "Give a text" in cli("search", " ", code=1).stderr


def test_the_index_and_a_scan_both_give_the_best_matches_inside_a_filter(
    tagged, served, db, monkeypatch
):
    rows = tagged.query("MATCH (d:Document) RETURN d.id AS id, d.embedding AS vector")
    vector = np.array(tagged.embed("outer space"))
    exact = [row["id"] for row in sorted(rows, key=lambda row: -vector @ row["vector"])]

    def check():
        for where in ([], ["edition=print"], ["tag=Sport"], ["tag=Tennis"]):
            allowed = tagged.document_ids(where=where)
            hits = tagged.search("outer space", 3, where=where, by="meaning", embed_missing=False)
            assert [hit["id"] for hit in hits] == [id for id in exact if id in allowed][:3]
        return tagged.query("similar_documents", {"id": "a5"})

    db.read("await_index", name="graphcat_meaning")
    for name, value in (("_FEW", 10), ("_EXPLORED", 10), ("_MOST_EXPLORED", 30)):
        monkeypatch.setattr(meaning, name, value)
    by_index = check()
    vectors.drop_index(db)
    assert check() == by_index and not all(row["keywords"] for row in by_index)

    reply = served.client.get(
        "/api/search", params={"q": "outer space", "under": "Sport", "limit": 2}
    )
    assert reply.json() == tagged.search("outer space", 2, under="Sport")
    listed = served.client.get("/api/documents", params={"q": "outer space", "meaning": True})
    assert listed.json()["documents"][0]["id"] == exact[0]
