"""`export --original` gives people their own file back, from the store alone."""

import csv
import io
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from arro3.io import read_parquet
from conftest import graph_of, tags_of, write

from graphcat import Columns, Progress, Workspace
from graphcat.errors import WouldLoseWork
from graphcat.store.database import Transaction

HEADER = "Seen,Comment,ID,zip,Amount"
ROWS = [
    '31/01/2024,It rained all day. Our dogs bark loudly at night.,b9,007,"1,200.50"',
    "01/02/2024,,a2,90210,-3",
    "02/02/2024,The cats purr softly on the sofa,c1,,4",
]


def table(name, rows, header=HEADER):
    return write(name, "\n".join([header, *rows]) + "\n")


def exported(ws, format="csv", **options):
    ws.write_export(stream := io.BytesIO(), format=format, original=True, **options)
    if format == "csv":
        return list(csv.reader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))
    return io.BytesIO(stream.getvalue())


def theirs(ws, **options):
    return [row[:-3] for row in exported(ws, **options)]


def parsed(rows, header=HEADER):
    return list(csv.reader([header, *rows]))


def sheets(source):
    return {page.title: list(map(list, page.values)) for page in openpyxl.load_workbook(source)}


@pytest.fixture
def stored(ws):
    ws.add_taxonomy(write("t.txt", "Cats\nDogs\n"))
    ws.ingest(table("s.csv", ROWS))
    return ws


@pytest.fixture
def pets(stored):
    stored.classify(method="flat", keywords=None)
    return stored


def test_csv_gives_every_cell_back_after_the_file_has_gone(pets):
    Path("s.csv").unlink()
    rows = exported(pets)
    assert [row[:5] for row in rows] == parsed(ROWS)
    assert [(row[5], row[7]) for row in rows] == [
        ("tags", "quote"),
        ("Dogs", "Our dogs bark loudly at night."),
        ("", ""),
        ("Cats", "The cats purr softly on the sofa"),
    ]
    assert pets.status().documents == 2


def test_run_writes_a_typed_workbook_with_counts(ws, cli):
    words = ["--method", "flat", "--no-keywords", "-o", "out.xlsx", "--original", "--wide"]
    cli("run", write("t.txt", "Cats\nDogs\n"), table("s.csv", ROWS), *words)
    data, counts = sheets("out.xlsx").values()
    assert data[0][5:] == ["tags", "confidence", "quote", "Cats", "Dogs"]
    assert [row[0] for row in data[1:3]] == [datetime(2024, 1, 31), datetime(2024, 2, 1)]
    assert [row[3:5] + row[8:] for row in data[1:3]] == [
        ["007", 1200.5, 0, 1],
        ["90210", -3, None, None],
    ]
    assert "unchecked" in counts[0][0] and ["Dogs", 1, 0.5] in counts
    assert "own export" in cli("ingest", "out.xlsx", code=1).stderr


def test_parquet_and_where(pets):
    found = read_parquet(exported(pets, "parquet", where=["tag!=Cats"])).read_all()
    assert found["Amount"].to_pylist() == [1200.5, -3]
    assert found["tags"].to_pylist() == [["Dogs"], None]


def test_sorting_the_rows_rewrites_only_their_order(stored, monkeypatch):
    run, ran = Transaction.run, []
    monkeypatch.setattr(Transaction, "run", lambda *a, **k: ran.append(a[1]) or run(*a, **k))
    stored.ingest(table("s.csv", ROWS[::-1]))
    stored.ingest("s.csv")
    assert [name for name in ran if name.startswith(("write", "create"))] == ["write_tables"]
    assert theirs(stored) == parsed(ROWS[::-1])


def test_edited_rows_come_back_as_edited(stored):
    rows = [
        ROWS[0].replace("all day", "a lot"),
        "01/02/2024,Late answer about cats,a2,90210,-3",
        "03/02/2024,,d4,,",
    ]
    stored.ingest(table("s.csv", [*rows, ROWS[2]]))
    assert theirs(stored) == parsed([*rows, ROWS[2]])


def test_rows_that_left_the_file_come_last_until_sync(stored):
    stored.ingest(table("s.csv", [ROWS[2], "31/03/2024,,d4,,"]))
    assert [row[2] for row in theirs(stored)] == ["ID", "c1", "d4", "b9", "a2"]
    stored.ingest("s.csv", sync=True)
    assert [row[2] for row in theirs(stored)] == ["ID", "c1", "d4"]
    assert "90210" not in "".join(graph_of(stored))


def test_a_text_is_stored_once_and_a_removed_row_leaves_nothing(stored):
    assert "".join(graph_of(stored)).count("bark") == 1
    stored.remove("b9", "a2")
    graph = "".join(graph_of(stored))
    assert not any(cell in graph for cell in ("bark", "1,200", "31/01", "90210"))
    assert theirs(stored) == parsed(ROWS[2:])


