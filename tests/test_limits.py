"""Odd and oversized input. Each large input is one on which quadratic work would not end."""

import io
import json
import random
import struct
import unicodedata
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlwt
from conftest import tags_of, texts, write

from graphcat.documents.choices import Choices
from graphcat.documents.markup import mail_text
from graphcat.documents.reading import read_documents
from graphcat.documents.values import ColumnType
from graphcat.errors import InputError
from graphcat.files.file import File, Problem, tidy
from graphcat.files.tables import read_grids
from graphcat.taxonomy.graph import Category, Taxonomy
from graphcat.taxonomy.reading import read_taxonomy
from graphcat.text import cleaning
from graphcat.text.cleaning import own_text
from graphcat.text.normal import normalised
from graphcat.text.passages import passages

MARKS = "x" + "\u0301\u0316" * 300_000
SORTED_MARKS = "x" + "\u0316" * 300_000 + "\u0301" * 300_000


def read(path):
    return list(read_documents(File.at(path), Choices(), Path.cwd()))


def grids(path):
    return [list(rows) for _, _, rows in read_grids(File.at(path))]


@pytest.mark.parametrize(
    ("digits", "character"),
    [("9" * 5000, "\ufffd"), ("0" * 5000 + "65", "A"), ("0" * 5000, "\ufffd")],
    ids=["too large", "padded", "zero"],
)
def test_a_character_reference_may_have_any_number_of_digits(digits, character):
    assert own_text("", f"<p>tea &#{digits}; &amp; cake") == f"tea {character} & cake"


def test_a_huge_character_reference_does_not_stop_classify(ws):
    ws.add_taxonomy(write("t.txt", "Cats\nDogs\n"))
    ws.ingest(texts(a="cats purr &#" + "9" * 5000, b="dogs bark"))
    ws.classify(method="flat")
    assert tags_of(ws) == {"a": ["Cats"], "b": ["Dogs"]}


def test_a_text_that_cannot_be_cleaned_is_read_as_it_is(monkeypatch):
    monkeypatch.setattr(cleaning, "readable", int)
    assert own_text("Tea", "<p>green") == "Tea\n\n<p>green"


def test_lone_surrogates_never_reach_the_model():
    assert passages(own_text("T\ud800ea", "gr\udfffeen")) == ["Tea green"]


def test_a_cell_of_many_colons_is_text():
    kind, cell = ColumnType("when", False), "1:" * 2_000_000
    kind.observe(cell)
    assert kind.convert(cell) == cell


@pytest.mark.parametrize("form", ["NFC", "NFKC"])
def test_normalising_agrees_with_the_standard(form):
    choose = random.Random(0).choices
    for _ in range(300):
        marks = "\u0301\u0316\u0323\u0344\u0f73\u0f72\uff9e\u3099\u0338\u2260\u0b47\u0b3e"
        text = "".join(choose([*marks, *"eか"], [30] * len(marks) + [3, 3], k=150))
        assert normalised(form, text) == unicodedata.normalize(form, text)


def test_a_letter_with_very_many_marks_is_stored():
    assert tidy(MARKS) == SORTED_MARKS


def test_a_letter_with_very_many_marks_is_cleaned():
    assert own_text("", MARKS) == "x"


def test_letters_that_decompose_into_marks_are_sorted_too():
    expected = "x" + "\u3099" * 200_000 + "\u0301" * 200_000
    assert normalised("NFKC", "x" + "\u0301\uff9e" * 200_000) == expected


def test_deeply_nested_quotations_are_marked_once():
    text = mail_text("<p>mine</p>" + "<blockquote><p>theirs</p>" * 5000)
    assert text == "mine\n\n" + "\n".join(["> theirs"] * 5000)


def test_text_after_each_of_many_nested_elements_is_read():
    assert mail_text("<span>a" * 40_000 + "</span>b" * 40_000) == "a" * 40_000 + "b" * 40_000


def test_a_very_long_subject_is_read_whole():
    (mail,) = read(write("a.eml", "Subject: " + "=?utf-8?q?caf=C3=A9?= x " * 20_000 + "\n\nBody"))
    assert mail.title.split() == ["café", "x"] * 20_000


def test_each_of_many_unclosed_quotes_is_reported_and_later_rows_are_read():
    *problems, last = grids(write("a.csv", "id,text\n" + 'a","b\n' * 40_000 + "7,tea\n"))[0][1:]
    assert [type(p) for p in problems] == [Problem] * 40_000 and last == (40_002, ["7", "tea"])


