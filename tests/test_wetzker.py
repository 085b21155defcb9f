import math
import random
from collections import Counter

import numpy as np
import pytest
from conftest import tags_of, texts, write

from graphcat.corpus.vectors import Sparse, tfidf
from graphcat.methods.wetzker import kept_children
from graphcat.store import features


def unit(vector):
    length = math.sqrt(sum(weight**2 for weight in vector.values()))
    return {term: weight / length for term, weight in vector.items()}


def test_equation_1():
    found = tfidf(Sparse(np.array([[3, 1]])), np.log([5.0, 2.0])).toarray()[0]
    expected = unit({0: (1 + math.log(3)) * math.log(5), 1: math.log(2)})
    assert found == pytest.approx(list(expected.values()))


def test_children_kept_by_alpha():
    assert kept_children(np.array([0.5, 0.4, 0.0]), 0.2) == [0, 1]
    assert kept_children(np.array([0.5, 0.4, 0.0]), math.inf) == [0]
    assert kept_children(np.array([0.3, 0.3]), math.inf) == [0]  # inf * 0


@pytest.mark.parametrize("seed", range(6))
def test_propagation_in_cypher_matches_a_recursive_calculation(ws, db, seed):
    chance, keep = random.Random(seed), (5, 100)[seed % 2]
    rows = [
        f"c{i},C{i},{parent}"
        for i in range(14)
        for parent in [
            f"c{p}" for p in chance.sample(range(i), min(i, chance.choice([0, 1, 1, 2, 3])))
        ]
        or [""]
    ]
    taxonomy = ws.add_taxonomy(write("t.csv", "\n".join(["id,name,parent", *rows]))).taxonomy
    own = {
        id: unit({t: chance.random() for t in chance.sample("abcdefghijkl", chance.randint(0, 4))})
        for id in taxonomy.ids
    }
    profiles = {id: features.Profile(terms) for id, terms in own.items()}
    features.write(db, taxonomy, profiles, lambda key: (key, key, 1), lambda done: None)
    features.propagate(db, taxonomy, keep)

    def expected(id):
        total = sum((Counter(expected(child)) for child in taxonomy.children[id]), Counter(own[id]))
        return unit(dict(sorted(total.items(), key=lambda item: (-item[1], item[0]))[:keep]))

    for id, terms in features.propagated(db, taxonomy).items():
        assert {key: weight for key, _, weight in terms} == pytest.approx(expected(id), abs=1e-5)


@pytest.fixture
def small(ws):
    ws.add_taxonomy(write("t.txt", "Animals > Cats\nAnimals > Dogs\nTrains\nZeppelins\n"))
    ws.ingest(
        texts(
            cat="cats purr and chase mice",
            dog="dogs bark at postmen",
            train="trains run on rails",
            kitten="they purr, they chase",
            both="mice bark, postmen purr",
            none="quantum chromodynamics",
        )
    )
    return ws


def test_flat_tags_by_shared_terms_and_lists_categories_without_pages(small):
    done = small.classify(method="flat")
    found = tags_of(small)
    assert (found["kitten"], found["none"], len(found["both"])) == (["Animals > Cats"], [], 1)
    assert done.without_pages == ["Animals", "Zeppelins"]
    small.classify(method="flat", top=2)
    assert sorted(tags_of(small)["both"]) == ["Animals > Cats", "Animals > Dogs"]


def test_levelwise_stops_at_a_parent_that_fits_better(small):
    small.classify(method="levelwise")
    found = tags_of(small)
    assert (found["kitten"], found["both"], found["none"]) == (["Animals > Cats"], ["Animals"], [])