def test_a_renamed_file_stands_once(stored):
    Path("s.csv").rename("renamed.csv")
    stored.ingest("renamed.csv")
    assert theirs(stored) == parsed(ROWS)


def test_added_columns_follow_and_changed_ones_show_their_new_values(stored):
    stored.ingest(table("more.csv", ["b9,9,north"], "ID,Amount,site"), columns=Columns(only=True))
    assert theirs(stored)[:2] == [
        [*HEADER.split(","), "site"],
        [*parsed(ROWS)[1][:4], "9", "north"],
    ]


def test_each_table_has_a_sheet_and_whole_files_share_one(stored):
    book = openpyxl.Workbook()
    for page, id in ((book.active, 1), (book.create_sheet("Later"), 2)):
        page.append(["id", "text", "score"])
        page.append([id, f"Some cats were seen here on day {id}", 5])
        page.append([id + 10, f"Dogs were heard there on night {id}", "refused"])
    book.save("b.xlsx")
    stored.ingest("b.xlsx", write("note.txt", "Dogs fetch sticks"))
    found = sheets(exported(stored, "xlsx"))
    assert list(found) == ["Sheet", "Later", "s", "Documents", "Counts"]
    assert [(row[0], row[2]) for row in found["Later"][1:]] == [(2, 5), (12, "refused")]
    assert found["Documents"][1][:3] == ["note.txt", "note", "Dogs fetch sticks"]
    assert [row[-4] for row in exported(stored)] == [
        "file",
        *["b.xlsx"] * 4,
        *["s.csv"] * 3,
        "note.txt",
    ]


def test_headers_stay_as_they_are_and_graphcats_give_way(ws):
    header, rows = (
        "id,text,Tags,note,note,,title",
        ["a,Cats purr,x,1,2,3,On cats", "b,Dogs bark,y,4,5,6,"],
    )
    ws.add_taxonomy(write("t.txt", "Cats\nDogs\n"))
    ws.ingest(table("s.csv", rows, header))
    assert theirs(ws) == parsed(rows, header)
    assert exported(ws)[0][-3:] == ["graphcat tags", "confidence", "quote"]


def test_each_question_has_its_own_tag_columns(ws):
    header, rows = "id,Good,question,Bad", ["1,cats purr,x,dogs bark", "2,,y,", "3,,z,cats scratch"]
    columns = Columns(questions=["Good", "Bad"])
    ws.run(
        write("t.txt", "Cats\nDogs\n"),
        table("s.csv", rows, header),
        columns=columns,
        method="flat",
        keywords=None,
    )
    found = exported(ws)
    assert [row[:4] for row in found] == parsed(rows, header)
    assert [row[4::3] for row in found] == [
        ["Good: tags", "Bad: tags"],
        ["Cats", "Dogs"],
        ["", ""],
        ["", "Cats"],
    ]
    ws.remove("1#Bad")
    assert exported(ws)[1][:4] == ["1", "cats purr", "x", ""]
    assert not ws.query("MATCH (d:Document) WHERE d.gc_written CONTAINS 'bark' RETURN d")


def test_an_earlier_workspace_is_exported_by_id_until_it_is_ingested_again(stored):
    stored.query("MATCH (n:SourceTable|BlankRow) DELETE n", write=True)
    stored.query("MATCH (d:Document) REMOVE d.gc_table, d.gc_row_key, d.gc_written", write=True)
    notes, progress = [], Progress()
    progress.note = notes.append
    with Workspace(progress=progress) as ws:
        assert [row[0] for row in exported(ws)] == ["id", "b9", "c1"]
    assert "Ingesting again restores" in notes[0]
    assert stored.ingest("s.csv").unchanged == 2 and theirs(stored) == parsed(ROWS)


def test_what_a_user_added_to_kept_rows_stays(stored):
    stored.query(
        """MATCH (r:BlankRow), (t:SourceTable) CREATE (r)-[:MINE]->(t),
        (:BlankRow {id: 'a2', mine: 1}), (:SourceTable {mine: 2})""",
        write=True,
    )
    stored.remove("b9", "a2", "c1")
    assert (
        len(stored.query("MATCH (n) WHERE n.mine > 0 OR EXISTS { (n)-[:MINE]-() } RETURN n")) == 4
    )
    assert exported(stored) == [["tags", "confidence", "quote"]]


def test_a_filled_in_excel_review_is_kept_until_it_is_read_back(pets, cli):
    cli("review", "-o", "r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    for row in book.active.iter_rows(min_row=2):
        row[-1].value = {"b9": "Cats; Dogs", "c1": "none"}[row[0].value]
    book.save("r.xlsx")
    with pytest.raises(WouldLoseWork, match="not applied"):
        pets.write_export("r.xlsx")
    cli("correct", "--file", "r.xlsx")
    assert {id: sorted(tags) for id, tags in tags_of(pets).items()} == {
        "b9": ["Cats", "Dogs"],
        "c1": [],
    }
    cli("review", "-o", "r.xlsx")