def ods(rows, styles=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    with zipfile.ZipFile("a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}>{styles}<table:table table:name="A" table:style-name="s">{rows}</table:table></office:document-content>',
        )
    return "a.ods"


def row(*cells, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'
    )


def cell(text="", times=1):
    kind = 'office:value-type="string"' if text else ""
    return f'<table:table-cell {kind} table:number-columns-repeated="{times}"><text:p>{text}</text:p></table:table-cell>'


def test_an_ods_with_a_far_cell_is_read():
    empty = row(cell(times=16_384), times=999_998)
    path = ods(row(cell("near")) + empty + row(cell(times=15_999), cell("far")))
    assert grids(path) == [[(1, ["near", ""]), (1_000_000, ["", "far"])]]


def test_repeated_ods_cells_are_written_out():
    path = ods(row(cell(), cell('a<text:s text:c="2"/>b', times=2), times=2))
    assert grids(path) == [[(line, ["", "a  b", "a  b"]) for line in (1, 2)]]


@pytest.mark.parametrize(
    ("attribute", "text"),
    [
        ('value="2.0"', "2"),
        ('boolean-value="true"', "TRUE"),
        ('date-value="2024-01-02"', "2024-01-02"),
        ('time-value="PT03H04M05S"', "03:04:05"),
    ],
)
def test_ods_values_read_as_in_an_export(attribute, text):
    assert grids(ods(row(f"<table:table-cell office:{attribute}/>"))) == [[(1, [text])]]


def test_a_hidden_ods_sheet_is_left_out():
    style = (
        '<style:style style:name="s"><style:table-properties table:display="false"/></style:style>'
    )
    with pytest.raises(InputError, match="empty"):
        grids(ods(row(cell("a")), style))


@pytest.mark.parametrize(
    "rows",
    [row(cell("a", times=16_000), times=10**6), row(cell('<text:s text:c="9999999999"/>'))],
    ids=["cells", "spaces"],
)
def test_ods_repeats_past_the_limit_are_refused(rows):
    with pytest.raises(InputError, match="repeated cells written out"):
        grids(ods(rows))


def xlsx(cells, *replacements):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.create_sheet()["B2"] = "other"
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile("a.xlsx", "w") as target:
        for name in source.namelist():
            part = source.read(name)
            for old, new in replacements if name.endswith("sheet1.xml") else ():
                assert old in part
                part = part.replace(old, new)
            target.writestr(name, part)
    return "a.xlsx"


def test_an_xlsx_that_declares_a_huge_size_is_read():
    path = xlsx({"A1": "text", "A2": "tea"}, (b"A1:A2", b"A1:XFD5000"))
    assert grids(path)[0] == [(1, ["text"]), (2, ["tea"])]


@pytest.mark.parametrize("declared", [b"A1:XFD1000000", b"A1:A1"])
def test_an_xlsx_with_a_far_cell_is_read(declared):
    path = xlsx({"A1": "near", "XFD1000000": date(2024, 1, 2)}, (b"A1:XFD1000000", declared))
    assert grids(path) == [
        [(1, ["near", ""]), (1_000_000, ["", "2024-01-02"])],
        [(2, ["", "other"])],
    ]


def test_scattered_xlsx_cells_keep_their_places_when_these_are_unstated():
    cells = {f"{column}{n}": f"{column}{n}" for n in range(1, 151) for column in "AB"}
    path = xlsx(cells | {"XFD9000": 1}, (b' r="B7"', b""), (b' r="A8"', b""), (b' r="8"', b""))
    assert grids(path)[0][:-1] == [(n, [f"A{n}", f"B{n}", ""]) for n in range(1, 151)]


def test_an_xlsx_that_repeats_a_text_past_the_limit_is_refused():
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 10**6}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", '<c t="s"><v>0</v></c>' * 400)
    with pytest.raises(InputError, match="repeated cells written out"):
        grids("a.xlsx")


def test_an_xls_with_a_far_cell_is_read():
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    sheet.write(0, 0, "near")
    sheet.write(65_535, 255, date(2024, 1, 2), xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    book.save("a.xls")
    assert grids("a.xls") == [[(1, ["near", ""]), (65_536, ["", "2024-01-02"])]]


def test_an_xlsb_with_a_far_cell_is_refused():
    places = [(0, 0), (999_999, 16_000)]
    records = b"".join(struct.pack("<BBIBBIId", 0, 4, r, 5, 16, c, 0, 1) for r, c in places)
    with zipfile.ZipFile("a.xlsb", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.bin", records)
    with pytest.raises(InputError, match="far apart"):
        grids("a.xlsb")


@pytest.mark.parametrize(
    "use", ["? *a39\n: x", "Tea: {name: Tea, retired: *a39}", "Tea: *a39", "Tea: {id: *a39}"]
)
def test_a_chain_of_yaml_aliases_is_refused(use):
    chain = "".join(f"  - &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
    with pytest.raises(InputError, match="aliases repeat more than"):
        read_taxonomy(write("t.yaml", f"Old:\n  description:\n  - &a0 x\n{chain}{use}\n"))


def test_a_few_yaml_aliases_are_followed():
    taxonomy = read_taxonomy(write("t.yaml", "Cars: &both [Safety]\nFood: *both\n"))
    assert taxonomy.ids == ["Cars", "Cars > Safety", "Food", "Food > Safety"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.yaml", "&a [*a]", "levels deep"),
        ("t.yaml", '- "\\UFFFFFFFF"', "not valid YAML"),
        ("t.json", json.dumps([{"id": "\ud800", "name": "Tea"}]), "not valid Unicode"),
        ("t.txt", "a > b\n" + "9" * 400_000, "longer than"),
        ("t.md", "## a" + " " * 400_000 + "b" * 600, "longer than"),
        ("t.md", "- " + "[" * 200_000, "longer than"),
    ],
    ids=["own alias", "escape", "surrogate", "digits", "spaces", "brackets"],
)
def test_an_odd_taxonomy_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_taxonomy(write(name, content))


def test_a_heading_with_a_huge_number_is_no_level():
    assert read_taxonomy(write("t.csv", f"name,level{'9' * 5000}\nTea,x\n")).ids == ["Tea"]


def test_a_route_is_sought_in_stacked_diamonds():
    categories = [
        Category(f"{side}{n}", "x", (f"a{n - 1}", f"b{n - 1}") if n else ())
        for n in range(40)
        for side in "ab"
    ]
    assert Taxonomy("t", categories).matches(" > ".join("x" * 39)) == ["a38", "b38"]
