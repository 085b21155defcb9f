import pytest
from conftest import texts, write

from graphcat.errors import InputError
from graphcat.store.statements import ready_queries

# Each query's parameters, a column, and what that column must hold.
EXPECTED = {
    "documents_under": ({"category": "Animals"}, "id", ["both", "cat", "dog"]),
    "counts": ({}, "documents", [3, 2, 2, 1]),
    "category_keywords": ({"category": "Cats", "limit": "1"}, "keyword", ["whiskers"]),
    "shared_documents": ({}, "other", ["Animals > Dogs"]),
    "bridging_keywords": ({"category": "Dogs", "other": "Trains"}, "keyword", ["whistle"]),
    "keyword_network": ({"id": "none"}, "keyword", ["chromodynamics"]),
    "documents_with_keyword": ({"keyword": "Whistle"}, "id", ["train", "dog"]),
    "similar_documents": ({"id": "cat", "limit": "1"}, "id", ["both"]),
    "search": ({"text": 'whistle "', "category": "Animals"}, "id", ["dog"]),
    "unsure": ({}, "id", ["train"]),
    "untagged": ({}, "id", ["none"]),
    "empty_categories": ({}, "path", ["Zeppelins"]),
}


def test_every_ready_query_gives_the_right_rows(ws, cli):
    documents = texts(
        cat="whiskers, whiskers, purring",
        dog="barking, whistle",
        both="whiskers, collar",
        train="trains, whistle",
        none="quantum, chromodynamics",
    )
    ws.run(write("t.txt", "Animals > Cats\nAnimals > Dogs\nTrains\nZeppelins\n"), documents)
    ws.correct_from(
        write(
            "c.csv",
            "id,labels,not\ncat,Cats,\ndog,Dogs,\nboth,Cats|Dogs,\nnone,,Animals|Trains|Zeppelins\n",
        )
    )
    assert EXPECTED.keys() == ready_queries().keys()
    for name, (parameters, column, values) in EXPECTED.items():
        assert [row[column] for row in ws.query(name, parameters)] == values, name
        assert name in cli("query").stdout
        query = ready_queries()[name]  # unchanged, as in Browser
        raw = ws.query(query.cypher, query.parameters | parameters | {"limit": len(values)})
        assert [row[column] for row in raw] == values, name


def test_free_cypher_is_read_only_unless_asked(ws, cli):
    ws.ingest(texts(a="Words"))
    assert "--write" in cli("query", "CREATE (:Mine)", code=1).stderr
    cli("query", "CREATE (:Mine {n: $n, s: $s})", "--write", "-p", "n=5", "-p", "s=x') DELETE")
    assert ws.query("MATCH (m:Mine) RETURN m") == [{"m": {"n": 5, "s": "x') DELETE"}}]
    with pytest.raises(InputError, match="needs id"):
        ws.query("similar_documents")
