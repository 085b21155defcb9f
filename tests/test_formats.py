"""Bibliographies, slides, books, Outlook mail, and files whose names do not tell their kind."""

import io
import struct
import zipfile
from datetime import date
from pathlib import Path

import compressed_rtf
import openpyxl
import pptx
import pytest
from conftest import write
from test_document_readers import read, rows

from graphcat import limits

RIS = """Provider: A library

TY  - JOUR
T1  - Bees in winter
AU  - Müller, A
AU  - Lee, B
PY  - 2021
N2  - How a colony keeps

its hive warm.
ER  -

TY  - BOOK
TI  - Pruning apples
AB  - When to cut back an old tree.
ER  -
"""
WOS = "FN A database\nVR 1.0\nPT J\nAU Müller, A\n   Lee, B\nTI Bees in\n   winter\nID HEAT\nAB How a colony keeps its hive warm.\nUT W:1\nER\n\nEF"
MEDLINE = "\nPMID- 11\nTI  - Bees in\n      winter\nAB  - How a colony keeps its hive warm.\nAU  - Müller A\nMH  - Bees/physiology/\n      growth\n\nPMID- 12\nTI  - Pruning apples\n"
BEES = ("Bees in winter", "How a colony keeps its hive warm.")
TABLE = "id\ttitle\ttext\n1\tLate\tMy parcel is still at the depot.\n2\tRefund\tI sent it back, twice.\n"
HTML_TABLE = "<html><table><tr><td>Banner</table><table><tr><th>id<th>title<th>text<tr><td>1<td>Late<td><p>My <b>parcel</b> is still at the depot.</p><tr><td>2<td>Refund<td>I sent it back, twice.</table>"


def texts(path, **columns):
    return [(title, text) for _, title, text, _ in rows(path, **columns)]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


def slides():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Bees"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "In a\vgroup"
    slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "In a cell"
    slide.notes_slide.notes_text_frame.text = "In the notes"
    return saved(deck)


def odt(**more):
    body = "<p>Old<s/><span>trees</span><note><note-citation>1</note-citation><note-body><p>A note</p></note-body></note> grow<annotation><p>No</p></annotation>.</p><table><p>A cell</p></table>"
    content = (
        f'<d xmlns="urn:x"><body><tracked-changes><p>Cut</p></tracked-changes>{body}</body></d>'
    )
    return zipped(
        {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content, **more}
    )


def epub(**more):
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<c><rootfile full-path="b/book.opf"/></c>',
            "b/book.opf": '<p><title xmlns="http://purl.org/dc/elements/1.1/">Orchards</title><manifest><item id="a" href="a.xhtml"/><item id="z" href="z%201.xhtml"/></manifest><spine><itemref idref="z"/><itemref idref="a"/></spine></p>',
            "b/a.xhtml": "<html><head><title/></head><body><p>Then pears.</p></body></html>",
            "b/z 1.xhtml": "<html><body><blockquote>First apples.</blockquote></body></html>",
            **more,
        }
    )


