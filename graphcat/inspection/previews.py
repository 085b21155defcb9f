"""What a person needs to see of uploaded files, to confirm or change how they are read."""

from contextlib import suppress
from dataclasses import dataclass

from graphcat.documents import Columns
from graphcat.documents.choices import Choices
from graphcat.documents.uploads import Upload
from graphcat.errors import InputError
from graphcat.files.file import File, Problem
from graphcat.inspection.documents import DocumentsRead, inspect_files
from graphcat.inspection.glance import Glance, glance, is_table
from graphcat.inspection.verdict import plausible_readings
from graphcat.taxonomy.layout import Layout
from graphcat.taxonomy.reading import read_taxonomy

_TABLES, _OTHERS = 12, 5  # files that are read; a folder of scans would take hours
_SHOWN = 5  # documents
_TOPICS_BYTES = 2_000_000  # a larger file is not tried as a taxonomy too


@dataclass
class Preview:
    files: int
    unread: int  # files that `read` says nothing of
    read: DocumentsRead
    table: Glance | None  # one that the reader asks about, or else the first
    roles: dict[str, str]  # of that table's columns
    is_taxonomy: bool  # likelier than documents


def preview(upload: Upload, choices: Choices) -> Preview:
    with upload.files(choices.given) as found:
        files = [file for file in found if isinstance(file, File)]
        tables = dict.fromkeys(file for file in files if is_table(file, choices))
        sample = [*tables][:_TABLES] + [file for file in files if file not in tables][:_OTHERS]
        problems = [item for item in found if isinstance(item, Problem)]
        read = inspect_files([*sample, *problems], choices, upload.folder, _SHOWN)
        table, roles = _table(list(tables)[:_TABLES], read, choices) if tables else (None, {})
        is_taxonomy = len(found) == 1 and not choices.given.names and _is_taxonomy(upload, read)
        return Preview(len(found), len(files) - len(sample), read, table, roles, is_taxonomy)


def _table(
    tables: list[File], read: DocumentsRead, choices: Choices
) -> tuple[Glance, dict[str, str]]:
    asked = (
        (file, problem.place)
        for problem in read.skipped
        for file in tables
        if " --" in problem.cause and problem.place.startswith(file.name)
    )
    file, place = next(asked, (tables[0], ""))
    parts = [part for part in read.parts if part.name == file.name]
    sheets = [part.sheet for part in parts if not place] or choices.given.sheets
    shown = glance(file, choices, next(iter(sheets), ""), place)
    columns = (column for part in parts if part.sheet == shown.sheet for column in part.columns)
    return shown, {column.name: column.role for column in columns}


def _is_taxonomy(upload: Upload, read: DocumentsRead) -> bool:
    with suppress(InputError):
        file = upload.only_file()
        if file.path.stat().st_size < _TOPICS_BYTES:
            return plausible_readings(read, read_taxonomy(file))[0] == "taxonomy"
    return False


def glance_at_topics(file: File, layout: Layout) -> Glance:
    sheets = [layout.sheet] if layout.sheet else []
    choices = Choices(Columns(header_row=layout.header_row, sheets=sheets))
    if file.suffix.startswith(".json") or not is_table(file, choices):
        return Glance(file.name)
    return glance(file, choices, layout.sheet or "")
