import gzip
from datetime import date
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
import pytest
from conftest import write
from fpdf import FPDF

from graphcat import Columns, limits
from graphcat.documents.choices import Choices
from graphcat.documents.reading import read_documents
from graphcat.files.file import File, Problem
from graphcat.text.cleaning import own_text

CLEAN = 'id,title,text,year\n007,Café,"Beans, roasted",2024\n8,Tea,Leaves,2023\n'


def read(path, **columns):
    items = list(read_documents(File.at(path), Choices(Columns(**columns)), Path.cwd()))
    problems = [str(item) for item in items if isinstance(item, Problem)]
    return [item for item in items if not isinstance(item, Problem)], problems


def rows(path, **columns):
    documents, problems = read(path, **columns)
    assert problems == []
    return [(d.id, d.title, d.text, d.fields) for d in documents]


def pdf(path, *pages, password=None):
    document = FPDF()
    document.set_font("Helvetica")
    if password:
        document.set_encryption(password, password)
    for lines in pages:
        document.add_page()
        for number, line in enumerate(lines):
            document.text(20, 20 + 8 * number, line)
    document.output(path)
    return path


def mail(subject, body, kind="plain"):
    message = EmailMessage()
    message["Subject"], message["Date"] = subject, "Mon, 03 Mar 2025 10:00:00 +0000"
    message.set_content(body, subtype=kind)
    return message.as_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN.encode()),
        ("a.csv", CLEAN.encode("utf-8-sig")),
        ("a.csv", CLEAN.replace("\n", "\r\n").encode("utf-16")),
        ("a.CSV", CLEAN.encode("cp1252")),
        ("a.csv.gz", gzip.compress(CLEAN.encode())),
        (
            "a.csv",
            "Export of May\n\nID; Title ;TEXT;year\n007;Café ;Beans, roasted;2024\n;;;\n8;Tea;Leaves;2023",
        ),
        ("a.tsv", "id\ttitle\ttext\tyear\n007\tCafé\tBeans, roasted\t2024\n8\tTea\tLeaves\t2023\n"),
        (
            "a.json",
            '{"count": 2, "items": [{"id": "007", "subject": "Café", "body": "Beans, roasted", "year": 2024},\n{"id": 8, "subject": "Tea", "body": "Leaves", "year": 2023}]}',
        ),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_tables_as_people_save_them(name, content):
    assert rows(write(name, content)) == [
        ("007", "Café", "Beans, roasted", {"year": 2024}),
        ("8", "Tea", "Leaves", {"year": 2023}),
    ]


def test_excel_reads_as_its_csv_would():
    book = openpyxl.Workbook()
    for row in (
        ["Tickets"],
        ["Ticket ID", "Subject", "Opened"],
        [1, "Only a title", date(2025, 3, 1)],
    ):
        book.active.append(row)
    book.save("a.xlsx")
    assert rows("a.xlsx") == [("1", "Only a title", "", {"Opened": date(2025, 3, 1)})]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["007", "12"], ["007", "12"]),
        (["1.5", "n/a"], [1.5, "n/a"]),
        (["1.234,5", "2"], [1234.5, 2]),
        (["1,234", "2"], ["1,234", "2"]),
        (["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"]),
        (["01/02/2024", "31/01/2024"], [date(2024, 2, 1), date(2024, 1, 31)]),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
    ],
)
def test_a_column_is_typed_only_where_that_is_certain(cells, values):
    table = "text,x\n" + "".join(f'words,"{cell}"\n' for cell in cells)
    assert [fields["x"] for *_, fields in rows(write("a.csv", table))] == values


def test_a_five_megabyte_cell_is_whole():
    assert len(rows(write("a.csv", f"id,text\n1,{'word ' * 10**6}\n"))[0][2]) == 5 * 10**6 - 1


def test_unclear_columns_name_the_candidates_and_the_flag():
    write("a.csv", "id,body,content\n1,one,two\n")
    assert "body, content. Choose with --text-column" in read("a.csv")[1][0]
    assert rows("a.csv", text=["Content", "body"]) == [("1", "", "two\n\none", {})]


def test_clashing_columns_gain_a_prefix():
    found = rows(write("a.csv", "key,id,text,gc_file\nk,1,words,f\n"), id="key")
    assert found == [("k", "", "words", {"column_id": "1", "column_gc_file": "f"})]