def compound(streams):
    """A small compound file, where a dict is a folder: sectors 0 and 1 allocate, 2 to 4 list."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, right, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBIII36xIQ", name, len(name), kind, 1, free, right, child, start, size
        )

    def table(links):
        return struct.pack(f"<{len(links)}I", *links).ljust(512, b"\xff")

    entries, links, small = b"", [], b""
    queue = [(name, data, name == list(streams)[-1]) for name, data in streams.items()]
    for number, (name, data, is_last) in enumerate(queue, 1):
        right = free if is_last else number + 1
        if isinstance(data, dict):
            entries += entry(name, 1, right, len(queue) + 1, 0, 0)
            queue += [(key, item, key == list(data)[-1]) for key, item in data.items()]
            continue
        entries += entry(name, 2, right, free, len(links), len(data))
        links += [*range(len(links) + 1, len(links) - (-len(data) // 64)), end]
        small = (small + data).ljust(64 * len(links), b"\0")
    directory = (entry("Root Entry", 5, free, 1, 5, len(small)) + entries).ljust(1536, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, 0, 1, 2, 0, 4096, 1, 1, end, 0, 0
    )
    sectors = table([0xFFFFFFFD, end, 3, 4, end, 6, 7, 8, end])
    return (
        header.ljust(512, b"\xff") + sectors + table(links) + directory + small.ljust(2048, b"\0")
    )


def outlook(tag=0x1000001F, body="Müller wants a refund."):
    values = {0x0037001F: "Kettle", 0x0C1F001F: "a@x.test", tag: body}
    streams = {key: v.encode("utf-16-le") if isinstance(v, str) else v for key, v in values.items()}
    listed = b"".join(struct.pack("<IIQ", key, 6, len(data)) for key, data in streams.items())
    sent = struct.pack(
        "<IIQ", 0x00390040, 6, (date(2025, 3, 3) - date(1601, 1, 1)).days * 864 * 10**9
    )
    named = {f"__substg1.0_{key:08X}": data for key, data in streams.items()}
    return compound({"__properties_version1.0": bytes(32) + listed + sent, **named})


@pytest.mark.parametrize("name", ["a.ris", "a.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ris_records_are_rows_with_typed_columns(name, encoding):
    first, second = rows(write(name, RIS.replace("\n", "\r\n").encode(encoding)))
    assert first[1:3] == BEES and second[1] == "Pruning apples"
    assert first[3] == {
        "entry_type": "JOUR",
        "authors": ["Müller, A", "Lee, B"],
        "year": 2021,
    }


def test_column_flags_apply_to_references():
    assert [id for id, *_ in rows(write("a.ris", RIS), id="entry_type")] == ["JOUR", "BOOK"]


def test_references_without_abstracts_are_read_by_their_titles():
    record = "TY  - JOUR\nTI  - Bees {0}\nAD  - The Department of Bees at the University of Hill {0}, in the North\nT2  - The Journal of All the Things that Are Known of Bees {0}\nER  -\n"
    assert texts(write("a.ris", record.format(1) + record.format(2))) == [
        ("Bees 1", ""),
        ("Bees 2", ""),
    ]


def test_web_of_science_and_pubmed_exports_keep_their_ids():
    assert [row[:3] for row in rows(write("a.txt", WOS))] == [("W:1", *BEES)]
    first, second = rows(write("b.txt", MEDLINE))
    assert (first[:3], second[0]) == (("11", *BEES), "12")
    assert first[3]["mesh_terms"] == ["Bees/physiology/ growth"]


def test_a_reference_that_is_cut_short_is_listed():
    documents, (problem,) = read(write("a.ris", RIS[:-20]))
    assert len(documents) == 1 and problem.startswith("a.ris, line 13: the record is cut short")


@pytest.mark.parametrize("name", ["a.bib", "a.txt"])
def test_bibtex_turns_latex_into_letters_and_loses_no_word(name):
    entry = r"""% Exported
@string{j = "Apidologie"}
@Article{k1, Title = {{B}ees of {M\"u}nster}, author = "Fran\c{c}ois, A and Lee, B", journal = j,
  year = 2021, url = {http://x.test/~a_b}, abstract = {50% of \texttt{hives} & nests cost $5 or $10.}}"""
    fields = {"journal": "Apidologie", "year": 2021, "url": "http://x.test/~a_b"}
    fields |= {"entry_type": "article", "author": ["François, A", "Lee, B"]}
    text = "50% of hives & nests cost $5 or $10."
    assert rows(write(name, entry)) == [("k1", "Bees of Münster", text, fields)]


def test_bad_bibtex_entries_do_not_stop_the_rest():
    documents, problems = read(
        write("a.bib", "@book{a, title={Open\n@book{b, title={Two}}\n@book{b, title={Again}}")
    )
    assert [d.title for d in documents] == ["Two"]
    assert "line 1: the entry is not valid" in problems[0] and "duplicate id 'b'" in problems[1]


def test_slides_give_their_groups_tables_and_notes():
    assert texts(write("a.pptx", slides())) == [
        ("Bees", "Bees\nIn a\ngroup\nIn a cell\nIn the notes")
    ]


def test_opendocument_gives_its_footnotes_but_no_comments_or_deletions():
    assert texts(write("a.odt", odt())) == [("a", "Old trees grow.\n\nA cell\n\nA note")]


def test_a_book_is_read_in_the_order_of_its_spine():
    assert texts(write("a.epub", epub())) == [("Orchards", "First apples.\n\nThen pears.")]


def test_rtf_keeps_its_letters_links_and_footnotes():
    link = r'{\field{\*\fldinst{HYPERLINK "http://x.test"}}{\fldrslt{ %s}}}'
    source = (
        r"{\rtf1\ansi\ansicpg1251 \'ef\'f7\'e5\'eb\'e0 \u-10179?\u-8704?"
        + link % "one"
        + " and"
        + link % "two"
        + r"{\*\footnote A note}}"
    )
    assert texts(write("a.rtf", source))[0][1].split() == [
        "пчела",
        "😀",
        "one",
        "and",
        "two",
        "A",
        "note",
    ]


@pytest.mark.parametrize(
    "body",
    [
        (),
        (0x10130102, b"<p>M&uuml;ller wants a refund.</p>"),
        (0x10090102, compressed_rtf.compress(rb"{\rtf1 M\'fcller wants a refund.}")),
    ],
    ids=["plain", "html", "rtf"],
)
def test_outlook_messages_give_whichever_body_they_have(body):
    fields = {"from": "a@x.test", "date": date(2025, 3, 3)}
    assert rows(write("a.msg", outlook(*body))) == [
        ("a.msg", "Kettle", "Müller wants a refund.", fields)
    ]


def workbook():
    book = openpyxl.Workbook()
    for line in TABLE.splitlines():
        book.active.append(line.split("\t"))
    return saved(book)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.txt", lambda: TABLE),
        ("a.txt", lambda: TABLE.encode("utf-16")),
        ("a.txt", lambda: "Export of May\n\n" + TABLE.replace("\t", ";")),
        ("export", lambda: TABLE),
        ("a.xls", lambda: TABLE),
        ("a.xls", lambda: HTML_TABLE),
        ("a.xls", workbook),
        ("a.csv", workbook),
    ],
)
def test_a_table_is_known_by_its_content(name, make):
    assert rows(write(name, make())) == rows(write("clean.tsv", TABLE))


def test_a_table_in_a_text_file_needs_no_usual_names():
    lines = (
        f"J\tBees {n}\tHow colony number {n} keeps its hive warm in winter.\t\n" for n in range(900)
    )
    assert len(rows(write("a.txt", "PT\tTI\tAB\n" + "".join(lines)), text=["AB"])) == 900


def test_a_merged_cell_of_a_web_page_fills_its_rows():
    page = '<table><tr><th>team<th>text<tr><td rowspan="2">Sales<td>One<tr><td>Two</table>'
    assert [row[2:] for row in rows(write("a.xls", page))] == [
        (t, {"team": "Sales"}) for t in ("One", "Two")
    ]


@pytest.mark.parametrize(
    "prose",
    [
        "\tIt was late.\n\tThe bees slept.\n\tNobody came.",
        "Well, it was late, and dark\nThe bees, all of them, slept\nNobody, at all, came",
        "Comments, please\nFirst, the roof\nSecond, the door",
        "To:\tAll\nSubject:\tRoof\nDate:\tMonday",
        "Subject\tRoof\nDate\tMonday\n\nWe met at noon.\nThe roof leaks.",
        "Ann\tHello there\nBob\tHow are you?\nAnn\tFine",
        "1.\tOpening\tAnn\n2.\tThe roof\tBob\n3.\tClose\tAnn",
        "Cite it so:\n\nIt is in the second volume, which you will find upstairs.\n@book{a, title={B}}",
    ],
)
def test_prose_with_tabs_or_commas_stays_one_document(prose):
    assert texts(write("a.txt", prose)) == [("a", prose.strip())]


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("Minutes 12.03.2024", "Mend the roof.", "Minutes 12.03.2024"),
        ("a.doc", r"{\rtf1 Mend the roof.}", "a"),
        ("a.doc", "<html><title>Roof</title><p>Mend the roof.</p></html>", "Roof"),
        (
            "a.doc",
            "Subject: Roof\nMIME-Version: 1.0\nContent-Type: text/html\n\n<p>Mend the roof.",
            "Roof",
        ),
        ("a.rtf", "Mend the roof.", "a"),
    ],
)
def test_a_document_is_known_by_its_content(name, content, title):
    assert texts(write(name, content)) == [(title, "Mend the roof.")]


