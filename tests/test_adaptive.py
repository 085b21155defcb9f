import csv
from pathlib import Path

import pytest
from conftest import graph_of, tags_of, texts, write

from graphcat.embedding.encoder import Encoder
from graphcat.methods.adaptive import tuning

TOPICS, ARTICLES = "examples/topics.txt", "examples/articles.csv"


def suggested(workspace, text):
    return [tag["path"] for tag in workspace.suggest(text=text).records[0]["tags"]]


def test_examples_are_tagged_well_from_names_alone(tagged):
    assert tagged.evaluate("examples/labels.csv").accuracy >= 0.9
    assert tagged.query(
        "MATCH (:Category {id: 'Science'})-[f:FEATURE]->() WHERE f.propagated > f.own RETURN f"
    )


def test_several_tags_a_parent_or_none(tagged):
    both = "The tennis champion won the final. Separately, shares fell on the stock market."
    assert sorted(suggested(tagged, both)) == ["Money > Stock Markets", "Sport > Tennis"]
    assert suggested(tagged, "Sport is good fun: athletes of every kind compete in games.") == [
        "Sport"
    ]
    assert (
        suggested(tagged, "Medieval manuscripts were copied by monks in Latin on parchment.") == []
    )


def test_a_topic_that_begins_on_page_two_is_found(tagged):
    front = "This report was prepared by the committee. All rights reserved. Contents follow. " * 35
    body = "The rocket carried a probe into orbit, where its telescope studied the planets. " * 70
    assert suggested(tagged, front + body) == ["Science > Space"]


def test_descriptions_synonyms_and_other(ws):
    topics = (
        'name,description,synonyms\nTeam A,"refunds, invoices",\nTeam B,,password|login\nOther,,\n'
    )
    documents = texts(
        a="I was charged twice and want my money back",
        a2="Where is my invoice?",
        b="I cannot sign in to my account",
        b2="Reset my password",
        c="Geese fly south in autumn",
    )
    ws.run(write("t.csv", topics), documents)
    assert tags_of(ws) == {
        "a": ["Team A"],
        "a2": ["Team A"],
        "b": ["Team B"],
        "b2": ["Team B"],
        "c": ["Other"],
    }


def test_a_nested_other_takes_what_its_siblings_do_not(ws):
    topics = Path(TOPICS).read_text().replace("Sport > Cycling", "Sport > Other")
    ws.run(write("t.txt", topics), ARTICLES)
    assert suggested(ws, "The basketball team won the championship game.") == ["Sport > Other"]
    assert suggested(ws, "She served an ace to win the tennis match.") == ["Sport > Tennis"]


def test_options_narrow_the_tags(tagged):
    tagged.classify(min_confidence=0.8, exclude=["Sport"])
    tags = [tag for row in tagged.export() for tag in row["tags"]]
    assert tags and all(t["confidence"] >= 0.8 and not t["path"].startswith("Sport") for t in tags)
    tagged.classify(min_confidence=0, top=3)
    assert max(map(len, tags_of(tagged).values())) == 3


def test_the_same_answer_alone_in_company_and_stored(tagged):
    stored = {row["id"]: row["tags"] for row in tagged.export()}
    assert {row["id"]: row["tags"] for row in tagged.suggest(ARTICLES).records} == stored
    alone = tagged.suggest(text="Whisk the eggs and bake.").records[0]["tags"]
    tagged.ingest(texts(x="Whisk the eggs and bake.", y="A rocket reached orbit."))
    assert tagged.classify(new=True).scored == 2
    after = {row["id"]: row["tags"] for row in tagged.export()}
    assert after["x"] == alone and stored.items() <= after.items()


def test_tags_do_not_depend_on_order_or_history(tagged):
    expected = graph_of(tagged)
    tagged.query("MATCH (n) DETACH DELETE n", write=True)
    header, *rows = Path(ARTICLES).read_text().splitlines()
    tagged.run(
        TOPICS,
        write("half.csv", "\n".join([header, *rows[:40:-1]])),
        texts(z="Stray words"),
        method="flat",
    )
    tagged.remove("z")
    tagged.run(TOPICS, ARTICLES)
    assert graph_of(tagged) == expected