def test_bad_rows_do_not_stop_the_rest():
    documents, problems = read(
        write("a.csv", 'id,text\n1,"open\n2,two\n2,again\n3,\n4,a,b\n5,five\n')
    )
    assert [(d.id, d.is_blank) for d in documents] == [("2", False), ("3", True), ("5", False)]
    assert [p.split(":")[0] for p in problems] == [f"a.csv, line {n}" for n in (2, 4, 6)]
    documents, problems = read(
        write("a.jsonl", '{"text": "one"}\n{broken\n{"text": "\\ud800two"}\n')
    )
    assert [d.text for d in documents] == ["one", "two"]
    assert problems[0].startswith("a.jsonl, line 2: not valid JSON")


def test_rows_without_ids_keep_theirs_when_rows_shift():
    before = {text: id for id, _, text, _ in rows(write("a.csv", "text\none\ntwo\n"))}
    after = {text: id for id, _, text, _ in rows(write("a.csv", "text\nnew\ntwo\none\n"))}
    assert before.items() < after.items()


def test_file_column_joins_rows_and_files():
    write("library/files/one.txt", "The full text.")
    write(
        "library/z.csv", "Key,Title,File Attachments\nA,First,files\\one.txt\nB,Second,gone.pdf\n"
    )
    documents, problems = read("library/z.csv", file="file attachments")
    assert [(d.id, d.text) for d in documents] == [("A", "The full text."), ("B", "")]
    assert "gone.pdf: file not found" in problems[0]


def test_pdf_loses_running_headers_and_hyphens():
    pages = [
        ["Acme Quarterly", f"{word} comes first, in a tele-", f"scope named {word}.", f"Page {n}"]
        for n, word in enumerate(["Orbit", "Comet", "Rocket"])
    ]
    ((id, title, text, _),) = rows(pdf("space_notes.pdf", *pages))
    assert (id, title) == ("space_notes.pdf", "space notes")
    own = own_text("", text)
    assert own.count("telescope") == 3
    assert "Acme" not in own and "Page" not in own


def test_word_includes_tables_but_not_page_headers():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_paragraph("Opening words")
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    document.save("a.docx")
    assert rows("a.docx")[0][2] == "Opening words\n\nIn a cell"


def test_html_and_markdown_give_their_main_text():
    story = "The probe reached orbit after seven years of flight. " * 8
    write(
        "a.html",
        f"<title>Probe</title><nav>Football</nav><article><p>{story}</p></article><footer>Cookies</footer>",
    )
    assert rows("a.html") == [("a.html", "Probe", story.strip(), {})]
    write("a.md", "---\ntitle: Notes\n---\n> A [quoted](http://x.test) **line**\n")
    assert rows("a.md") == [("a.md", "Notes", "A quoted line", {})]


def test_mail_and_mailboxes():
    write(
        "a.eml",
        mail(
            "Café", "<p>Please refund my last invoice</p><blockquote>football</blockquote>", "html"
        ),
    )
    ((_, title, text, fields),) = rows("a.eml")
    assert (own_text(title, text), fields) == (
        "Café\n\nPlease refund my last invoice",
        {"date": date(2025, 3, 3)},
    )
    write("a.mbox", b"".join(b"From x\n" + mail(s, "Body") + b"\n" for s in ("One", "Two")))
    assert [title for _, title, *_ in rows("a.mbox")] == ["One", "Two"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: write("a.txt", " \n"), "empty"),
        (lambda: write("a.txt", bytes(range(256)) * 9), "not a text file"),
        (lambda: write("a.mp3", b"x"), "unsupported"),
        (lambda: write("a.pdf", b"%PDF-1.4 cut"), "corrupt"),
        (lambda: write("a.docx", b"PK cut"), "corrupt"),
        (lambda: write("a.xlsx", b"PK cut"), "corrupt"),
        (lambda: write("a.jsonl.gz", gzip.compress(b'{"text": "a"}')[:-9]), "cut short"),
        (lambda: pdf("a.pdf", []), "scanned"),
        (lambda: pdf("a.pdf", ["Secret"], password="p"), "encrypted"),
    ],
)
def test_unreadable_files_are_listed_with_their_cause(make, cause):
    documents, (problem,) = read(make())
    assert documents == [] and cause in problem


def test_limits_refuse_instead_of_cutting(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 10)
    assert "past the limit of 1 MB" in read(write("a.csv.gz", gzip.compress(b"a" * 10**7)))[1][0]
    assert "longer than 10 characters" in read(write("a.txt", "word " * 9))[1][0]
