"""Picks the reader for a file of documents."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from graphcat.documents.columns import is_heading
from graphcat.documents.finding import STANDARD_INPUT, relative_name
from graphcat.documents.mail import mailbox_messages, parse_message
from graphcat.documents.record import Columns, Document, numbered
from graphcat.documents.rows import Rows
from graphcat.documents.whole import read_whole
from graphcat.files import tables
from graphcat.files.file import File, Problem, Unreadable, one_line, tidy

_OWN_OUTPUT = ({"taxonomy", "guess", "keywords"}, {"guess", "tagged", "correct"})

RowReader = Callable[[Rows], Iterator[Document | Problem]]


def origin_of(file: File, base: Path) -> str:
    return STANDARD_INPUT if file.name == STANDARD_INPUT else relative_name(file.path, base)


def read_documents(
    file: File, columns: Columns, base: Path, read_rows: RowReader = Rows.documents
) -> Iterator[Document | Problem]:
    """A file's documents, and what was skipped. `read_rows` may check a table first."""
    origin = origin_of(file, base)
    try:
        if file.suffix in tables.SUFFIXES:
            for table in tables.read_tables(file, lambda key: is_heading(key, columns)):
                yield from _table(table, columns, origin, read_rows)
        elif file.suffix == ".mbox":
            yield from _mailbox(file, columns, origin)
        else:
            content = read_whole(file)
            document = Document(origin, content.title, content.text, content.fields, origin)
            if origin == STANDARD_INPUT:
                document = replace(Document.of_text(content.text), file=origin)
            yield _checked(document, columns, file.name)
    except Unreadable as error:
        yield error.problem


def _checked(document: Document, columns: Columns, place: str) -> Document | Problem:
    document.id = columns.id_prefix + document.id
    fault = document.fault()
    return Problem(place, fault) if fault else document


def _table(
    table: tables.Table, columns: Columns, origin: str, read_rows: RowReader
) -> Iterator[Document | Problem]:
    try:
        first = next(table.records, None)
        if isinstance(first, tuple) and any(own <= first[1].keys() for own in _OWN_OUTPUT):
            raise table.file.error("this is graphcat's own export or review, not documents.")
        table.records = chain([first] if first else [], table.records)
        with closing(Rows(table, columns, origin)) as rows:
            yield from read_rows(rows)
    except Unreadable as error:
        yield error.problem


def _mailbox(file: File, columns: Columns, origin: str) -> Iterator[Document | Problem]:
    repeats: Counter[str] = Counter()
    for number, data in enumerate(mailbox_messages(file), 1):
        place = f"{file.name}, message {number}"
        try:
            mail = parse_message(data)
        except Exception as error:  # malformed headers raise all sorts in the mail library
            yield Problem(place, f"the message is corrupt ({type(error).__name__}).")
            continue
        document = Document("", one_line(mail.title), tidy(mail.text), mail.fields, origin)
        document.id = numbered(document.text_hash, repeats)
        yield _checked(document, columns, place)
