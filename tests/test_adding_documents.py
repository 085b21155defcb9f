"""Documents that are given in memory."""

from datetime import date

import pytest
from conftest import articles, finished, write

from graphcat.documents import Columns
from graphcat.documents.given import given_documents
from graphcat.errors import InputError

PROBE = "The probe reached its orbit around Saturn, and photographed the rings and two moons."
STEW = "Simmer the lentils with onions and cumin, then serve the stew over rice."


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([{"text": " \0"}], "no title and no text"),
        ([{"id": 1, "text": "a"}, {"id": "1", "text": "b"}], "given twice"),
        ([{"text": "a", "year": 2024}], "Put columns in `fields`"),
        ([{"id": "é" * 1500, "text": "a"}], "2,000 bytes"),
        ([{"text": "a", "fields": {" ": 1}}], "each with a name"),
    ],
)
def test_unusable_documents_are_refused_with_the_cause(records, cause):
    with pytest.raises(InputError, match=cause):
        given_documents(records)


def test_columns_are_typed_and_cannot_take_the_place_of_own_properties():
    fields = {"day": "2024-03-01", "gc_id": "x", "zip": "01234", "empty": None, "deep": {"a": 1}}
    assert given_documents([{"text": "a", "fields": fields}])[0].fields == {
        "day": date(2024, 3, 1),
        "column_gc_id": "x",
        "zip": "01234",
        "deep": '{"a": 1}',
    }


def test_posted_documents_are_tagged_once_and_keep_corrections_to_their_texts(tagged, served):
    def post(*documents, **consent):
        return served.client.post("/api/documents", json={"documents": documents, **consent})

    known = articles()[3]
    batch = {"id": "a/b?", "text": PROBE}, {"text": STEW}, {"text": known["text"]}
    first, again = post(*batch).json(), post(*batch).json()
    assert (first["new"], again["new"], again["unchanged"]) == (2, 0, 3)
    assert first["ids"] == again["ids"]
    assert first["ids"][::2] == ["a/b?", known["id"]]
    probe = next(record for record in tagged.export() if record["id"] == "a/b?")
    assert probe["guess"].endswith("Space")
    assert probe["keywords"]
    assert tagged.outline().taxonomies[0].behind is None

    tagged.correct("a/b?", "Space")
    assert post({"id": "a/b?", "text": PROBE + " It works."}).json()["changed"] == 1
    other = {"id": "a/b?", "text": "The striker scored twice in the cup final."}
    refused = post(other)
    assert refused.status_code == 409
    assert "--" not in refused.json()["detail"]
    assert tagged.corrections("a/b?")
    assert post(other, replace=True).json()["changed"] == 1
    assert not tagged.corrections("a/b?")


def test_a_row_that_is_posted_again_stays_in_its_table(ws):
    table = write("notes.csv", f'Ref,Body,Ward\nn2,"{STEW}",A\nn1,Fine,B\n')
    ws.ingest(table, columns=Columns(id="Ref"))
    ws.put_taxonomy("topics", ["Food", "Space"])
    ws.add_documents([{"id": "n1", "text": "Fine", "fields": {"Ward": "C"}}])
    rows = list(ws.export_rows(original=True))
    assert [(row["Ref"], row["Ward"]) for row in rows] == [("n2", "A"), ("n1", "C")]


def test_many_documents_become_a_job(served):
    documents = [{"text": f"Note {number}"} for number in range(101)]
    reply = served.client.post("/api/documents", json={"documents": documents})
    assert finished(served.client, reply)["result"]["new"] == 101