def test_documents_beyond_the_sample_are_tagged_too(ws, monkeypatch):
    monkeypatch.setattr(tuning, "SAMPLE", 50)
    ws.run(TOPICS, ARTICLES)
    assert ws.evaluate("examples/labels.csv").accuracy >= 0.8


def test_an_edit_embeds_no_document_again_and_says_what_moved(tagged, cli, monkeypatch):
    monkeypatch.setattr(Encoder, "documents", lambda *given: pytest.fail("embedded again"))
    write(TOPICS, Path(TOPICS).read_text().replace("Cycling", "Bicycles"))
    said = cli("run", TOPICS, ARTICLES).stderr
    assert (
        "1 added: Sport > Bicycles" in said and "from Sport > Cycling to Sport > Bicycles" in said
    )


def test_explain_shows_the_real_calculation(tagged, cli):
    found = tagged.explain("a54")
    assert found.path[-1] == ("Space", pytest.approx(found.tags[0][1], abs=1e-3))
    assert "orbit" in dict(found.words) and "Jupiter" in found.passage
    assert found.similar[0][2] == "Science > Space" and sum(found.parts.values()) > 0
    tagged.ingest(texts(x="Medieval manuscripts were copied by monks in Latin on parchment."))
    tagged.classify(new=True)
    assert "No category fits" in cli("explain", "x").stdout


def test_review_round_trips_through_a_spreadsheet(tagged, cli):
    cli("review", "-n", 4, "-o", "review.csv")
    with open("review.csv", encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for row, answer in zip(rows, ["ok", "music; travel", "no", ""], strict=True):
        row["correct"] = answer
    with open("review.csv", "w", encoding="cp1252", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    assert "not applied" in cli("review", "-o", "review.csv", code=1).stderr
    assert "Corrected 3 documents" in cli("correct", "--file", "review.csv").stderr
    found = [tags_of(tagged)[row["id"]] for row in rows]
    assert found[:2] == [[rows[0]["guess"]], ["Leisure > Music", "Leisure > Travel"]]
    assert rows[2]["guess"] not in found[2]


def test_german_gets_the_multilingual_model_and_german_labels(ws, cli):
    concepts = [
        ("Taxes", "Steuern"),
        ("Farming", "Landwirtschaft"),
        ("Labour market", "Arbeitsmarkt"),
    ]
    skos = "".join(
        f'<{i}> <http://www.w3.org/2004/02/skos/core#prefLabel> "{en}"@en, "{de}"@de .\n'
        for i, (en, de) in enumerate(concepts)
    )
    documents = texts(
        a="Das Finanzamt verlangt höhere Abgaben auf Einkommen und Erbschaften.",
        b="Die Bauern klagen über eine schlechte Ernte bei Weizen und Kartoffeln.",
        c="Immer mehr Menschen sind ohne Stelle, und die Betriebe stellen niemanden ein.",
    )
    assert "Language: de" in cli("run", write("t.ttl", skos), documents).stderr
    assert tags_of(ws) == {"a": ["Steuern"], "b": ["Landwirtschaft"], "c": ["Arbeitsmarkt"]}
    models = "MATCH (d:Document) RETURN DISTINCT d.gc_embedded AS model"
    assert ["multilingual" in row["model"] for row in ws.query(models)] == [True]
    ws.classify(language="en")
    ws.classify()
    assert ws.query(models) == [{"model": "Xenova/all-MiniLM-L6-v2 (en)"}]


def test_an_unsure_text_that_fits_poorly_gets_no_tag(tagged):
    for text in ("How to knit a scarf", "Please find attached the minutes of the meeting."):
        assert tagged.suggest(text=text).records[0]["tags"] == []
