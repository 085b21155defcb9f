"""A store of format 1 opens whole."""

from contextlib import closing
from itertools import count

import pytest
from conftest import ROOT, own_server, tags_of
from test_identity import table

from graphcat import Workspace
from graphcat.store.database import Database

EVERYTHING = """
CALL () { MATCH (x) WHERE NOT x:Graphcat RETURN x UNION ALL MATCH ()-[x]->() RETURN x }
RETURN elementId(x) AS id, [key IN keys(x) | [key, x[key]]] AS properties
"""


def everything(db):
    rows = db.query(EVERYTHING, {}, write=False)
    return {(row["id"], key, repr(value)) for row in rows for key, value in row["properties"]}


def test_an_upgrade_that_is_killed_at_every_step_loses_nothing(folder, monkeypatch):
    with own_server(folder / ".graphcat") as server, Workspace() as ws:
        ws.db_restore(ROOT / "tests/data/format-1.dump")
        address = server.start()
        with closing(Database(address.uri, ("neo4j", address.password))) as db:
            db.query(
                "MATCH (d:Document {id: 'cat'}), (c:Category {name: 'Trains'}) "
                "CREATE (d)-[:TAGGED {method: 'manual'}]->(c), (:Document {id: 'mine'})",
                {},
                write=True,
            )
            before, run = everything(db), Database.run_in_batches
            for last in range(7):
                steps = count()

                def dying(self, cypher, steps=steps, last=last):
                    run(self, cypher)
                    if next(steps) == last:
                        raise KeyboardInterrupt

                with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
                    patch.setattr(Database, "run_in_batches", dying)
                    ws.status()
            assert (ws.status().documents, ws.status().taxonomies[0]["corrected"]) == (3, 1)
            assert everything(db) >= before
        assert tags_of(ws) == {"cat": ["Animals > Cats"], "dog": ["Trains"], "train": ["Trains"]}
        rows = ws.query("MATCH (d:Document) WHERE d.text IS NOT NULL RETURN d, d.gc_file AS file")
        done = ws.ingest(table(rows[0]["file"], [row["d"] for row in rows]))
        assert (done.new, done.unchanged) == (0, 3)
