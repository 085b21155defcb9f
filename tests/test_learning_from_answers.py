"""Corrections through the service, and catching up with them without a new fit."""

import time
from pathlib import Path

import pytest
from conftest import finished, graph_of, write

from graphcat import GraphcatError
from graphcat.web.service import learner

TRAVEL = "Leisure > Travel"


def paths(record):
    return [tag["path"] for tag in record["tags"]]


def test_many_documents_are_corrected_at_once_or_not_at_all(tagged, served):
    def correct(status=200, **body):
        reply = served.client.post("/api/corrections", json={"ids": ["a1", "a2"], **body})
        assert reply.status_code == status, reply.text
        return reply.json()

    before = [record["tags"] for record in tagged.export() if record["id"] in ("a1", "a2")]
    assert list(map(paths, correct(replace=["space"]))) == [["Science > Space"]] * 2
    assert list(map(paths, correct(add=["Travel"]))) == [[TRAVEL, "Science > Space"]] * 2
    assert list(map(paths, correct(refuse=["Science"]))) == [[TRAVEL]] * 2
    assert "nobody" in correct(404, ids=["a1", "nobody"], none=True)["detail"]
    assert "Spcae" in correct(400, replace=["Spcae"])["detail"]
    correct(400)
    correct(400, none=True, add=["Travel"])
    (listed,) = served.client.get("/api/corrections", params={"id": "a1"}).json()
    assert [category["path"] for category in listed["about"]] == [TRAVEL] and listed["only"]
    assert list(map(paths, correct(none=True))) == [[], []]
    assert [row["none"] for row in served.client.get("/api/corrections").json()] == [True, True]
    assert [record["tags"] for record in correct(undo=True)] == before


def test_learning_leaves_what_a_classify_would_and_never_fits_the_names_again(tagged):
    tagged.correct_many([row["id"] for row in tagged.review(12, random=True)], "Travel")
    assert tagged.learn().scored == tagged.status().documents
    learnt = graph_of(tagged)
    assert tagged.estimate().answers == 12 and not tagged.status().unfinished
    assert tagged.classify().scored == 0 and graph_of(tagged) == learnt
    topics = Path("examples/topics.txt")
    tagged.add_taxonomy(write(topics, topics.read_text("utf-8") + "\nParking\n"))
    with pytest.raises(GraphcatError, match="edited"):
        tagged.learn()


def test_the_service_learns_once_when_answers_pause(tagged, served, monkeypatch):
    monkeypatch.setattr(learner, "PAUSE_SECONDS", 3600)
    client = served.client
    client.post("/api/corrections", json={"ids": ["a1"], "replace": ["Travel"]})
    monkeypatch.setattr(learner, "PAUSE_SECONDS", 0)
    client.post("/api/corrections", json={"ids": ["a2"], "replace": ["Travel"]})
    for _ in range(600):
        if any(job["state"] != "waiting" for job in client.get("/api/jobs").json()):
            break
        time.sleep(0.05)
    (job,) = client.get("/api/jobs").json()
    replies = [client.post("/api/learn") for _ in range(3)]
    assert len({reply.json()["id"] for reply in replies}) == 1
    assert finished(client, replies[0])["result"] == {"answers": 2, "scored": 0}
    assert client.get(f"/api/jobs/{job['id']}").json()["result"]["scored"] > 2
    assert tagged.outline().taxonomies[0].behind is None
