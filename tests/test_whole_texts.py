"""Mail, Markdown, HTML and Word files lose none of their text."""

from datetime import date
from email.message import EmailMessage

import docx
import pytest
from conftest import write
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from graphcat.documents.whole import read_whole
from graphcat.files.file import File
from graphcat.text.cleaning import own_text

MATTER = "The toaster burns every slice, even on the lowest setting."
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:r="{RELATIONS}"'


def read(name, content, encoding=None):
    return read_whole(File.at(write(name, content), encoding))


def message(body, subject="Toast"):
    mail = EmailMessage()
    mail["Subject"] = subject
    mail.set_content(body)
    return mail


@pytest.mark.parametrize(
    ("text", "declared", "actual"),
    [
        ("Ușa", "iso-8859-16", "iso8859-16"),
        ("Тост", "koi8-r", "koi8-r"),
        ("請盡快", "gb2312", "gbk"),
        ("返品をお願いします", "iso-2022-jp", "iso2022-jp"),
        ("It’s 5 €", "iso-8859-1", "cp1252"),
        ("Grüße", "iso-8859-1", "utf-8"),
        ("Viele Grüße", "x-unknown", "cp1252"),
    ],
)
def test_mail_and_pages_are_read_in_the_charset_that_they_declare(text, declared, actual):
    mail = f"Content-Type: text/plain; charset={declared}\n\n{text}"
    page = f'<html><head><meta charset="{declared}"></head><body><p>{text}</p></body></html>'
    assert read("a.eml", mail.encode(actual)).text == text
    assert read("a.html", page.encode(actual)).text == text


def test_a_named_encoding_overrides_a_mails_own():
    mail = "Subject: Тост\nContent-Type: text/plain; charset=koi8-r\n\nДверь".encode("cp1251")
    content = read("a.eml", mail, "cp1251")
    assert (content.title, content.text) == ("Тост", "Дверь")


@pytest.mark.parametrize("plain", ["\n", "View this as HTML."])
def test_the_html_is_read_where_the_plain_part_says_nothing(plain):
    mail = message(plain)
    mail.add_alternative(f"<p>{MATTER}</p>", subtype="html")
    assert read("a.eml", mail.as_bytes()).text == MATTER


def test_text_after_an_inline_picture_is_read_but_no_attachment():
    mail = message("Hello,")
    mail.add_attachment(b"x", "image", "png", disposition="inline")
    mail.add_attachment(MATTER, disposition="inline")
    mail.add_attachment("football", filename="log.txt")
    assert read("a.eml", mail.as_bytes()).text.split() == ["Hello,", *MATTER.split()]


def test_a_message_forwarded_as_an_attachment_is_read():
    mail = message("Could you look into this one?", "Re: Friday")
    mail.add_attachment(message(MATTER))
    content = read("a.eml", mail.as_bytes())
    assert own_text(content.title, content.text).endswith(f"Toast\n\n{MATTER}")


def test_lines_of_html_mail_do_not_run_together():
    mail = "Content-Type: text/html\n\n<div>Hello<div>there</div></div>"
    assert read("a.eml", mail).text == "Hello\nthere"


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Toast: a guide'\ndate: 2025-05-03\ntags: [a, no]\nid: 007\n---",
        '+++\ntitle = "Toast: a guide"\ndate = 2025-05-03\ntags = ["a", "no"]\nid = "007"\n+++',
    ],
)
def test_front_matter_gives_the_title_and_columns(front):
    content = read("a.md", f"{front}\n{MATTER}")
    assert (content.title, content.text) == ("Toast: a guide", MATTER)
    assert content.fields == {"date": date(2025, 5, 3), "tags": ["a", "no"], "column_id": "007"}


def test_a_title_with_an_unquoted_colon_is_read():
    assert read("a.md", "---\ntitle: Toast: a guide\n---\nText").title == "Toast: a guide"


@pytest.mark.parametrize(
    "markdown",
    [
        f"---\n{MATTER}\n---\nThe end.",
        f"---\nWarning: {MATTER}\n---\nThe end.",
        f"Put <textarea> before <style>.\n\n{MATTER}",
        f"<script> comes last.\n\n{MATTER}",
        *(
            "".join(f"{'  ' * n}- item\n" for n in range(deep)) + f"\n{MATTER}"
            for deep in (10, 200)
        ),
        f"{'>' * 500} {MATTER}",
    ],
    ids=range(7),
)
def test_all_prose_of_markdown_is_kept(markdown):
    text = read("a.md", markdown).text
    assert MATTER in text and text.count("item") == markdown.count("item")


@pytest.mark.parametrize("tag", ["font", "div", "b", "table><tr><td"])
def test_a_page_is_read_past_any_number_of_unclosed_tags(tag):
    page = "".join(f"<{tag}>Slice {n} is burnt. " for n in range(3000)) + f"<p>{MATTER}</p>"
    text = read("a.html", page).text
    assert text.count("Slice") == 3000 and text.endswith(MATTER)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(body, **parts):
    document = docx.Document()
    for name, (kind, content) in parts.items():
        part = Part(PackURI(f"/word/{name}"), kind, content.encode(), document.part.package)
        document.part.rels.add_relationship(f"{RELATIONS}/{name}", part, name)
    document.element.body[:0] = list(parse_xml(f"<w:body {SPACES}>{body}</w:body>"))
    document.save("a.docx")
    return read_whole(File.at("a.docx")).text


BOX = f"<w:txbxContent><w:p>{run('toast')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    "inside",
    [
        f"<w:sdt><w:sdtContent><w:hyperlink><w:ins>{run('toast')}</w:ins></w:hyperlink></w:sdtContent></w:sdt>",
        f"<w:moveFrom>{run('toast')}</w:moveFrom><w:del>{run('tea')}</w:del><w:moveTo>{run('toast')}</w:moveTo>",
        f"<w:r><w:ruby><w:rt>{run('tōst')}</w:rt><w:rubyBase>{run('toast')}</w:rubyBase></w:ruby></w:r>",
        f"<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></w:r>",
        f"<w:r><w:instrText>HYPERLINK x</w:instrText></w:r>{run('toast')}",
    ],
    ids=["inserted", "moved", "ruby", "text box", "field"],
)
def test_word_text_is_read_once_as_it_is_shown(inside):
    assert word(f"<w:p>{inside}</w:p>") == "toast"


def test_word_footnotes_and_endnotes_follow_the_text():
    notes = {
        name: ("application/xml", f"<w:{name} {SPACES}><w:p>{run(name)}</w:p></w:{name}>")
        for name in ("endnotes", "footnotes")
    }
    assert word(f"<w:p>{run('toast')}</w:p>", **notes) == "toast\n\nfootnotes\n\nendnotes"


def test_a_page_wrapped_in_a_word_file_is_read():
    assert word('<w:altChunk r:id="aFChunk"/>', aFChunk=("text/html", f"<p>{MATTER}")) == MATTER
