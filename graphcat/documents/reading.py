"""Picks the reader for a file of documents."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from graphcat.documents.archives import Member, Uploaded
from graphcat.documents.choices import Choices
from graphcat.documents.columns import is_heading
from graphcat.documents.finding import STANDARD_INPUT, relative_name
from graphcat.documents.kinds import recognise
from graphcat.documents.mail import mailbox_messages, parse_message
from graphcat.documents.pdf import Partial
from graphcat.documents.record import Content, Document, Layout, numbered
from graphcat.documents.whole import read_whole
from graphcat.documents.workbooks import read_rows
from graphcat.errors import InputError
from graphcat.files import references, tables
from graphcat.files.file import File, Problem, Unreadable, one_line, tidy
from graphcat.progress import Progress, counted, some

_SILENT = Progress()


def origin_of(file: File, base: Path) -> str:
    if file.name == STANDARD_INPUT or isinstance(file, Uploaded):
        return file.name
    return relative_name(Path(file.name) if isinstance(file, Member) else file.path, base)


def nothing_read(paths: Sequence[str | Path], skipped: Sequence[Problem]) -> InputError:
    if not skipped:
        return InputError(f"No documents found in {some(list(map(str, paths)))}. Check the path.")
    more = f" ({counted(len(skipped) - 1, 'more problem')})" if skipped[1:] else ""
    return InputError(f"{skipped[0]}{more}")


def read_documents(
    file: File,
    choices: Choices,
    base: Path,
    progress: Progress = _SILENT,
    on_read: Callable[[File], None] = lambda file: None,
    whole: Callable[[File], Content] = read_whole,
) -> Iterator[Document | Problem]:
    """A file's documents, blank ones included, and what was skipped."""
    origin, prefix = origin_of(file, base), choices.given.id_prefix
    try:
        file = recognise(file, lambda key: is_heading(key, choices.headings))
        if file.suffix in references.SUFFIXES:
            yield from _references(file, choices, origin, progress)
        elif file.suffix in tables.SUFFIXES:
            yield from _tables(file, choices, origin, progress)
        elif file.suffix == ".mbox":
            yield from _mailbox(file, prefix, origin)
        else:
            content = whole(file)
            document = Document(origin, content.title, content.text, content.fields, origin)
            if origin == STANDARD_INPUT:
                layout = Layout(origin, id_prefix=prefix)
                document = replace(Document.of_text(content.text), file=origin, layout=layout)
            if isinstance(content, Partial):
                document.incomplete = True
                yield Problem(file.name, content.cause)
            yield _checked(document, prefix, file.name)
        on_read(file)
    except Unreadable as error:
        yield error.problem


def _checked(document: Document, prefix: str, place: str) -> Document | Problem:
    document.id = prefix + document.id
    fault = document.fault()
    return Problem(place, fault) if fault else document


def _tables(
    file: File, choices: Choices, origin: str, progress: Progress
) -> Iterator[Document | Problem]:
    for rows in read_rows(file, choices, origin, progress):
        if isinstance(rows, Problem):
            yield rows
            continue
        for note in rows.notes():
            progress.note(note)
        yield from rows.documents()


def _references(
    file: File, choices: Choices, origin: str, progress: Progress
) -> Iterator[Document | Problem]:
    """The format says where the text is. A guess would take a journal's name for want of one."""
    given = choices.given
    stated = [
        given,
        *(c.columns for c in choices.earlier if c.file == origin and not choices.reset),
    ]
    own = choices
    if not any(
        columns.text or columns.file or columns.questions or columns.only for columns in stated
    ):
        own = replace(choices, given=replace(given, text=(references.TEXT_COLUMN,)))
    yield from _tables(file, own, origin, progress)
    if given.names or given.id_prefix or choices.reset:
        choices.earlier = own.earlier


def _mailbox(file: File, prefix: str, origin: str) -> Iterator[Document | Problem]:
    repeats: Counter[str] = Counter()
    layout = Layout(file.name, frozenset({"from", "to", "date"}), id_prefix=prefix)
    for number, data in enumerate(mailbox_messages(file), 1):
        place = f"{file.name}, message {number}"
        try:
            mail = parse_message(data, file.stated_encoding)
        except Exception as error:  # malformed headers raise all sorts in the mail library
            yield Problem(place, f"the message is corrupt ({type(error).__name__}).")
            continue
        title, text = one_line(mail.title), tidy(mail.text)
        document = Document("", title, text, mail.fields, origin, "text", layout)
        document.id = numbered(document.text_hash, repeats)
        yield _checked(document, prefix, place)
