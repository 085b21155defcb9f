"""The copy of ids, tags and columns that counts and lists share."""

from datetime import date

import pytest
from conftest import write

from graphcat.documents.conditions import Conditions, condition
from graphcat.errors import InputError
from graphcat.store import snapshots
from graphcat.taxonomy import Category, Taxonomy

TOPICS = Taxonomy("t", [Category("s", "Science"), Category("p", "Space", ("s",))])


@pytest.mark.parametrize("name", ["kind", "a=b", "Rating > 3?", "wow!", "tag"])
@pytest.mark.parametrize("value", [" x ", '"x"', "'", "=x", "a=b", "<5", "two\nlines", "1e-07"])
def test_a_condition_can_name_any_value_of_any_column(name, value):
    conditions = Conditions([condition(name, "=", value)], ["a", name], TOPICS)
    assert conditions.hold({name: value}, {})
    assert not conditions.hold({name: "x"}, {})


def test_a_placeholder_is_neither_before_nor_after_a_date():
    conditions = Conditions(["day>=2024-01"], ["day"], TOPICS)
    assert conditions.hold({"day": date(2024, 1, 1)}, {})
    assert not conditions.hold({"day": "n/a"}, {})


def test_an_exact_tag_leaves_out_subcategories():
    conditions = Conditions(["exact_tag=Science"], [], TOPICS)
    assert conditions.hold({}, {"s": 0.5}) and not conditions.hold({}, {"p": 0.5})


def test_selections_follow_the_store_and_an_answer_reads_only_its_document(ws, monkeypatch):
    def ids(*where):
        return "".join(record["id"] for record in ws.export(where=where))

    rows = [
        {"id": "a", "text": "One", "day": "2024-03-01T10:00:00Z", "n": 1, "labels": ["x", "y"]},
        {"id": "b", "text": "Two", "day": "n/a", "n": 2.5, "labels": ["Y"]},
        {"id": "c", "text": "Three", "day": "2024-04-02"},
    ]
    ws.ingest(write("d.jsonl", rows))
    ws.put_taxonomy("t", ["Science > Space", "Art"])
    assert [ids("day=2024-03"), ids("day=n/a"), ids("n>1"), ids("n=")] == ["a", "b", "b", "c"]
    assert [ids("labels=y"), ids("labels!=x"), ids("classified=no")] == ["ab", "bc", "abc"]
    with pytest.raises(InputError, match="holds dates"):
        ids("day=March")

    asked, read = [], snapshots.tags
    monkeypatch.setattr(snapshots, "tags", lambda *given: asked.append(given[2]) or read(*given))
    ws.correct("b", "Space")
    assert [ids("tag=Science"), ids("corrected=yes"), ids("classified=no")] == ["b", "b", "ac"]
    assert asked == [["b"]]
    ws.correct("b", undo=True)
    assert [ids("tag=Science"), ids("classified=no")] == ["", "abc"]
    ws.query("MATCH (d:Document {id: 'a'}) SET d.n = 7", write=True)
    assert ids("n>1") == "ab"
    ws.remove("a")
    assert ids("n>1") == "b"
