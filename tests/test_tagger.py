"""The Tagger as a Python library. Nothing here needs Neo4j but the comparison with it."""

import copy
import pickle
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from zlib import crc32

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, articles, gold_labels, write
from sklearn.model_selection import KFold, cross_val_score

from graphcat import GraphcatError, Tagger

TOPICS = ROOT / "examples/topics.txt"
TEXTS = [f"{article['title']}\n\n{article['text']}" for article in articles()]
ORBIT, EGGS = "The probe reached orbit around Mars.", "Whisk the eggs, and bake the cake."


@pytest.fixture(scope="module")
def tagger():
    return Tagger(TOPICS).fit(TEXTS)


class Hashing:
    """An embedder that knows only which words a text has."""

    def encode(self, texts):
        vectors = np.zeros((len(texts), 64))
        for row, text in enumerate(texts):
            for word in text.lower().split():
                vectors[row, crc32(word.strip(".,:").encode()) % 64] += 1
        return vectors


def test_predict_gives_paths_and_none_for_no_text(tagger):
    assert list(tagger.predict([ORBIT, EGGS, "", None])) == [
        "Science > Space",
        "Leisure > Cooking",
        None,
        None,
    ]


def test_probabilities_follow_the_classes(tagger):
    found = tagger.predict_proba(TEXTS)
    assert found.shape == (100, 19) and np.allclose(found.sum(axis=1), 1)
    assert list(tagger.classes_[found.argmax(axis=1)]) == list(tagger.predict(TEXTS))


def test_tags_have_paths_and_confidences(tagger):
    ((tag,),) = tagger.tag([ORBIT])
    assert tag.path == "Science > Space" and 0.5 < tag.confidence <= 1


@pytest.mark.parametrize("form", [np.array, tuple, iter, lambda t: pd.Series(t, [9, 4], "string")])
def test_texts_may_be_arrays_or_columns(tagger, form):
    assert list(tagger.predict(form([ORBIT, EGGS]))) == ["Science > Space", "Leisure > Cooking"]


def test_no_texts_give_no_rows(tagger):
    assert tagger.tag([]) == [] and tagger.predict_proba([]).shape == (0, 19)


@pytest.mark.parametrize(
    "taxonomy", [["Science > Space", "Cooking"], {"Science": ["Space"], "Cooking": None}]
)
def test_a_taxonomy_may_be_a_list_or_a_dictionary(taxonomy):
    assert list(Tagger(taxonomy).fit([ORBIT, EGGS]).predict([ORBIT])) == ["Science > Space"]


def test_any_embedder_will_do_and_is_needed_again_to_load():
    texts = ["cats purr", "dogs bark"]
    Tagger(["Cats", "Dogs"], model=Hashing()).fit(texts).save("model")
    assert list(Tagger.load("model", model=Hashing()).predict(texts)) == ["Cats", "Dogs"]
    with pytest.raises(GraphcatError, match="your own embedder"):
        Tagger.load("model")


def test_a_saved_tagger_gives_the_same_tags_and_holds_no_pickle(tagger):
    tagger.save("model")
    assert Tagger.load("model").tag(TEXTS) == tagger.tag(TEXTS)
    assert {name.rpartition(".")[2] for name in zipfile.ZipFile("model").namelist()} == {
        "json",
        "npy",
    }


def test_a_loaded_tagger_learns_as_the_saved_one_would(tagger):
    first = copy.copy(tagger).teach([EGGS], ["Nutrition"])
    first.save("model")
    loaded = Tagger.load("model").teach([ORBIT], ["Travel"])
    assert list(loaded.predict([EGGS, ORBIT])) == ["Health > Nutrition", "Leisure > Travel"]
    assert loaded.tag(TEXTS) == first.teach([ORBIT], ["Travel"]).tag(TEXTS)


def test_limits_survive_saving(tagger):
    copy.copy(tagger).set_params(top=2, min_confidence=0).save("model")
    assert len(Tagger.load("model").tag([ORBIT])[0]) == 2
    assert len(Tagger.load("model", top=3).tag([ORBIT])[0]) == 3


