from pathlib import Path

import pytest
from conftest import tags_of, texts, write

from graphcat.errors import WouldLoseWork

TOPICS = "examples/topics.txt"


def test_a_correction_stands_through_everything_until_undone(tagged, cli):
    cli("correct", "a5", "Music")
    tagged.ingest(texts(a5="The rocket launch was scrubbed again by high winds on the pad."))
    assert tags_of(tagged)["a5"] == ["Leisure > Music"]
    for method in ("flat", "adaptive"):
        tagged.classify(method=method)
        assert tagged.query(
            "MATCH (:Document {id: 'a5'})-[t:TAGGED]->(c) RETURN c.name AS c, t.method AS m"
        ) == [{"c": "Music", "m": "user"}]
    cli("correct", "a5", "--undo")
    tagged.classify()
    assert tags_of(tagged)["a5"] == ["Science > Space"]


def test_add_keeps_computed_tags_and_not_covers_a_branch(tagged, cli):
    cli("correct", "a54", "--add", "Travel")
    assert tags_of(tagged)["a1"] == ["Money > Stock Markets"]
    cli("correct", "a1", "--not", "Money")
    for _ in range(2):
        found = tags_of(tagged)
        assert found["a54"] == ["Leisure > Travel", "Science > Space"]
        assert not any(path.startswith("Money") for path in found["a1"])
        tagged.classify()


def test_corrections_teach_the_next_classify(tagged):
    cases = ["sleeper train to Vienna", "night train sleeper cabins", "Vienna by night train"]
    tagged.ingest(texts(**{f"x{i}": f"Book the {case} early" for i, case in enumerate(cases)}))
    tagged.classify()
    assert tags_of(tagged)["x2"] == ["Leisure > Travel"]
    tagged.correct_from(write("c.csv", "id,category\nx0,Music\nx1,Music\na20,Music\n"))
    assert "corrections" in tagged.status().unfinished[0]
    assert tagged.classify().moves["Leisure > Travel", "Leisure > Music"]
    assert tags_of(tagged)["x2"][0] == "Leisure > Music"


def test_an_edit_that_would_drop_corrections_needs_move(tagged):
    tagged.correct("a5", "Tennis")
    write(TOPICS, Path(TOPICS).read_text().replace("Sport", "Games"))
    with pytest.raises(
        WouldLoseWork, match=r'a5 \(Sport > Tennis\).*--move "Sport > Tennis=Games > Tennis"'
    ):
        tagged.add_taxonomy(TOPICS)
    with pytest.raises(WouldLoseWork, match="a5"):
        tagged.remove_taxonomy("topics")
    for _ in range(2):
        tagged.add_taxonomy(TOPICS, move=["Sport=Games"])
        assert tags_of(tagged)["a5"] == ["Games > Tennis"]


def test_corrections_follow_names_when_rows_are_numbered_anew(ws):
    ws.run(write("t.csv", "id,name\n1,Cats\n2,Dogs\n"), texts(a="Cats purr"), method="flat")
    ws.correct("a", "Dogs")
    ws.add_taxonomy(write("t.csv", "id,name\n1,Ants\n2,Cats\n3,Dogs\n"))
    assert tags_of(ws)["a"] == ["Dogs"]


def test_what_users_add_in_cypher_survives_every_command(tagged):
    tagged.query(
        """MATCH (d:Document {id: 'a5'})-[t:TAGGED]->(c), (d)-[m:MENTIONS {position: 1}]->(k)
        SET d.mine = 1, c.mine = 2, k.mine = 3, t.mine = 4, m.mine = 5
        CREATE (p:Person {mine: 6})-[:WROTE {mine: 7}]->(d), (p)-[:LIKES {mine: 8}]->(c), (:Model {mine: 9})""",
        write=True,
    )
    mine = "CALL () { MATCH (x) RETURN x.mine AS n UNION ALL MATCH ()-[x]->() RETURN x.mine AS n } WITH n WHERE n > 0 RETURN n ORDER BY n"
    tagged.ingest(texts(new="Another rocket"))
    tagged.classify()
    assert tagged.query("MATCH ()-[t:TAGGED {mine: 4}]->() RETURN t.method AS m") == [
        {"m": "adaptive"}
    ]
    for command in (
        lambda: tagged.ingest(texts(a5="Other words entirely"), replace=True),
        lambda: tagged.classify(method="levelwise"),
        lambda: tagged.remove("a5"),
        lambda: tagged.remove_taxonomy("topics"),
    ):
        command()
        assert [row["n"] for row in tagged.query(mine)] == list(range(1, 10))
    assert tagged.query("MATCH (n) WHERE n:Category OR n.text CONTAINS 'entirely' RETURN n") == []


def test_taxonomies_keep_their_own_tags(tagged, cli):
    before = tags_of(tagged)
    tagged.run(write("mood.txt", "Good news\nBad news\n"), "examples/articles.csv")
    assert "mood, topics" in cli("export", code=1).stderr
    cli("taxonomy", "remove", "mood")
    assert tags_of(tagged) == before and tagged.status().unfinished == []
