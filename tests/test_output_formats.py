"""Workbooks and Parquet files, written and read in memory."""

import io
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path

import openpyxl
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import read_parquet, write_parquet
from conftest import ROOT
from conftest import write as write_file

from graphcat import limits
from graphcat.documents.choices import Choices
from graphcat.documents.conditions import Conditions
from graphcat.documents.labels import read_labels
from graphcat.documents.plain_values import is_code, plain_value
from graphcat.documents.reading import read_documents
from graphcat.errors import InputError
from graphcat.files.file import File
from graphcat.files.output import Sheet, write
from graphcat.files.ownership import is_own_output, is_review, may_replace
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.graph import Category
from graphcat.workspace.outputs import write_review

TOPICS = Taxonomy(
    "t", [Category("s", "Science"), Category("p", "Space", ("s",)), Category("a", "Art")]
)


def written(records, format, name="Data"):
    write(stream := io.BytesIO(), [Sheet(name, records)], format)
    return io.BytesIO(stream.getvalue())


def values(page):
    return [list(row) for row in page.values]


def documents(path):
    return list(read_documents(File.at(path), Choices(), Path()))


def test_a_workbook_keeps_types():
    row = {
        "n": 7,
        "x": 0.5,
        "day": date(2024, 3, 1),
        "yes": True,
        "code": "007",
        "tags": ["a", "b"],
    }
    page = openpyxl.load_workbook(written([row], "xlsx")).active
    assert values(page) == [list(row), [7, 0.5, datetime(2024, 3, 1), True, "007", "a; b"]]


def test_what_excel_would_alter_is_written_as_text():
    row = {"id": 12345678901234567, "born": date(1850, 1, 2), "ratio": float("inf")}
    page = openpyxl.load_workbook(written([row], "xlsx")).active
    assert values(page)[1] == ["12345678901234567", "1850-01-02", "inf"]


@pytest.mark.parametrize(
    "text", ["=1+1", "{=SUM(A1)}", "@a", "http://a.example", "<r><f>1</f></r>"]
)
def test_no_cell_of_a_workbook_is_a_formula_or_a_link(text):
    data = written([{text: text}], "xlsx")
    assert values(openpyxl.load_workbook(data).active) == [[text], [text]]
    sheet = zipfile.ZipFile(data).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet


def test_csv_guards_formulas_but_not_negative_numbers():
    data = written([{"a": "-1,5", "b": "-", "c": "-1+2", "d": "=A1"}], "csv").getvalue()
    assert data.decode("utf-8-sig").splitlines()[1] == "\"-1,5\",-,'-1+2,'=A1"


@pytest.mark.parametrize("text", ["word " * 8000 + "end", "😀" * 17000], ids=["words", "emoji"])
def test_a_text_too_long_for_a_cell_stands_whole_on_another_sheet(text):
    book = openpyxl.load_workbook(written([{"id": "a", "text": text}], "xlsx"))
    assert "'Long cells'" in book["Data"]["B2"].value
    sheet, cell, *parts = values(book["Long cells"])[1]
    assert (sheet, cell, "".join(parts)) == ("Data", "B2", text)


def test_rows_past_a_sheets_last_go_on_in_another(monkeypatch):
    monkeypatch.setattr(limits, "EXCEL_ROWS", 3)
    book = openpyxl.load_workbook(written([{"n": n} for n in range(5)], "xlsx", "a/b"))
    assert book.sheetnames == ["a b", "a b (2)", "a b (3)"]
    assert [values(page) for page in book] == [[["n"], [0], [1]], [["n"], [2], [3]], [["n"], [4]]]


def test_too_many_columns_are_refused_and_leave_no_file(folder):
    with pytest.raises(InputError, match=r"16,384 columns.*\.csv"):
        write("wide.xlsx", [Sheet("s", [dict.fromkeys(map(str, range(16_385)))])], "xlsx")
    assert not list(folder.glob("*wide*"))


def test_parquet_has_one_type_a_column():
    rows = [
        {
            "n": 1,
            "x": 1,
            "day": date(2024, 3, 1),
            "at": datetime(2024, 3, 1, 9, tzinfo=UTC),
            "mixed": 1,
            "tags": ["a"],
        },
        {"n": None, "x": 0.5, "day": None, "at": None, "mixed": "n/a", "tags": None},
    ]
    found = read_parquet(written(rows, "parquet")).read_all().to_struct_array().to_pylist()
    assert found == [rows[0] | {"mixed": "1"}, rows[1]]


def test_parquet_is_read_as_documents_with_types():
    row = {"id": 7, "text": "Cats purr", "day": date(2024, 3, 1), "zip": "007", "tags": ["a", "b"]}
    write("d.parquet", [Sheet("", [row])], "parquet")
    (found,) = documents("d.parquet")
    assert (found.id, found.text) == ("7", "Cats purr")
    assert found.fields == {"day": date(2024, 3, 1), "zip": "007", "tags": ["a", "b"]}


