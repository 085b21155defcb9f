"""Decides what kind of file this is, where its extension does not tell or lies.

A kind is written as its usual extension, so every reader can go by `File.suffix`.
"""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import IO, Any

from graphcat.files import html_tables
from graphcat.files.encoding import decode
from graphcat.files.file import File, one_line
from graphcat.files.references import reference_kind
from graphcat.files.tables import column_key

_HEAD = 32_000  # bytes
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_SIGNATURES = {
    b"%PDF-": ".pdf",
    b"{\\rtf": ".rtf",
    b"\x89PNG\r\n": ".png",
    b"\xff\xd8\xff": ".jpg",
    b"II*\0": ".tiff",
    b"MM\0*": ".tiff",
    b"PAR1\x15": ".parquet",
}
# Zip and compound files are containers, which are known by what they hold.
_FOLDERS = {"word/": ".docx", "ppt/": ".pptx", "xl/": ".xlsx"}
_MEDIA_TYPES = {
    b".text": ".odt",
    b".spreadsheet": ".ods",
    b".presentation": ".odp",
    b"epub": ".epub",
}
_STREAMS = {
    "__properties_version1.0": ".msg",
    "EncryptedPackage": ".docx",  # or a workbook, or slides: it is refused all the same
    "WordDocument": ".doc",
    "PowerPoint Document": ".ppt",
    "Workbook": ".xls",
    "Book": ".xls",
}

_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,9}")  # "Minutes 12.03.2024" has none
_PLAIN = ("", ".txt", ".text")
_LETTERS = (".doc", ".rtf", ".msg")  # programs give these to any text that Office can open
_WORKBOOKS = (".xls", ".xlsx")
_DATA = (".dat", ".tab", ".ris", ".nbib", ".ciw", ".bib", ".bibtex")

_HTML = re.compile(
    r"(?:<\?xml[^>]*>\s*|<!--(?>.*?-->)\s*)*"
    r"<(?:!doctype html|html|head|body|meta|style|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_JSON = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_MAIL = re.compile(
    r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:Message-ID|MIME-Version|Received):", re.IGNORECASE
)
_HEADING_WORDS = 6  # a longer cell is a sentence, unless it is a survey's question


@dataclass(frozen=True, kw_only=True)
class _Recognised(File):
    kind: str

    @property
    def suffix(self) -> str:
        return self.kind

    @property
    def stem(self) -> str:
        return super().stem if _EXTENSION.fullmatch(super().suffix) else one_line(self.path.name)


def recognise(file: File, is_heading: Callable[[str], bool] | None = None) -> File:
    """The file, with its real kind as its suffix. Only with `is_heading` can text be records."""
    if isinstance(file, _Recognised):
        return file
    named = _extension(file)
    head, kind = _opening(file)
    if head.startswith((_ZIP, _COMPOUND)):  # if it is damaged, the reader of its name says so
        kind = kind or file.suffix
    if not kind and named in (*_PLAIN, *_LETTERS, *_WORKBOOKS, *_DATA):
        kind = _text_kind(head, named, is_heading)
    if named == ".pdf" and not kind and _HTML.match(decode(head).lstrip()):
        raise file.error("this is a web page, not a PDF. Download it again, or name it .html.")
    return _Recognised(
        **{f.name: getattr(file, f.name) for f in fields(File)}, kind=kind or file.suffix
    )


def is_archive(file: File) -> bool:
    return (_opening(file)[1] or file.suffix) == ".zip"


def _extension(file: File) -> str:
    return file.suffix if _EXTENSION.fullmatch(file.suffix) else ""


def _opening(file: File) -> tuple[bytes, str | None]:
    """The first bytes, and the kind if it is a binary one."""
    head = b""
    # Not `File.open`, which unpacks all of a gzip file to learn its size.
    opener: Any = gzip.open if file.path.suffix.lower() == ".gz" else open
    with suppress(Exception), opener(file.path, "rb") as stream:  # its reader names any fault
        head = stream.read(_HEAD)
        if head.startswith(_ZIP):
            return head, _zip_kind(stream, _extension(file))
        if head.startswith(_COMPOUND):
            return head, _compound_kind(stream)
    return head, next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), None)


def _zip_kind(stream: IO[bytes], named: str) -> str | None:
    archive = zipfile.ZipFile(stream)
    names = archive.namelist()
    if "mimetype" in names:
        stated = archive.open("mimetype").read(100)
        return next((kind for mark, kind in _MEDIA_TYPES.items() if mark in stated), None)
    if "[Content_Types].xml" in names:
        found = (kind for at, kind in _FOLDERS.items() if any(n.startswith(at) for n in names))
        return next(found, None)
    # Many programs' own files are zips, and their parts are no documents.
    return ".zip" if named in (".zip", ".csv", ".tsv", ".json", *_PLAIN) else None


def _compound_kind(stream: IO[bytes]) -> str | None:
    import olefile

    with olefile.OleFileIO(stream) as container:
        return next((kind for name, kind in _STREAMS.items() if container.exists(name)), None)


def _text_kind(head: bytes, named: str, is_heading: Callable[[str], bool] | None) -> str | None:
    text = re.sub(r"\r\n?", "\n", decode(head)).lstrip("\ufeff \n")
    if _HTML.match(text):
        return html_tables.SUFFIX if named in _WORKBOOKS else ".html"
    if named in ("", *_LETTERS) and _MAIL.match(text):
        return ".eml"
    if is_heading:
        if kind := reference_kind(text):
            return kind
        if _JSON.match(text):
            return ".json"
        for separator in "\t,;":
            rows = _rows(text, separator, is_cut=len(head) == _HEAD)
            if _is_table(rows, separator, is_heading, expected=named in (*_WORKBOOKS, ".tab")):
                return ".tsv" if separator == "\t" else ".csv"
    return ".txt" if named in ("", *_LETTERS) else None


def _rows(text: str, separator: str, is_cut: bool) -> list[list[str]]:
    rows = [row for row in csv.reader(io.StringIO(text), delimiter=separator) if any(row)]
    return rows[:-1] if is_cut and len(rows) > 2 else rows


def _is_table(
    rows: list[list[str]], separator: str, is_heading: Callable[[str], bool], expected: bool
) -> bool:
    """Whether names stand above rows of their width. Prose is seldom so regular."""
    start = next((i for i, row in enumerate(rows[:5]) if sum(map(bool, row)) > 1), len(rows))
    if len(rows) < start + 2:
        return False
    header, *body = rows[start:]
    names = [cell.strip() for cell in header]
    while not names[-1] and len(names) > 2:
        names.pop()
    regular = sum(len(names) <= len(row) <= len(header) + 1 for row in body)
    if expected:
        return regular >= len(body) / 2
    known = sum(is_heading(column_key(name)) for name in names if name)
    # The first may be blank, above a data frame's index.
    if regular < 0.8 * len(body) or not all(map(_is_name, names[not names[0] :])):
        return False
    if any(len(line[0]) > 100 for line in rows[:start]) or header[0] in (row[0] for row in body):
        return False  # a table inside a text, or a transcript's speakers
    if start or not names[0] or (separator != "\t" and header[1].startswith(" ")):
        return known >= 2
    return known > 0 or (len(names) >= 3 and len(body) >= 2)


def _is_name(cell: str) -> bool:
    is_short = len(cell.split()) <= _HEADING_WORDS and not cell.endswith((":", "!"))
    is_sentence = cell.endswith(".") and len(cell.split()) > 2
    return bool(re.search(r"[^\W\d]|#", cell)) and ((is_short and not is_sentence) or "?" in cell)
