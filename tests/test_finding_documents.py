"""Listing, searching, reading, exporting and removing documents."""

import csv
import io
import json

import pytest

from graphcat.text.forms import forms_of
from graphcat.text.marking import deciding, segments, snippet
from graphcat.text.searches import Search
from graphcat.text.words import Analyzer

TEXTS = {
    "d1": "I waited three hours in the car park.",
    "d2": "Waiting is awful, but the doctor's care was kind.",
    "d10": "Parked cars blocked the café. Follow-up: none.",
    "zh": "医院的停车场太小了。",
    "zh2": "车停在院子里。",
    "th": "โรงพยาบาลสะอาดมาก",
    "a/b?": 'NOT title:(x) AND "y" \\ /z/ 👍',
    "long": "Nothing happens here. " * 2000 + "At last the appointment came.",
}


def marked(parts):
    return [part["text"] for part in parts if part["mark"]]


@pytest.mark.parametrize(
    ("language", "word", "same", "other"),
    [
        ("en", "study", "studies studied studying", "student"),
        ("en", "running", "run runs", "rung"),
        ("en", "connections", "connect connected connection", "conned"),
        ("en", "appoint", "appointment appointments", "appose"),
        ("en", "car", "cars", "care"),
        ("de", "termine", "termin terminen", "terminal"),
        ("es", "esperando", "espera esperar esperamos", "esperanto"),
        ("ru", "врача", "врач врачи врачами", "враг"),
    ],
)
def test_a_word_has_the_forms_that_share_its_stem(language, word, same, other):
    forms = forms_of(word, language)
    assert set(same.split()) <= set(forms)
    assert other not in forms


def test_every_form_of_a_deciding_word_is_marked_and_the_text_stays_whole():
    text = "😀 Orbits, an orbit-bound probe. IT WAS ORBITING ALL DAY. No arbiter."
    parts = segments(text, deciding(text, {"orbit"}, Analyzer()))
    assert marked(parts) == ["Orbits", "orbit", "ORBITING"]
    assert "".join(part["text"] for part in parts) == text


def test_a_snippet_shows_the_first_match():
    parts = snippet(TEXTS["long"], Search.of("appointments", "en").pattern)
    assert marked(parts) == ["appointment"]
    assert parts[0]["text"].startswith("…")


def test_searches_find_what_people_expect(ws):
    scores = {"d1": 10, "d2": 9, "d10": "n/a"}
    ws.add_documents(
        {"id": id, "text": text, "fields": {"score": scores.get(id)}} for id, text in TEXTS.items()
    )
    expected = {
        "waits": {"d1", "d2"},
        "CAR parking?": {"d1", "d10"},
        '"car park"': {"d1"},
        "“park car": set(),
        "doctor": {"d2"},
        "cafe follow-up": {"d10"},
        "appoi": {"long"},
        "appoi ": set(),
        "停车": {"zh"},
        "สะอาด": {"th"},
        "d10": {"d10"},
        "NOT title:(x) AND": {"a/b?"},
        "car OR doctor": set(),
        "/z/ \\ 👍": {"a/b?"},
        "wait -": {"d1", "d2"},
        "* ~ [": set(),
    }
    assert {q: set(ws.document_ids(search=q)) for q in expected} == expected
    assert ws.document_ids(search="wait", where=["score=9"]) == ["d2"]
    assert marked(ws.documents(search="appointments").documents[0].snippet) == ["appointment"]

    def order(**how):
        return [document.id for document in ws.documents(**how).documents]

    assert order(offset=1, limit=3) == ["d1", "d2", "d10"]
    assert order(limit=2, around="d10") == ["d2", "d10"]
    assert order(sort="score", limit=3) == ["d2", "d1", "a/b?"]
    assert order(sort="score", descending=True, limit=3) == ["d1", "d2", "a/b?"]


def test_what_is_listed_is_what_is_read_exported_and_removed(tagged, served):
    client, chosen = served.client, {"where": "tag=Science", "q": "the"}
    listed = client.get("/api/documents", params=chosen | {"sort": "confidence"}).json()
    ids = [document["id"] for document in listed["documents"]]
    sure = [max(tag["confidence"] for tag in d["tags"]) for d in listed["documents"]]
    assert 1 < listed["total"] == len(ids) < tagged.outline().documents
    assert sure == sorted(sure)

    one = client.get("/api/documents/one", params={"id": ids[-1]}).json()
    why = client.get("/api/documents/explanation", params={"id": ids[-1]}).json()
    assert "".join(part["text"] for part in why["text"]) == one["text"]
    terms = Analyzer().terms
    assert {terms(word)[0] for word in marked(why["title"] + why["text"])} == {
        terms(word)[0] for word, _ in tagged.explain(ids[-1]).words
    }
    names, stored = [k["name"] for k in one["keywords"]], next(tagged.keywords(ids[-1]))
    assert names[: len(stored["sequence"])] == stored["sequence"]
    assert set(names[len(stored["sequence"]) :]) == set(stored["others"])

    table = client.get("/api/export", params=chosen | {"format": "csv", "shape": "original"})
    rows = list(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"))))
    assert {row["id"] for row in rows} == set(ids)
    assert "topics-selection-" in table.headers["content-disposition"]
    lines = client.get("/api/export", params={"q": ids[0], "format": "jsonl"}).text.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ids[:1]

    assert client.post("/api/documents/remove", json={"ids": [ids[0], "?"]}).status_code == 404
    assert client.post("/api/documents/remove", json={"ids": ids[1:]}).status_code == 200
    assert client.get("/api/documents/ids", params=chosen).json() == ids[:1]
    assert client.get("/api/documents/one", params={"id": ids[1]}).status_code == 404


def test_a_word_can_both_match_and_decide():
    spans = [(0, 4, "deciding"), (0, 4, "match"), (5, 9, "match")]
    assert [part["mark"] for part in segments("cars park", spans)] == ["both", None, "match"]
