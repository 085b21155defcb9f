"""JSON as programs export it."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from conftest import write

from graphcat import Columns, GraphcatError, inspect
from graphcat.store.ingests import StoredDocuments

KETTLE = "I sent the kettle back two weeks ago and still have no refund."
LINK = "The reset link expires before I can choose a new password."
PAIR = [("1", "No refund", KETTLE), ("2", "Reset link", LINK)]


def each(make):
    return [make(*row) for row in PAIR]


def read(value, **columns):
    path = write("a.json", json.dumps(value, indent=1))
    return inspect(path, "documents", columns=Columns(**columns)).documents


def contents(value, **columns):
    return [(d.id, d.title, d.text) for d in read(value, **columns).first]


def paragraph(*runs):
    return {"type": "paragraph", "content": [{"type": "text", "text": run} for run in runs]}


# fmt: off
REPLIES = {
    "search hits": {"took": 3, "hits": {"total": {"value": 2}, "hits": each(lambda i, t, x: {"_index": "all", "_id": i, "_source": {"title": t, "text": x}})}},
    "issue tracker": {"total": 2, "issues": each(lambda i, t, x: {"id": i, "fields": {"summary": t, "description": x, "status": {"id": i + "0", "name": "Open", "description": "The issue is open and ready for someone to start work on it."}}})},
    "listing": {"kind": "Listing", "data": {"after": None, "children": each(lambda i, t, x: {"kind": "t3", "data": {"id": i, "title": t, "selftext": x, "author": "u" + i}})}},
    "edges": {"data": {"repository": {"issues": {"edges": each(lambda i, t, x: {"cursor": "c" + i, "node": {"id": i, "title": t, "bodyText": x, "author": {"id": i + "7"}}})}}}},
    "nodes": {"data": {"issues": {"nodes": each(lambda i, t, x: {"id": i, "title": t, "body": x}), "pageInfo": {"hasNextPage": False}}}},
    "citations": each(lambda i, t, x: {"id": i, "type": "book", "title": t, "abstract": x, "author": [{"family": "One"}], "issued": {"date-parts": [[2020, 1]]}}),
    "features": {"type": "FeatureCollection", "features": each(lambda i, t, x: {"type": "Feature", "id": i, "geometry": {"type": "Point", "coordinates": [1.5, 2.5]}, "properties": {"name": t, "description": x}})},
    "mailbox": {"@odata.context": "x#y", "value": each(lambda i, t, x: {"id": i, "subject": t, "bodyPreview": x[:55], "body": {"contentType": "text", "content": x}})},
    "base": {"records": each(lambda i, t, x: {"id": i, "createdTime": "2024-03-01T10:00:00.000Z", "fields": {"Name": t, "Notes": x}})},
    "extended": each(lambda i, t, x: {"_id": {"$oid": i}, "title": t, "text": x}),
    "rendered": each(lambda i, t, x: {"id": i, "title": {"rendered": t}, "content": {"rendered": x, "protected": False}, "excerpt": {"rendered": x[:50], "protected": False}}),
    "page": {"totalPages": 1, "content": each(lambda i, t, x: {"id": i, "title": t, "text": x})},
    "board": {"name": "Support", "cards": each(lambda i, t, x: {"id": i, "name": t, "desc": x}), "actions": [{"id": f"a{n}", "type": "createCard"} for n in range(9)]},
    "feed": {"title": "News", "description": "All that our customers have written", "items": each(lambda i, t, x: {"id": i, "title": t, "content_text": x})},
    "pages": [{"kind": "Listing", "data": {"children": [child]}} for child in each(lambda i, t, x: {"data": {"id": i, "title": t, "body": x}})],
    "typed fields": {"results": each(lambda i, t, x: {"id": i, "properties": {"Name": {"type": "title", "title": paragraph(t)["content"]}, "Notes": {"type": "rich_text", "rich_text": paragraph(x)["content"]}}})},
    "by id": {i: {"title": t, "text": x} for i, t, x in PAIR},
    "columns": {"id": {"0": 1, "1": 2}, "title": {"0": "No refund", "1": "Reset link"}, "text": {"0": KETTLE, "1": LINK}},
    "indexed columns": {"title": {"1": "No refund", "2": "Reset link"}, "text": {"1": KETTLE, "2": LINK}},
    "index": {str(n): {"id": i, "title": t, "text": x} for n, (i, t, x) in enumerate(PAIR)},
    "split": {"columns": ["id", "title", "text"], "index": [0, 1], "data": PAIR},
    "table": {"schema": {"fields": [{"name": n, "type": "string"} for n in ("index", "id", "title", "text")], "primaryKey": ["index"]}, "data": each(lambda i, t, x: {"index": int(i) - 1, "id": i, "title": t, "text": x})},
    "lists": {"id": [1, 2], "title": ["No refund", "Reset link"], "text": [KETTLE, LINK]},
    "cells": {"range": "A1:C3", "values": [["id", "title", "text"], *PAIR]},
}
# fmt: on


@pytest.mark.parametrize("layout", REPLIES)
def test_records_are_found_with_no_flags(layout):
    assert contents(REPLIES[layout]) == PAIR


def test_rows_of_values_have_no_header():
    assert [text for _, _, text in contents([[1, KETTLE], [2, LINK]])] == [KETTLE, LINK]


@pytest.mark.parametrize("by_columns", [False, True])
def test_rows_under_words_are_told_from_columns_by_their_cells(by_columns):
    rows = {"anna": {"stars": 1, "said": KETTLE}, "bert": {"stars": 2, "said": LINK}}
    columns = {c: {row: rows[row][c] for row in rows} for c in ("stars", "said")}
    assert contents(columns if by_columns else rows) == [("anna", "", KETTLE), ("bert", "", LINK)]


def test_a_paper_is_one_document_and_not_its_authors():
    paper = {"id": "p", "title": "Kettles", "abstract": KETTLE, "authors": [{"name": "A One"}] * 3}
    assert contents(paper) == [("p", "Kettles", KETTLE)]


def test_short_answers_in_a_named_wrapper_are_the_records():
    value = {"id": "s1", "name": "Survey", "responses": [{"id": 1, "text": "Too slow"}]}
    assert contents(value) == [("1", "", "Too slow")]


def test_a_reply_with_no_results_is_no_document():
    with pytest.raises(GraphcatError, match="no rows"):
        read({"count": 0, "results": []})


def test_two_lists_of_prose_need_a_path():
    both = {"data": {"posts": [{"text": KETTLE}], "replies": [{"text": LINK}]}}
    with pytest.raises(GraphcatError, match=r"'data.posts'.*'data.replies'.*--records"):
        read(both)
    assert [d.text for d in read(both, records="data.replies").first] == [LINK]
    assert [d.text for d in read(both, records="data.*").first] == [KETTLE, LINK]
    with pytest.raises(GraphcatError, match=r"no records at 'posts'. Its lists are 'data.posts'"):
        read(both, records="posts")


def test_a_record_with_its_replies_may_be_one_document_or_many():
    thread = {"id": 1, "description": LINK, "replies": each(lambda i, t, x: {"id": i, "body": x})}
    with pytest.raises(GraphcatError, match=r"--records \. to read the file as one"):
        read(thread)
    assert contents(thread, records=".") == [("1", "", LINK)]


def test_what_lies_beside_the_records_is_named():
    assert any("left out 'name', 'actions' (9 records)" in n for n in read(REPLIES["board"]).notes)


def test_fields_are_named_by_path_and_through_lists():
    value = [{"meta": {"ref": "a"}, "text": "Hi", "posts": [{"body": KETTLE}, {"body": LINK}]}]
    assert contents(value, id="meta.ref", text=["posts.body"]) == [("a", "", f"{KETTLE}\n{LINK}")]


def test_an_object_that_is_named_gives_only_its_strings():
    assert contents(REPLIES["rendered"], text=["content"]) == PAIR


def test_a_detail_of_a_record_takes_no_role():
    bio = "I write about kettles, toasters and all other things in the kitchen."
    value = each(lambda i, t, x: {"title": t, "body": None, "user": {"id": i, "description": bio}})
    first = read(value).first[0]
    assert (first.naming, first.text, first.fields["user.description"]) == ("text", "", bio)


def test_a_text_in_parts_and_a_compound_id_stay_whole():
    value = [{"id": {"a": "x", "b": 1}, "text": {"problem": KETTLE, "also": LINK}}]
    assert contents(value) == [("x\n1", "", f"{KETTLE}\n{LINK}")]


def test_rich_text_gives_its_paragraphs():
    item = {"type": "listItem", "content": [paragraph(LINK)]}
    blocks = [paragraph(KETTLE[:14], KETTLE[14:]), {"type": "bulletList", "content": [item]}]
    value = [{"id": 1, "fields": {"description": {"type": "doc", "version": 1, "content": blocks}}}]
    assert contents(value) == [("1", "", f"{KETTLE}\n\n{LINK}")]


def test_an_object_keyed_by_data_makes_no_columns():
    value = [{"text": KETTLE, "index": {f"w{n}x{m}": [m] for m in range(40)}} for n in range(60)]
    assert list(read(value).first[0].fields) == ["index"]


def test_extended_json_gives_dates_and_numbers():
    value = [{"text": LINK, "at": {"$date": {"$numberLong": "0"}}, "n": {"$numberInt": "7"}}]
    assert read(value).first[0].fields == {"at": datetime(1970, 1, 1, tzinfo=UTC), "n": 7}


def test_pages_that_follow_one_another_are_all_read():
    path = write("a.json", "".join(json.dumps([{"text": text}]) for text in (KETTLE, LINK)))
    assert [d.text for d in inspect(path).documents.first] == [KETTLE, LINK]


def test_where_takes_a_path(ws):
    labelled = each(lambda i, t, x: {"id": i, "text": x, "by": {"n": i}, "labels": [{"name": t}]})
    ws.ingest(write("a.jsonl", labelled))
    ws.add_taxonomy("examples/topics.txt")
    assert [r["id"] for r in ws.export(where=["by.n=2", "labels.name=Reset link"])] == ["2"]


def record_files(*records):
    for number, record in enumerate(records):
        write(f"many/{number:02}.json", json.dumps(record))
    return Path("many")


def test_one_record_files_of_one_shape_get_the_same_roles():
    usual = [{"id": n, "said": f"{KETTLE} Order {n}.", "via": "web"} for n in range(5)]
    odd = {"id": 9, "said": "Thanks", "via": "A friend of mine told me about it last week."}
    found = inspect(record_files(odd, *usual)).documents
    assert (found.count, found.first[0].text, found.first[0].file) == (6, "Thanks", "many/00.json")
    assert sum("text from" in note for note in found.notes) == 1


def test_one_record_files_with_the_text_elsewhere_are_read_apart():
    shared = {"title": "Help", "year": 2024, "open": True}
    folder = record_files(shared | {"id": 1, "text": KETTLE}, shared | {"id": 2, "body": LINK})
    assert [d.text for d in inspect(folder).documents.first] == [KETTLE, LINK]


def test_a_file_with_many_replies_is_read_as_its_neighbours_are():
    tickets = [{"id": n, "description": LINK, "replies": [{"body": KETTLE}] * n} for n in range(3)]
    assert [d.text for d in inspect(record_files(*tickets)).documents.first] == [LINK] * 3


def test_a_note_is_not_repeated_for_every_file():
    notes = inspect(record_files(*[[{"text": KETTLE}, {"text": LINK}]] * 30)).documents.notes
    assert len(notes) == 4 and "and 26 files like it: text from 'text'" in notes[-1]


def test_edited_one_record_files_are_compared_in_bulk(ws, monkeypatch):
    ws.ingest(record_files(*({"id": n, "text": f"{KETTLE} {n}"} for n in range(20))))
    asked, contents = [], StoredDocuments.contents
    monkeypatch.setattr(StoredDocuments, "contents", lambda *a: asked.append(1) or contents(*a))
    done = ws.ingest(record_files(*({"id": n, "text": f"{KETTLE} {n}!"} for n in range(20))))
    assert done.changed == 20 and len(asked) <= 2


def test_sync_removes_the_document_of_a_one_record_file_that_is_gone(ws):
    folder = record_files(*({"id": n, "text": f"{KETTLE} {n}"} for n in range(3)))
    ws.ingest(folder)
    (folder / "01.json").unlink()
    assert ws.ingest(folder, sync=True).actions == [("remove", "1", "")]
