"""graphcat in a user's own graph: prefixes, nodes tagged in place, and clearing."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from conftest import ROOT, articles, tags_of, texts, write

from graphcat import Columns, Workspace
from graphcat.errors import InputError, WouldLoseWork
from graphcat.store import formats, names, prefixes
from graphcat.store.statements import ready_queries

THEIRS = """
CREATE (shop:Category {name: 'Shop'}), (:Document {id: 'a5', text: 'A rocket', embedding: [1.0]})-[:TAGGED {confidence: 1}]->(shop), (:Keyword {key: 'orbit'})
WITH shop UNWIND $rows AS row
CREATE (:Product {sku: row.id, name: row.title, description: row.text, added: date(row.date), edition: row.edition, place: point({x: 1, y: 2})})-[:TAGGED {by: 'me'}]->(shop)
"""
SMALL = Columns(id="sku", text=["description"])


def whole(db):
    """With element ids, so that nothing can have been made anew."""
    statements = (
        "MATCH (n) RETURN elementId(n), labels(n), properties(n)",
        "MATCH ()-[r]->() RETURN elementId(r), type(r), properties(r)",
        "SHOW INDEXES YIELD createStatement",
        "SHOW CONSTRAINTS YIELD createStatement",
    )
    rows = (row for statement in statements for row in db.query(statement, {}, write=False))
    return sorted(json.dumps(row, sort_keys=True, default=str) for row in rows)


def test_products_are_tagged_edited_searched_and_cleared_without_a_trace(db, cli):
    def cypher(statement, **given):
        return db.query(statement, given, write=True)

    def in_place():
        rows = cypher(
            "MATCH (p:Product)-[t:Gc_TAGGED]->(c:Gc_Category) WHERE t.confidence > 0 RETURN p.sku AS id, c.path AS path ORDER BY t.rank"
        )
        return {row["id"]: [r["path"] for r in rows if r["id"] == row["id"]] for row in rows}

    cypher(THEIRS, rows=articles())
    cypher("CREATE CONSTRAINT theirs FOR (c:Category) REQUIRE c.name IS UNIQUE")
    try:
        before = whole(db)
        assert "stored nothing" in cli("status", "--format", "table").stdout
        cli("query", "MATCH (p:Product) RETURN count(p)")
        cli("query", "counts", code=1)
        run = ("run", "examples/topics.txt", "--nodes", "Product")
        assert "--id-column one of: name, sku" in cli(*run, code=1).stderr
        assert whole(db) == before

        said = cli(*run, "--id-column", "sku", "--text-column", "description").stderr
        assert "take the prefix Gc_" in said and set(before) < set(whole(db))
        with Workspace() as ws:
            assert in_place() == {id: tags for id, tags in tags_of(ws).items() if tags}
            assert cypher("MATCH (n)-[:Gc_TAGGED]->() RETURN DISTINCT labels(n) AS l") == [
                {"l": ["Product"]}
            ]
            assert 0 < len(list(ws.export(where=["edition=print", "added>=2025-03"]))) < 100
            given = {
                "category": "Science",
                "other": "Sport",
                "id": "a5",
                "keyword": "the",
                "text": "the",
            }
            for name, ready in ready_queries().items():
                rows = ws.query(name, {key: given[key] for key in given if key in ready.parameters})
                assert rows or name in (
                    "empty_categories",
                    "shared_documents",
                    "bridging_keywords",
                ), name
            assert ":Gc_TAGGED" in cli("query", "counts", "--show").stdout
            for target in (None, "Space", "a5"):
                assert cypher(parse_qs(urlsplit(ws.browse(target).link).query)["arg"][0])

            ws.correct("a1", "Tennis")
            ws.correct("a2", "Music")
            assert in_place()["a1"] == ["Sport > Tennis"]
            edits = [
                "MATCH (p:Product {sku: 'a1'}) SET p.sku = 'first', p.description = 'Quite another text'",
                "MATCH (p:Product {sku: 'a3'}) SET p.name = 'Launch', p.description = 'The rocket put a telescope into orbit.'",
                "MATCH (p:Product {sku: 'a2'}) DETACH DELETE p",
                "CREATE (:Product {sku: 'new', description: 'Whisk the eggs, then bake the cake.'})",
            ]
            theirs = set(before)
            for edit in edits:
                old = set(whole(db))
                cypher(edit)
                theirs = theirs - (old - (new := set(whole(db)))) | (new - old)
            ws.remove("a5")
            said = cli(*run, "--new").stderr
            assert not cypher("MATCH (d:Gc_Document) WHERE d.embedding IS NULL RETURN d.id")
            assert (
                "2 new, 2 changed, 96 unchanged, 1 moved, 1 removed" in said and "Scored 4 " in said
            )
            found = in_place()
            assert [found[id][0] for id in ("first", "a3", "new")] == [
                "Sport > Tennis",
                "Science > Space",
                "Leisure > Cooking",
            ]
            ws.edit().merge("Tennis", "Football")
            assert in_place() == {id: tags for id, tags in tags_of(ws).items() if tags}
            assert (
                ws.search("dessert", 1, under="Leisure")[0]["tags"][0]["path"]
                == "Leisure > Cooking"
            )

        stored = whole(db)
        assert "1 correction by people" in cli("db", "clear", code=1).stdout and whole(db) == stored
        cli("db", "clear", "--yes")
        assert set(whole(db)) == theirs
        cli("db", "clear", "--yes")
    finally:
        cypher("DROP CONSTRAINT theirs")


def test_prefixes_are_independent_workspaces(db, cli, monkeypatch):
    with (
        Workspace(label_prefix="Gc_") as a,
        Workspace(label_prefix="B") as b,
        Workspace() as unnamed,
    ):
        a.ingest(texts(x="Cats purr"))
        assert unnamed.label_prefix() == "Gc_"
        db.query("MATCH (d:Gc_Document) SET d.mine = 1 CREATE (:Note)-[:ON]->(d)", {}, write=True)
        before = whole(db)
        b.ingest(texts(x="Dogs bark", y="Fish swim"))
        assert "one of: B, Gc_" in cli("export", code=1).stderr
        cli("query", "RETURN 1")
        assert (a.status().documents, b.status().documents) == (1, 2)
        with Workspace(label_prefix="B") as serving:
            assert serving.document_ids() == ["x", "y"]
            assert b.db_clear().documents == 2 and whole(db) == before
            with pytest.raises(InputError, match="no workspace"):
                serving.search("dogs")
        with monkeypatch.context() as patch, pytest.raises(IndexError):
            patch.setattr(formats, "_schema", lambda: ["A start that is cut short"])
            b.ingest(texts(x="Dogs bark"))
        assert "B" in prefixes.workspaces(db)
        b.ingest(texts(x="Dogs bark"))
        a.db_clear()
        assert "stored nothing" in cli("db", "clear", "--yes").stderr and b.status().documents == 1
        b.db_clear()
    (kept,) = db.query(
        "MATCH (:Note)-[:ON]->(d:Gc_RemovedDocument) RETURN properties(d) AS p", {}, write=False
    )
    assert kept["p"] == {"id": "x", "mine": 1}
    db.query("CREATE (:CKeyword)", {}, write=True)
    assert "CKeyword" in cli("ingest", "documents.jsonl", "--label-prefix", "C", code=1).stderr
    assert "ASCII" in cli("status", "--label-prefix", "a`) DETACH DELETE", code=1).stderr


def test_every_label_and_type_in_a_statement_takes_the_prefix():
    for file in (ROOT / "cypher").glob("*/*.cypher"):
        if file.parent.name not in ("copy", "format_1"):
            cypher = names.prefixed(re.sub("//.*", "", file.read_text("utf-8")), "p_")
            assert not re.findall(
                r"[:|'][A-Z]\w+|(?<!USING )INDEX (?!p_)|CONSTRAINT (?!p_)", cypher
            ), file


@pytest.fixture
def shop(ws):
    ws.query(
        """CREATE (pets:Aisle {code: 1, name: 'Pets'}), (cats:Aisle {code: 2, name: 'Cats'})-[:IN]->(pets), (:Aisle {code: 3, name: 'Trains'}),
        (:Item {sku: 1, description: 'A basket'})-[:FOR]->(:Use {name: 'cats'}), (:Item {sku: 2, description: 'Toy trains with rails', sold: true}),
        (:Item {sku: 3}), (:Item {description: 'No id'}), (:Article {sku: 1, description: 'On trains'})""",
        write=True,
    )
    return ws


def test_queries_give_the_taxonomy_and_build_texts_from_neighbours(shop, cli):
    aisles = (
        "MATCH (c:Aisle) RETURN c.code AS id, c.name AS name, [(c)-[:IN]->(p) | p.code] AS parents"
    )
    items = (
        "MATCH (i:Item) RETURN i, i.sku AS id, [i.description] + [(i)-[:FOR]->(u) | u.name] AS text"
    )
    said = cli("run", aisles, "--nodes", items, "--method", "flat", "--no-keywords", code=3).stderr
    assert "has no 'id'" in said and "1 blank" in said
    rows = shop.query(
        "MATCH (i:Item)-[:TAGGED]->(c:Category) RETURN i.sku AS sku, c.path AS path ORDER BY sku"
    )
    assert rows == [{"sku": 1, "path": "Pets > Cats"}, {"sku": 2, "path": "Trains"}]
    assert [record["id"] for record in shop.export(where=["sold=true"])] == ["2"]
    for writing in (
        ["ingest", "--nodes", "MATCH (i:Item) SET i.x = 1 RETURN i"],
        ["taxonomy", "add", "CREATE (c) RETURN 'a' AS name"],
    ):
        assert "writes" in cli(*writing, code=1).stderr
    for nodes, cause in (
        ("item", "no such nodes"),
        ("a`) DELETE", "no label"),
        ("MATCH (i:Item)", "no label"),
        ("MATCH (i:Item) RETURN(i.sku)", "nodes themselves"),
        ("MATCH (i:Item) RETURN CASE i.sku WHEN 1 THEN i END, i ORDER BY i.sku", "same column"),
        ("MATCH (i:Item), (:Aisle) RETURN i, i.sku AS id, 'a' AS text", "twice"),
    ):
        assert cause in cli("ingest", "--nodes", nodes, code=1).stderr
    assert "for files" in cli("ingest", "--nodes", "Item", "--columns-only", code=1).stderr


def test_corrections_outlast_a_reload_of_the_graph_and_are_never_lost_unasked(shop, cli):
    shop.add_taxonomy(write("t.txt", "Cats\nTrains\n"))
    shop.ingest(nodes="Item", columns=SMALL)
    shop.correct("2", "Cats")
    with pytest.raises(InputError, match="--id-prefix"):
        shop.ingest(nodes="Article", columns=SMALL)
    assert (
        shop.ingest(
            nodes="Article", columns=Columns("sku", None, ["description"], id_prefix="a")
        ).removed
        == 0
    )
    original = cli("export", "--original", "--format", "csv").stdout.lstrip("\ufeff").splitlines()
    assert original[0].startswith("sku,description,") and original[1].startswith("1,On trains,")

    def reload(text):
        shop.query("MATCH (i:Item) DETACH DELETE i", write=True)
        if text:
            shop.query("CREATE (:Item {sku: 2, description: $text})", {"text": text}, write=True)
        return shop.ingest(nodes=":`Item`")

    for text in (None, "A garden hose"):
        with pytest.raises(WouldLoseWork):
            reload(text)
    assert reload("Toy trains with long rails").removed == 1
    shop.classify(method="flat", keywords=None)
    assert shop.query("MATCH (:Item)-[t:TAGGED]->(c) RETURN t.method AS by, c.name AS name") == [
        {"by": "user", "name": "Cats"}
    ]
    shop.query("MATCH (:Item)-[t:TAGGED]->() SET t.mine = 1", write=True)
    shop.correct("2", "Cats", "Trains")
    assert shop.query("MATCH (:Item)-[t:TAGGED {mine: 1}]->(c) RETURN c.name AS name") == [
        {"name": "Cats"}
    ]
