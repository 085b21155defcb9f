"""Renames and merges in a workspace: what moves, and what must not."""

import pytest
from conftest import articles, gold_labels, tags_of, texts, write

from graphcat import Workspace
from graphcat.errors import WouldLoseWork

TOPICS = "examples/topics.txt"


def rows(workspace):
    return {
        row["id"]: {tag["id"]: tag["confidence"] for tag in row["tags"]}
        for row in workspace.export()
    }


def united(found, taxonomy):
    return {id: taxonomy.united(tags) for id, tags in found.items()}


def learn_afresh(workspace, **options):
    """A full run from the same inputs, with nothing kept from the last."""
    workspace.query("MATCH (d:Document) REMOVE d.gc_scored", write=True)
    workspace.query("MATCH (m:Model) WHERE m.kind <> 'names' DETACH DELETE m", write=True)
    with Workspace() as other:
        assert other.classify(**options).scored


def test_labels_and_merges_move_no_other_tag_now_or_later(tagged, cli):
    gold = dict(zip((a["id"] for a in articles()), gold_labels(), strict=True))
    answers = "".join(f"{r['id']},{gold[r['id']]}\n" for r in tagged.review(12, random=True))
    tagged.correct_from(write("answers.csv", "id,category\n" + answers))
    tennis, football = (
        [id for id, tags in tags_of(tagged).items() if tags == [f"Sport > {name}"]]
        for name in ("Tennis", "Football")
    )
    tagged.correct(tennis[0], "Tennis", "Football")
    tagged.correct(football[0], refuse=["Tennis"], undo=True)
    tagged.correct("a1", refuse=["Science"], undo=True)
    tagged.classify()
    tagged.query("MATCH ()-[t:TAGGED]->(c {name: 'Tennis'}) SET c.mine = 1, t.mine = 2", write=True)
    before, estimate, revision = rows(tagged), tagged.estimate(), tagged.outline().taxonomies

    cli("taxonomy", "rename", "Sport", "Games")  # as another process, while a Tagger is loaded
    assert rows(tagged) == before and tagged.outline().taxonomies != revision
    assert tagged.estimate().shares["Games > Tennis"] == estimate.shares["Sport > Tennis"]
    assert "Games > Tennis" in tagged.tagger().classes_

    cli("taxonomy", "merge", "Sport > Tennis", "Football")
    tagged.edit().merge("Housing", "Money")
    tagged.edit().merge("Stock Markets", "Space")
    tagged.edit().merge("Health", "Leisure")
    expected = united(before, tagged.taxonomy())
    assert rows(tagged) == expected != before and tagged.status().unfinished == []
    assert tagged.estimate().answers == estimate.answers
    assert tagged.query("MATCH ()-[{mine: 2}]->(c {mine: 1}) RETURN DISTINCT c.path AS p") == [
        {"p": "Games > Football"}
    ]
    (found,) = tagged.suggest(text="She won the tennis final at Wimbledon in two sets").records
    assert found["tags"][0]["path"] == tagged.explain(tennis[1]).guess == "Games > Football"
    assert tennis[1] in [row["id"] for row in tagged.export(where=["tag=Sport > Tennis"])]
    assert tagged.learn().scored == 0
    assert tagged.evaluate("examples/labels.csv").skipped == []

    said = cli("run", TOPICS, "examples/articles.csv").stderr
    assert "'Sport' is renamed to 'Games'" in said and "the tags stand" in said
    cli("taxonomy", "show", "-o", "topics.csv")
    assert not tagged.add_taxonomy("topics.csv").any
    learn_afresh(tagged)
    assert rows(tagged) == expected

    cli("run", TOPICS, "examples/articles.csv", "--revert")
    assert rows(tagged) == before


@pytest.mark.parametrize("method", ["levelwise", "sequence"])
def test_the_papers_methods_learn_the_same_after_a_merge(ws, method):
    topics = write("t.txt", "Pets > Cats\nPets > Dogs\nFarm > Cows\nFarm > Hens\n")
    documents = texts(
        a="Cats purr softly. Pets like cats sleep on warm sofas.",
        b="Dogs bark loudly. Pets like dogs fetch sticks in parks.",
        c="Cows give milk. The farm keeps cows in warm barns.",
        d="Hens lay eggs. The farm keeps hens near barns.",
    )
    ws.run(topics, documents, method=method)
    before = rows(ws)
    ws.edit().merge("Dogs", "Cows")
    learn_afresh(ws, method=method)
    assert rows(ws) == united(before, ws.taxonomy()) != before


def test_removing_asks_before_it_drops_answers_and_adding_again_restores_the_tags(ws):
    ws.run(write("t.txt", "Cats\nDogs\nHens\n"), texts(a="Cats purr", b="Dogs bark"), method="flat")
    ws.correct("b", "Hens")
    with pytest.raises(WouldLoseWork, match="1 document: b"):
        ws.edit().remove("Hens")
    ws.edit().remove("Cats")
    ws.edit().add("Cats")
    assert ws.outline().taxonomies[0].behind
    ws.classify(method="flat")
    assert tags_of(ws) == {"a": ["Cats"], "b": ["Hens"]}


def test_how_a_file_is_read_is_remembered_until_reset(ws, cli):
    file = write("t.txt", "Pets/Cats\nPets/Dogs\n")
    cli("taxonomy", "add", file, "--flat")
    assert "Using --flat, as before" in cli("taxonomy", "add", file).stderr
    assert len(ws.taxonomy()) == 2
    cli("taxonomy", "add", file, "--reset")
    assert len(ws.add_taxonomy(file).taxonomy) == 3
