"""Annif's API, through its real client."""

import pytest
from annif_client import AnnifClient
from conftest import TOKEN, write

ORBIT = "The probe reached orbit around Mars."


@pytest.fixture
def annif(served, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return AnnifClient(f"{served.address}/token/{TOKEN}/v1/")


def test_the_client_gets_the_tags_first_and_then_the_next_likeliest(tagged, annif, served):
    (project,) = annif.projects
    assert annif.get_project("topics") == project and project["is_trained"]
    assert served.client.get("/v1/vocabs").json() == {"vocabs": [project["vocab"]]}
    assert project["vocab"]["size"] == len(tagged.taxonomy())

    tag = tagged.suggest(text=ORBIT).records[0]["tags"][0]
    best, second = results = annif.suggest("topics", ORBIT, limit=2)
    assert best == {
        "uri": tag["id"],
        "label": "Space",
        "notation": None,
        "score": tag["confidence"],
    }
    assert 0 < second["score"] < best["score"]
    assert annif.suggest("topics", ORBIT, threshold=best["score"]) == [best]
    assert annif.suggest("topics", "") == []
    assert annif.suggest("topics", f"{ORBIT} " * 30_000)[0]["label"] == "Space"  # over 1 MB
    documents = [{"text": ORBIT, "document_id": "a"}, {"text": ""}]
    assert annif.suggest_batch("topics", documents, limit=2) == [
        {"document_id": "a", "results": results},
        {"document_id": None, "results": []},
    ]
    for form in ({"text": ORBIT, "language": "fi"}, {"limit": "1"}):
        assert served.client.post("/v1/projects/topics/suggest", data=form).status_code == 400


def test_a_missing_or_untrained_project_is_refused_as_annif_does(ws, annif, served):
    with pytest.raises(ValueError, match="Project 'a/b' not found"):
        annif.suggest("a/b", ORBIT)
    ws.add_taxonomy(write("list.txt", "Cats\nDogs\n"), name="a/b")
    assert annif.get_project("a/b")["is_trained"] is False
    reply = served.client.post("/v1/projects/a/b/suggest", data={"text": ORBIT})
    assert reply.status_code == 503
    assert list(reply.json()) == ["type", "title", "status", "detail", "instance"]


def test_a_language_outside_the_candidates_is_null(annif):
    def likeliest(text):
        return annif.detect_language(text, ["en", "fi"])["results"][0]["language"]

    assert annif.api_info["version"]
    texts = ORBIT, "Luotain saapui Marsin kiertoradalle.", "Die Sonde hat den Mars erreicht.", ""
    assert list(map(likeliest, texts)) == ["en", "fi", None, None]


def test_learn_stores_a_correction_that_then_teaches(tagged, annif, served):
    def score(text):
        return {r["label"]: r["score"] for r in annif.suggest("topics", text)}.get("Space", 0)

    taught = [f"Our {thing} arrived late and the box was torn." for thing in ("parcel", "order")]
    similar, space = "The delivery was late, and its box torn.", {"uri": "Science > Space"}
    documents, before = [{"text": text, "subjects": [space]} for text in taught], score(similar)
    unknown = [*documents, {"text": "Cats", "subjects": [{"uri": "no:such"}]}]
    assert served.client.post("/v1/projects/topics/learn", json=unknown).status_code == 400
    assert tagged.outline().documents == 100

    assert annif.learn("topics", documents + documents[:1]).status_code == 204
    assert [c["about"][0]["id"] for c in tagged.corrections()] == [space["uri"]] * 2
    assert tagged.outline().documents == 102 and score(similar) > before + 0.1
