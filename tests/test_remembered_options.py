"""A taxonomy remembers its model, source and exclusions, and suggestions carry the rest."""

import pytest
from conftest import tags_of, texts, write
from standin import serving
from test_sources import opensearch

from graphcat.errors import SourceError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture
def pets(ws):
    ws.add_taxonomy(write("t.txt", "Cats\nDogs\n"))
    ws.ingest(texts(a="cats have whiskers", b="dogs bark and fetch"))
    return ws


def test_the_model_and_exclusions_stay_until_reset(pets, cli):
    cli("classify", "--exclude", "dogs", "--model", MODEL)
    said = cli("classify").stderr
    assert (
        f"Using --exclude Dogs --model {MODEL}, as before" in said and "Nothing has changed" in said
    )
    cli("classify", "--reset")
    assert tags_of(pets)["b"] == ["Dogs"] and "as before" not in cli("classify").stderr


def test_an_exclusion_follows_its_category(pets):
    pets.classify(method="flat", exclude=["Dogs"])
    pets.add_taxonomy(write("t.txt", "Cats\nBark\n"), move=["Dogs=Bark"])
    pets.classify(method="flat")
    assert tags_of(pets) == {"a": ["Cats"], "b": []}


def test_new_keeps_every_option_through_a_taxonomy_edit(pets):
    pets.ingest(texts(c="cats nap", d="dogs dig"))
    pets.classify(method="flat", min_confidence=0.99)
    pets.add_taxonomy(write("t.txt", "Cats\nDogs\nMice\n"))
    done = pets.classify(new=True)
    assert (done.method, done.scored, done.untagged) == ("flat", 4, 4)


def test_new_applies_the_options_that_come_with_it(pets, cli):
    cli("classify", "--method", "flat")
    assert "full run" in cli("classify", "--new", "--exclude", "Dogs").stderr
    assert tags_of(pets) == {"a": ["Cats"], "b": []}
    assert "full run" not in cli("classify", "--new", "--exclude", "Dogs").stderr


def test_a_suggested_command_carries_the_options_in_force(pets, cli, login):
    pets.add_taxonomy(write("moods.txt", "Glad\nSad\n"))
    pets.classify("t", method="flat", top=2, keywords=None)
    said = cli("correct", "a", "Dogs", "--taxonomy", "t", "--uri", login[0]).stderr
    command = (
        f"`graphcat classify --taxonomy t --method flat --top 2 --no-keywords --uri {login[0]}`"
    )
    assert command in said and command in cli("status", "--uri", login[0]).stdout


def test_corpora_of_one_name_keep_their_own_indexes(pets):
    pets.add_taxonomy(write("u.txt", "Cats\nDogs\nMice\n"), name="u")
    write("a/docs/p.txt", "cats whiskers"), write("b/docs/p.txt", "dogs bark fetch")
    for name, source in (("t", "a/docs"), ("u", "b/docs")):
        pets.classify(name, method="sequence", source=source, source_counts=True, pages=1)
    kinds = pets.query("MATCH (m:Model) WHERE m.kind STARTS WITH 'the corpus' RETURN m")
    assert len(kinds) == 2


def test_a_remembered_source_keeps_its_fields_and_asks_for_its_login(pets, monkeypatch):
    with serving(opensearch) as (url, seen):
        source = f"opensearch:{url.replace('//', '//me:hunter2@')}/pages?fields=title,text"
        pets.classify(method="flat", source=source)
        assert pets.classify(method="flat").scored == 0
        with pytest.raises(SourceError, match="GRAPHCAT_SOURCE_USERNAME"):
            pets.classify(method="flat", pages=5)
        monkeypatch.setenv("GRAPHCAT_SOURCE_USERNAME", "me")
        pets.classify(method="flat", refresh_source=True)
    assert len(seen) == 2 and seen[0] == seen[1] and '["title", "text"]' in seen[1]