def test_a_fitted_tagger_pickles(tagger):
    taught, texts = copy.copy(tagger).teach([EGGS], ["Nutrition"]), [ORBIT, EGGS, *TEXTS]
    assert pickle.loads(pickle.dumps(taught)).tag(texts) == taught.tag(texts)


@pytest.mark.parametrize(
    ("label", "paths"),
    [
        ("Tennis", ["Sport > Tennis"]),
        ("Sport", ["Sport"]),
        (["Music", "Travel"], ["Leisure > Music", "Leisure > Travel"]),
        ([], []),
    ],
)
def test_a_taught_text_gets_its_label(tagger, label, paths):
    (tags,) = copy.copy(tagger).teach([ORBIT], [label]).tag([ORBIT])
    assert [(tag.path, tag.confidence) for tag in tags] == [(path, 1) for path in paths]


def test_a_missing_label_teaches_nothing(tagger):
    assert copy.copy(tagger).teach([ORBIT], [None]).tag(TEXTS) == tagger.tag(TEXTS)


def test_labels_given_to_fit_are_taught():
    fitted = Tagger(["Space", "Cooking"]).fit([ORBIT, EGGS], ["Cooking", None])
    assert fitted.predict([ORBIT])[0] == "Cooking"


def test_it_works_in_cross_validation():
    scores = cross_val_score(Tagger(TOPICS), TEXTS, gold_labels(), cv=KFold(2))
    assert min(scores) > 0.8


def test_threads_get_the_same_tags(tagger):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: tagger.tag([text])[0], TEXTS))
    assert found == tagger.tag(TEXTS)


def test_an_explanation_quotes_whole_sentences(tagger):
    found = tagger.explain(
        "The committee met on Monday to read the minutes. " * 6 + f"{ORBIT} " * 9
    )
    assert found.guess == "Science > Space" and "orbit" in dict(found.words)
    assert found.passage.startswith(ORBIT) and found.passage.endswith(ORBIT)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: t.predict("one text"), TypeError, "as a list"),
        (lambda t: t.predict([1]), TypeError, "Text 0 is of type int"),
        (lambda t: t.predict(pd.DataFrame({"text": ["a"]})), TypeError, "one column"),
        (lambda t: t.teach(["a"], ["Spaec"]), GraphcatError, "Did you mean"),
        (lambda t: t.teach(["a"], []), ValueError, "1 texts, but 0 labels"),
        (lambda t: Tagger(TOPICS).predict(["a"]), GraphcatError, "Call `fit`"),
        (lambda t: Tagger(TOPICS).fit([]), GraphcatError, "no text"),
        (lambda t: Tagger(TOPICS, top=0).fit(["a"]), GraphcatError, "1 or more"),
        (lambda t: Tagger(TOPICS, model=5).fit(["a"]), TypeError, "encode"),
        (lambda t: Tagger(TOPICS, method="levelwise").fit(["a"]), GraphcatError, "Workspace"),
        (lambda t: Tagger("missing.txt").fit(["a"]), GraphcatError, "no such file"),
        (lambda t: Tagger.load(write("model", "text")), GraphcatError, "not a whole model"),
    ],
)
def test_wrong_arguments_are_named(tagger, call, error, message):
    with pytest.raises(error, match=message):
        call(tagger)


def test_it_imports_no_driver_and_writes_nothing(folder, tagger):
    before = set(folder.rglob("*"))
    code = "import sys, graphcat; graphcat.Tagger(['Cats']).fit(['purr']).tag(['a']); sys.exit('neo4j' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert set(folder.rglob("*")) == before


def test_it_gives_the_command_lines_guesses(tagged, tagger):
    stored = {row["id"]: row["guess"] for row in tagged.export()}
    assert [stored[article["id"]] for article in articles()] == list(tagger.predict(TEXTS))


def test_a_workspace_keeps_its_tagger_until_it_changes(tagged):
    kept = tagged.tagger()
    guesses = [record["guess"] for record in tagged.suggest(texts=[ORBIT, EGGS]).records]
    assert guesses == ["Science > Space", "Leisure > Cooking"] and tagged.tagger() is kept
    tagged.classify(exclude=["Space"])
    assert "Science > Space" not in tagged.tagger().classes_
