import random

import numpy as np
import pytest

from graphcat import Progress
from graphcat.documents import Document
from graphcat.embedding.encoder import Encoder
from graphcat.embedding.models import ENGLISH_MODEL, locate
from graphcat.sources import Topic
from graphcat.sources.indexed import IndexedSource
from graphcat.text.cleaning import own_text
from graphcat.text.passages import MOST_PASSAGES, passages
from graphcat.text.sentences import sentences
from graphcat.text.words import placed_words, split


@pytest.mark.parametrize("end", ["", " ", ", ", "\n"])
@pytest.mark.parametrize("word", ["and/or", "U.S.", "R&D", "C++", ".NET", "don't", "café", "B2B"])
def test_a_word_stays_whole_whatever_follows_it(word, end):
    text = f"use  {word}{end}"
    assert split(text)[:2] == ["use", word]
    assert [text[start:stop] for _, start, stop in placed_words(text)] == split(text)


def source_of(*texts):
    return IndexedSource.of("", "", "en", (Document(str(i), "", t) for i, t in enumerate(texts)))


@pytest.mark.parametrize(
    ("name", "wanted", "decoy"),
    [
        ("C++", "templates in C++ are hard", "plain C and C# are easy"),
        ("IT", "ask the IT desk", "It rains, and it pours"),
        ("Interest", "interest on a loan", "a loan"),
        ("R&D", "spending on R&D rose", "R and D are letters"),
        ("AND/OR", "the AND/OR tree", "this and that or those"),
    ],
)
def test_names_are_searched_as_written(name, wanted, decoy):
    (pages,) = source_of(decoy, wanted).search([Topic(name)], 5)
    assert [page.address for page in pages] == ["1"]


def test_counts_agree_with_a_plain_scan():
    chance, words = random.Random(0), ["ant", "bee", "cow", "dog"]
    texts = [" ".join(chance.choices(words, k=chance.randint(1, 6))) for _ in range(60)]
    phrases = [*words, "ant bee", "cow cow dog", "elk"]
    queries = [
        tuple(tuple(chance.sample(phrases, 2)) for _ in range(chance.randint(1, 3)))
        for _ in range(50)
    ]
    expected = [sum(all(any(p in t for p in group) for group in q) for t in texts) for q in queries]
    assert source_of(*texts).count(queries) == expected


@pytest.mark.parametrize(
    "tail",
    [
        "\n\nOn Monday, Support wrote:\n> football\n> football",
        "\n-- \nFootball club secretary\nclub@example.org",
        "\n\nBest regards,\nThe secretary\nFootball club",
        "\n\n-----Original Message-----\nFrom: club\n\nfootball",
    ],
)
def test_quotes_and_signatures_are_not_the_authors_text(tail):
    assert (
        own_text("Re: Bill", "Please refund my last invoice." + tail)
        == "Bill\n\nPlease refund my last invoice."
    )


def test_a_bare_forward_is_about_what_it_quotes():
    assert "refund" in own_text("", "See below\n> Please refund my last invoice.")


def test_passages_are_bounded_and_span_the_text():
    chosen = passages(" ".join(f"w{number}" for number in range(100_000)))
    starts = [int(passage.split()[0][1:]) for passage in chosen]
    assert len(chosen) == MOST_PASSAGES and starts[0] == 0 and starts[-1] > 90_000


def test_a_vector_does_not_depend_on_the_others_in_its_batch():
    embedder = Encoder(ENGLISH_MODEL, "en", Progress())
    together = embedder.documents(["A rocket", "A much longer text about bread. " * 90])
    assert np.array_equal(together[0], embedder.documents(["A rocket"])[0])


def test_converted_weights_agree_with_the_published_onnx_file(folder):
    from huggingface_hub import snapshot_download

    files = ["model.safetensors", "tokenizer.json", "config.json"]
    snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=files, local_dir="m")
    text = ["The probe reached orbit after seven years."]
    own, published = (Encoder(m, "en", Progress()).names(text)[0] for m in ("m", ENGLISH_MODEL))
    assert own @ published > 0.97

    (folder / "m/1_Pooling").mkdir()
    (folder / "m/1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    assert Encoder("m", "en", Progress()).names(text)[0] @ own < 0.9
    (folder / "m/config_sentence_transformers.json").write_text('{"prompts": {"query": "q: "}}')
    assert locate("m", Progress()).query_prefix == "q: "


def test_sentences_end_at_full_stops_but_not_at_abbreviations():
    text = "Dr. Lee paid $3.50, e.g. for tea. Was it hot?\n\nNo heading\n\n很好。不错。"
    assert sentences(text) == [
        "Dr. Lee paid $3.50, e.g. for tea.",
        "Was it hot?",
        "No heading",
        "很好。",
        "不错。",
    ]