def test_parquets_own_types_become_plain_values():
    def column(text, type):
        return Array([text], DataType.string()).cast(type)

    kinds = {"text": DataType.binary(), "price": DataType.decimal128(5, 2), "x": DataType.float32()}
    cells = {"text": "Cats purr", "price": "1.50", "x": "0.1"}
    write_parquet(Table.from_pydict({c: column(cells[c], kinds[c]) for c in cells}), "d.parquet")
    (found,) = documents("d.parquet")
    assert (found.text, found.fields) == ("Cats purr", {"price": 1.5, "x": 0.1})


def test_nested_values_that_pyarrow_wrote_become_columns():
    (found,) = documents(ROOT / "tests/data/nested.parquet")
    assert (found.id, found.text) == ("00000000-0000-0000-0000-000000000007", "Cats purr all day")
    assert found.fields == {"user.joined": date(2024, 1, 31), "votes.up": 3, "kind": "pet"}


def test_parquet_is_read_as_labels():
    write("gold.parquet", [Sheet("", [{"id": "a", "labels": ["Art", "Space"]}])], "parquet")
    (row,) = read_labels("gold.parquet", None, Choices(), TOPICS)
    assert (row.id, row.cell) == ("a", ["Art", "Space"])


def test_parquet_that_unpacks_past_the_limit_is_refused(monkeypatch):
    write("d.parquet", [Sheet("", [{"text": "cats " * 1000}] * 1000)], "parquet")
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000_000)
    assert Path("d.parquet").stat().st_size < 100_000
    assert "past the limit of 1 MB" in str(documents("d.parquet")[0])


def test_a_parquet_file_that_is_cut_short_is_named():
    data = written([{"text": "Cats"}], "parquet").getvalue()
    assert "corrupt" in str(documents(write_file("d.parquet", data[:-20]))[0])


@pytest.mark.parametrize("cell", ["007", "1.10", "123456789012345678", "+4412"])
def test_a_code_stays_text(cell):
    assert is_code(cell) and plain_value(cell) == cell


def test_a_review_offers_thousands_of_categories_and_takes_other_answers():
    many = Taxonomy("t", [Category(str(n), f"Topic {n}") for n in range(6000)])
    row = dict.fromkeys(
        ["id", "title", "text", "guess", "tagged", "confidence", "alternatives", "correct"], ""
    )
    write_review([row | {"id": "a"}], many, "r.xlsx", "xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    (rule,) = (r for r in book["Review"].data_validations.dataValidation if r.type == "list")
    assert (str(rule.sqref), rule.formula1) == ("H2", "'Choices'!$A$1:$A$6003")
    assert not rule.showErrorMessage and book["Review"].freeze_panes == "A2"
    assert values(book["Choices"])[:4] == [["ok"], ["no"], ["none"], ["Topic 0"]]


def test_a_workbook_is_graphcats_own_until_it_is_filled_in():
    write_review([], TOPICS, "r.xlsx", "xlsx")
    copy = write_file("copy.xlsx", Path("r.xlsx").read_bytes())
    assert is_own_output(copy) and may_replace(copy)
    book = openpyxl.load_workbook(copy)
    book.active["H2"] = "ok"
    book.save(copy)
    assert is_review(copy) and not may_replace(copy)


TAGS = {"space": {"p": 0.9}, "both": {"a": 0.9, "s": 0.4}, "art": {"a": 0.6}, "none": {}}


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (["tag=Science"], ["space", "both"]),
        (["tag = science > space"], ["space"]),
        (["tag!=Science"], ["art", "none"]),
        (["tag=Science", "tag=Art"], ["both"]),
        (["tag="], ["none"]),
        (["tag=untagged"], ["none"]),
        (["tag!="], ["space", "both", "art"]),
        (["confidence>=0.8"], ["space", "both"]),
        (["confidence<0.7"], ["art", "none"]),
        (["tag=Science", "confidence>=0.8"], ["space"]),
    ],
)
def test_where_chooses_by_tag(where, expected):
    conditions = Conditions(where, [], TOPICS)
    assert [name for name, tags in TAGS.items() if conditions.hold({}, tags)] == expected


def test_a_users_column_named_tag_comes_first():
    fields, tags = {"Tag": "urgent"}, {"a": 1.0}
    assert Conditions(["tag=urgent", "graphcat.tag=Art"], ["Tag"], TOPICS).hold(fields, tags)
    assert not Conditions(["tag=Art"], ["Tag"], TOPICS).hold(fields, tags)


@pytest.mark.parametrize("where", ["tag=Sience", "tag>Art", "confidence>80"])
def test_a_mistaken_test_of_tags_is_refused(where):
    with pytest.raises(InputError):
        Conditions([where], [], TOPICS)
