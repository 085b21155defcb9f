import math
import random

import networkx as nx
import numpy as np
import pytest
from conftest import texts, write
from test_text import source_of

from graphcat import KeywordOptions
from graphcat.documents import Document
from graphcat.keywords.distances import agcd, gap, gcd, ngd
from graphcat.keywords.network import bb, build_network
from graphcat.keywords.purity import closeness, gp_score, purities
from graphcat.keywords.sequences import as_graph, grow, pageranks

GOOGLE = 8_058_044_651


def test_gcd_of_the_papers_example():
    assert gcd(535_000, 3_000_000, GOOGLE) == pytest.approx(0.5445, abs=1e-4)
    radius = math.sqrt(math.log10(GOOGLE) / math.pi)
    radii = [radius - gap(hits, GOOGLE) for hits in (GOOGLE, 535_000, 3_000_000)]
    assert radii == pytest.approx([1.78, 1.351, 1.436], abs=0.005)


def test_agcd_differs_only_for_an_outlier():
    assert agcd(535_000, 3_000_000, GOOGLE) == gcd(535_000, 3_000_000, GOOGLE)
    expected = math.sqrt(gap(10, GOOGLE) ** 2 - gap(3_000_000, GOOGLE) ** 2)
    assert agcd(3_000_000, 10, GOOGLE) == pytest.approx(expected)


def test_bb_of_the_papers_example():
    assert bb({"a", "b", "c"}, {"c", "d", "e", "f"}) == pytest.approx(0.167, abs=1e-3)
    assert bb({"a"}, {"b"}) == 0


def test_purity_adds_each_depths_own_share():
    assert gp_score([(100, 100), (150, 200), (150, 300), (100, 400), (0, 500)]) == 2.5


def test_ngd_is_zero_for_words_that_only_occur_together():
    assert ngd(np.array([9, 9]), np.array([9, 9]), np.array([9, 3]), 81) == pytest.approx([0, 0.5])


def test_closest_and_spread_keep_opposite_halves():
    hits = {"common": 900, "usual": 500, "scarce": 20, "rare": 2}
    closest, spread = (
        {edge[:2] for edge in build_network(hits, 1000, KeywordOptions("gcd", edges, 0.5))}
        for edges in ("closest", "spread")
    )
    assert len(closest) == len(spread) == 3 and not closest & spread
    assert ("common", "usual") in closest and ("rare", "scarce") in spread


@pytest.mark.parametrize("seed", range(10))
def test_pagerank_is_one_step_of_the_google_matrix(seed):
    graphs = [nx.gnp_random_graph(size, 0.3, seed) for size in (8, 1, 5)]
    for graph, found in zip(graphs, pageranks(graphs), strict=True):
        expected = np.full(len(graph), 1 / len(graph)) @ nx.google_matrix(graph)
        assert list(found.values()) == pytest.approx(expected, abs=1e-6)


def test_a_hop_must_neighbour_the_core_and_beat_the_direct_way():
    rank = {"core": 2, "a": 1, "b": 1, "far": 1}
    edges = [("core", "a", 3, 1), ("a", "b", 1, 1), ("a", "far", 9, 1)]
    assert grow(as_graph(rank, [*edges, ("core", "b", 2, 1)]), rank) == ["core", "a", "b"]
    assert grow(as_graph(rank, [*edges, ("core", "b", 2.5, 1)]), rank) == ["core", "a"]


def test_purity_counts_distinct_pages_with_two_keywords():
    source = source_of("ant bee", "ant bee", "bee cow", "ant", "dog")
    assert purities([("ant", "bee", "cow"), ("dog",)], source) == pytest.approx(
        [2 + 2 / 3 + 2 / 4 + 2 / 5, 0]
    )
    assert closeness(np.array([[2, 0]]), np.array([4]), np.array([5, 0])).tolist() == [[0.1, 0]]


def test_keywords_are_whole_phrases_in_real_spellings(ws):
    chance = random.Random(0)
    filler = {
        f"f{i}": " ".join(chance.sample(["bread", "cheese", "wine", "olives"], 2))
        for i in range(20)
    }
    text = "The space shuttle carried genomes. Mail crew@example.org 12345 about the space shuttle."
    ws.ingest(texts(a=text, b="A space shuttle studies genomes.", **filler))
    (row,) = ws.keywords("a")
    found = row["sequence"] + row["others"]
    assert {"space shuttle", "genomes"} <= set(found)
    assert not {"space", "crew", "example", "12345"} & set(found)


@pytest.mark.parametrize("text", ["Volcanoes", "the of and", "Volcanoes erupt molten rock"])
def test_a_collection_of_one_small_document_works(ws, text):
    *_, done = ws.run(write("t.txt", "Volcanoes\nCooking\n"), texts(a=text))
    assert done.scored == 1
    assert bool(next(ws.export())["keywords"]) == ("Volcanoes" in text)


def test_changes_leave_no_stale_edge_or_orphan(tagged):
    def count(pattern):
        return tagged.query(f"RETURN COUNT {{ {pattern} }} AS n")[0]["n"]

    assert count("()-[:NEAR {document: 'a5'}]->()") > 0
    tagged.ingest(texts(a5="Quite new words about harpsichords and clavichords"), replace=True)
    tagged.remove("a6")
    assert count("()-[r:NEAR WHERE r.document IN ['a5', 'a6']]->()") == 0
    assert count("(k:Keyword) WHERE NOT (k)--()") == 0
    others = (
        "MATCH ()-[r:NEAR]->() WHERE r.document <> 'a5' RETURN elementId(r) AS r, r.gcd ORDER BY r"
    )
    before = tagged.query(others)
    tagged.classify(new=True)
    assert tagged.query(others) == before
    assert "harpsichords" in next(tagged.keywords("a5"))["sequence"]
    tagged.classify()
    assert tagged.query(others) != before


def test_adding_a_category_leaves_other_bases_and_distances(ws):

    def learnt(topics, examples):
        rows = [{"id": id, "labels": [label]} for id, label in examples.items()]
        *_, done = ws.run(
            write("t.txt", topics),
            "examples/articles.csv",
            method="sequence",
            examples=write("e.jsonl", rows),
        )
        stored = ws._taggers.get(ws._open(), None)
        batch = stored.batch([Document.of_text("A rocket launch into orbit, and a tennis racket")])
        return done.bases, stored.tagger.model_.method.nearness(batch)[0]

    bases, near = learnt("Space\nCooking\n", {"a5": "Space", "a21": "Cooking"})
    more_bases, more_near = learnt(
        "Space\nCooking\nTennis\n", {"a5": "Space", "a21": "Cooking", "a50": "Tennis"}
    )
    assert [base["document"] for base in bases] == ["a21", "a5"] and more_bases[:2] == bases
    assert near and near.items() <= more_near.items()
    assert ws.suggest(text="The rocket launch").records[0]["guess"] == "Space"


def test_sequence_works_from_names_alone(ws, cli):
    result = cli("run", "examples/topics.txt", "examples/articles.csv", "--method", "sequence")
    assert "Base for Science > Space: " in result.stderr and "purity" in result.stderr
    assert next(row for row in ws.export() if row["id"] == "a5")["guess"] == "Science > Space"