WHOLE = {
    "a.pptx": slides,
    "a.odt": odt,
    "a.epub": epub,
    "a.msg": outlook,
    "a.rtf": lambda: rb"{\rtf1 {\b Mend} the roof before winter.}",
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_file_reads_alike_without_its_extension(name):
    assert texts(write("a", WHOLE[name]())) == texts(write(name, WHOLE[name]()))


@pytest.mark.parametrize("name", WHOLE)
def test_half_a_file_is_refused(name):
    data = WHOLE[name]()
    documents, (problem,) = read(write(name, data[: len(data) // 2]))
    assert documents == [] and ("corrupt" in problem or "cut short" in problem)


@pytest.mark.parametrize("name", ["a.pptx", "a.odt", "a.epub"])
def test_a_package_past_the_limit_is_refused(name, monkeypatch):
    with zipfile.ZipFile(Path(write(name, WHOLE[name]())), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("filler", bytes(2 * 10**6))
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 10**6)
    assert "past the limit of 1 MB" in read(name)[1][0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pptx", compound({"EncryptedPackage": b"x"}), "encrypted"),
        ("a.odt", odt(**{"META-INF/manifest.xml": "<m:encryption-data/>"}), "encrypted"),
        (
            "a.epub",
            epub(**{"META-INF/encryption.xml": '<e><CipherReference URI="b/a.xhtml"/></e>'}),
            "encrypted",
        ),
        ("a.msg", outlook(0x001A001F, "IPM.Note.SMIME"), "encrypted"),
        ("a.doc", compound({"WordDocument": b"x"}), "Save it as .docx"),
        ("a.pdf", "<!DOCTYPE html><p>Please sign in", "a web page, not a PDF"),
        ("a.xls", "<html><p>Please sign in", "no table"),
        ("a.ris", "Nothing here", "no record"),
        ("a.bib", "Nothing here", "no BibTeX entry"),
        ("a.css", "p { color: red }", "unsupported"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_file_that_cannot_be_read_is_listed_with_its_cause(name, content, cause):
    documents, (problem,) = read(write(name, content))
    assert documents == [] and cause in problem
