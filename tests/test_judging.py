"""How a language model's answers are weighed, in memory."""

import random

import pytest
from conftest import ROOT, articles, gold_labels

from graphcat import Tagger
from graphcat.arguments import as_documents
from graphcat.corrections import Correction
from graphcat.model_answers import ModelAnswer

GOLD = gold_labels()


@pytest.fixture(scope="module")
def tagger():
    return Tagger(ROOT / "examples/topics.txt").fit(articles())


def taught(tagger, people=None, **models):
    """Each model is its answer for every article."""
    model, batch = tagger.model_, tagger.batch(as_documents(articles()))
    known = model.taxonomy.categories
    answers = [
        [ModelAnswer(name, (said[row],) * (said[row] in known)) for name, said in models.items()]
        for row in range(len(GOLD))
    ]
    corrections = [(people or {}).get(row) for row in range(len(GOLD))]
    return tagger.with_method(model.method.taught(batch, corrections, model.taxonomy, answers))


def test_a_good_model_decides_and_is_named(tagger):
    better = taught(tagger, good=GOLD)
    (judgement,) = better.model_.method.judged.models
    assert judgement.reliability > 0.9 and not judgement.is_refused
    known = [label if label in tagger.classes_ else None for label in GOLD]
    assert better.score(articles(), known) == 1 > tagger.score(articles(), known)
    assert better.explain(articles()[0]).tags[0][2] == "llm:good"


@pytest.mark.parametrize("seed", range(5))
def test_a_model_that_is_right_by_luck_changes_nothing(tagger, seed):
    answers = random.Random(seed).choices(tagger.classes_.tolist(), k=len(GOLD))
    assert taught(tagger, lucky=answers).tag(articles()) == tagger.tag(articles())


def test_a_model_that_always_says_the_same_changes_nothing(tagger):
    for same in (GOLD[0], "none"):
        assert taught(tagger, stuck=[same] * len(GOLD)).tag(articles()) == tagger.tag(articles())


def test_of_two_models_the_more_reliable_decides(tagger):
    other = [label if row % 3 else "Sport > Tennis" for row, label in enumerate(GOLD)]
    assert taught(tagger, a=other, b=GOLD).tag(articles()) == taught(tagger, b=GOLD).tag(articles())


def test_people_outweigh_graphcats_own_tags_in_judging(tagger):
    ids = tagger.classes_.tolist()
    shifted = [ids[ids.index(label) - 1] if label in ids else label for label in GOLD]
    assert taught(tagger, odd=shifted).model_.method.judged.models[0].is_refused
    people = {
        row: Correction((shifted[row],), only=True) for row in range(20) if shifted[row] in ids
    }
    (judgement,) = taught(tagger, people, odd=shifted).model_.method.judged.models
    assert not judgement.is_refused and judgement.agreed == judgement.by_people == len(people)
