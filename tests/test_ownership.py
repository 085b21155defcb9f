"""graphcat changes only the nodes, edges and files that are its own."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from conftest import tags_of, texts, write

from graphcat import Columns, Workspace
from graphcat.errors import InputError, WouldLoseWork
from graphcat.store import taxonomies
from graphcat.store.marker import read_marker

THEIRS = """
CALL () { MATCH (x) RETURN x, labels(x) AS kind UNION ALL MATCH ()-[x]->() RETURN x, [type(x)] AS kind }
WITH x, kind WHERE x.theirs IS NOT NULL
RETURN kind, [key IN keys(x) | key + '=' + toString(x[key])] AS properties ORDER BY x.theirs
"""


@pytest.fixture
def pets(ws):
    ws.run(
        write("t.txt", "Cats\nDogs\n"),
        texts(a="cats purr softly", b="dogs bark loudly"),
        method="flat",
    )
    return ws


def test_a_users_own_nodes_and_edges_are_untouched_whatever_their_labels(pets):
    pets.query(
        """MATCH (d:Document {id: 'a'}), (c:Category {name: 'Dogs'}), (k:Keyword {key: 'bark'}), (t:Taxonomy)
        MATCH (cats:Category {name: 'Cats'})
        CREATE (:Document {theirs: 1, id: 'c', text: 'mine'}), (:Document {theirs: 2, id: 'a'}),
          (:Keyword {theirs: 3, key: 'growl', name: 'mine', hits: 9}),
          (:Category {theirs: 4, taxonomy: 't', id: 'Mice', name: 'Mine', level: 1}),
          (:Taxonomy {theirs: 5, name: 't', file: 'mine'}),
          (d)-[:MENTIONS {theirs: 6, weight: 3}]->(:Person), (d)-[:MENTIONS {theirs: 7, weight: 3}]->(k),
          (d)-[:TAGGED {theirs: 8, method: 'manual'}]->(c), (d)-[:GUESS {theirs: 9}]->(c),
          (k)-[:NEAR {theirs: 10, document: 'a'}]->(k), (c)-[:CHILD_OF {theirs: 11}]->(cats),
          (c)-[:FEATURE {theirs: 12, own: 1}]->(k), (d)-[:ABOUT {theirs: 13}]->(c)""",
        write=True,
    )
    before = pets.query(THEIRS)
    pets.run(write("t.txt", "Cats\nDogs\nMice\n"), texts(c="dogs growl"), method="levelwise")
    assert tags_of(pets) == {"a": ["Cats"], "b": ["Dogs"], "c": ["Dogs"]}
    assert [(r["path"], r["documents"]) for r in pets.query("counts")] == [("Dogs", 2), ("Cats", 1)]
    assert pets.query(THEIRS) == before
    pets.remove("a", "c")
    pets.remove_taxonomy("t")
    assert pets.query(THEIRS) == before and len(before) == 13


def test_a_column_does_not_overwrite_a_property_set_in_cypher(pets):
    pets.query("MATCH (d:Document {id: 'a'}) SET d.owner = 'me'", write=True)
    with pytest.raises(WouldLoseWork, match=r"'owner'.*--replace"):
        pets.ingest(write("o.csv", "id,owner\na,sales\n"))


def test_query_and_browse_work_in_a_database_of_someone_elses_documents(db, cli):
    cli("query", "--write", "CREATE (:Document {id: 'mine'})")
    assert "mine" in cli("query", "MATCH (d:Document) RETURN d.id").stdout
    assert "/browser/" in cli("browse", "--no-open").stdout
    assert read_marker(db) is None


def test_what_a_user_added_moves_with_a_category(pets):
    pets.query(
        "MATCH (c:Category {name: 'Cats'}) SET c:Starred, c.owner = 'me' "
        "CREATE (:Team)-[:HANDLES {since: 2020}]->(c)-[:SEE]->(:Page)",
        write=True,
    )
    pets.add_taxonomy(write("t.txt", "Felines\nDogs\n"), move=["Cats=Felines"])
    found = "MATCH (:Team)-[r:HANDLES]->(c:Category:Starred)-[:SEE]->(:Page) RETURN c.name AS name, c.owner AS owner, r.since AS since"
    assert pets.query(found) == [{"name": "Felines", "owner": "me", "since": 2020}]
    assert pets.query("MATCH (c:RemovedCategory) RETURN c") == []


@pytest.mark.parametrize("edited", ["1,Cats\n2,Mice\n3,Hounds\n4,Owls", "1,Cats\n2,Mice\n3,Owls"])
def test_a_row_number_does_not_carry_a_correction_to_another_category(ws, edited):
    ws.run(write("t.csv", "id,name\n1,Cats\n2,Dogs\n3,Owls\n"), texts(a="purr"), method="flat")
    ws.correct("a", "Dogs")
    with pytest.raises(WouldLoseWork, match="--move"):
        ws.add_taxonomy(write("t.csv", f"id,name\n{edited}\n"))
    ws.add_taxonomy("t.csv", move=["Dogs=Owls"])
    assert tags_of(ws)["a"] == ["Owls"]


def test_a_meaningful_id_carries_corrections_through_a_rename(ws):
    ws.run(write("t.csv", "id,name\ncat,Cats\ndog,Dogs\n"), texts(a="purr"), method="flat")
    ws.correct("a", "Dogs")
    ws.add_taxonomy(write("t.csv", "id,name\ncat,Cats\ndog,Hounds\n"))
    assert tags_of(ws)["a"] == ["Hounds"]


def test_a_renamed_taxonomy_file_is_asked_about_once(pets, cli):
    pets.correct("a", "Dogs")
    Path("t.txt").rename("t-v2.txt")
    assert (
        "--name t. To keep both, add --name t-v2"
        in cli("taxonomy", "add", "t-v2.txt", code=1).stderr
    )
    cli("taxonomy", "add", "t-v2.txt", "--name", "t")
    cli("run", "t-v2.txt", "documents.jsonl", "--method", "flat")
    assert tags_of(pets)["a"] == ["Dogs"]


def test_corrections_are_refused_if_their_category_is_renamed_meanwhile(pets, monkeypatch):
    load = taxonomies.load

    def load_then_rename(*given):
        monkeypatch.setattr(taxonomies, "load", load)
        loaded = load(*given)
        with Workspace() as other:
            other.add_taxonomy(write("t.txt", "Felines\nDogs\n"))
        return loaded

    monkeypatch.setattr(taxonomies, "load", load_then_rename)
    with pytest.raises(InputError, match="nothing was corrected"):
        pets.correct_from(write("c.csv", "id,label\nb,Cats\n"))


def test_a_cross_in_a_review_is_asked_about(pets):
    with pytest.raises(InputError, match="'x' may mean right or wrong"):
        pets.correct_from(write("r.csv", "id,guess,correct\na,Cats,X\n"))


@pytest.mark.parametrize(
    "words",
    [
        ["evaluate", "F"],
        ["report", "--gold", "F"],
        ["suggest", "F"],
        ["export"],
        ["query", "counts"],
    ],
)
def test_no_command_writes_over_a_persons_file(pets, cli, words):
    content = "id,text,label\na,cats purr softly,Cats\n"
    path = write("mine.csv", content)
    words = [path if word == "F" else word for word in words]
    cli(*words, "-o", path, code=1)
    if path in words:
        assert "an input" in cli(*words, "-o", path, "--overwrite", code=1).stderr
    assert path.read_text() == content


def test_output_is_written_again_until_someone_edits_it(pets, cli):
    for _ in range(2):
        cli("export", "-o", "tags.csv")
    write("tags.csv", Path("tags.csv").read_text("utf-8") + "my note\n")
    for path in ("tags.csv", write("copy.csv", Path("tags.csv").read_bytes())):
        with pytest.raises(WouldLoseWork, match="--overwrite"):
            pets.check_output(path)
    cli("export", "-o", "tags.csv", "--overwrite")


def test_a_filled_in_review_is_kept_until_it_is_applied(pets, cli):
    cli("review", "-o", "r.csv")
    write("r.csv", Path("r.csv").read_text("utf-8").replace(",\n", ",ok\n"))
    assert "not applied" in cli("export", "-o", "r.csv", code=1).stderr
    write("copy.csv", Path("r.csv").read_bytes())
    cli("correct", "--file", "r.csv")
    cli("review", "-o", "r.csv")
    assert "not applied" in cli("review", "-o", "copy.csv", code=1).stderr


def test_graphcats_own_output_is_not_ingested(pets, cli):
    write("docs/a.txt", "cats nap")
    cli("report", "-o", "docs/report.html")
    cli("keywords", "-o", "docs/keywords.csv")
    write("docs/copy.html", Path("docs/report.html").read_bytes())
    assert "1 new" in cli("ingest", "docs").stderr


def test_a_table_cannot_name_hidden_files_or_a_workspaces(ws):
    write("in/home/neo4j/password", "0" * 24), write("in/home/neo4j/conf/neo4j.conf", "")
    write("in/.env", "KEY=1"), write(".ssh/key", "secret")
    Path("in/link.txt").symlink_to("../.ssh/key")
    names = ["home/neo4j/password", ".env", "../.ssh/key", "link.txt"]
    write("in/t.csv", "title,file\n" + "".join(f"Row {name},{name}\n" for name in names))
    done = ws.ingest("in", columns=Columns(file="file"))
    assert (done.new, len(done.skipped)) == (4, 5)
    assert ws.query("MATCH (d:Document) RETURN DISTINCT d.text AS text") == [{"text": ""}]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such file names or terminals")
@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_control_codes_are_shown_as_text_on_a_terminal(pets, format):
    pets.ingest(write("red\x1b[31m\x9b2J.txt", "cats"))
    reading, terminal = os.openpty()
    subprocess.run(
        [sys.executable, "-m", "graphcat", "export", "--format", format], stdout=terminal
    )
    shown = os.read(reading, 100_000).decode()
    assert "2J.txt" in shown and "\x1b" not in shown and "\x9b" not in shown


def test_views_and_queries_end_on_stacked_diamonds(ws):
    rows = ["j0,Joint 0,"]
    for i in range(1, 25):
        rows += [f"{s}{i},Side {s}{i},j{i - 1}\nj{i},Joint {i},{s}{i}" for s in "ab"]
    ws.run(
        write("t.csv", "\n".join(["id,name,parent", *rows])), texts(a="harpsichords"), method="flat"
    )
    ws.correct("a", "j24")
    view = dict(parse_qsl(urlsplit(ws.browse("j0").link).query))["arg"]
    assert max(len(row["path"]) for row in ws.query(view)) == 49
    assert ws.query("category_keywords", {"category": "j0"})[0]["keyword"] == "harpsichords"
    assert ws.query("empty_categories") == [] and len(ws.query("counts")) == 73


def test_a_fresh_copy_leaves_out_all_that_was_learnt_from_a_removed_text(pets, db):
    pets.ingest(write("more.jsonl", [{"id": "x", "title": "Zanzibar", "text": "cats of Zanzibar"}]))
    pets.classify(method="flat")
    pets.remove("x")
    holding = "MATCH (n) WHERE n:Model OR toLower(n.name) = 'zanzibar' OR 'Zanzibar' IN n.page_titles RETURN elementId(n) AS id"
    found = {row["id"] for row in pets.query(holding)}
    assert len(found) == 3 and found <= set(db.read("stale_elements")[0]["nodes"])
    pets.classify(method="flat")
    assert db.read("stale_elements") == [{"nodes": [], "relationships": []}]
