"""A table's first rows, and what can be chosen in it. It needs no column to have a role."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from graphcat.documents.choices import Choices
from graphcat.documents.columns import cell_text, is_heading
from graphcat.documents.kinds import recognise
from graphcat.files import tables
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.json_lists import list_paths
from graphcat.files.json_records import parse_json
from graphcat.inspection.kinds import describe

_ROWS, _RECORDS = 5, 200  # rows that are shown; records in which columns are looked for
_CELL = 300  # characters
_JSON_BYTES = 50_000_000  # a larger file is not parsed again only to name its lists


@dataclass
class Glance:
    file: str
    encoding: str | None = None  # none for a format that is not plain text
    sheets: list[str] = field(default_factory=list)
    lists: list[str] = field(default_factory=list)  # paths to records, in a JSON file
    sheet: str = ""  # the one that is shown
    header_row: int | None = None  # 0 where a grid has none, and None for records
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def is_table(file: File, choices: Choices) -> bool:
    with suppress(Unreadable):
        found = recognise(file, lambda key: is_heading(key, choices.headings))
        return found.suffix in tables.SUFFIXES
    return False


def glance(file: File, choices: Choices, sheet: str = "", place: str = "") -> Glance:
    """Shows the `sheet`, or else the one at the `place` of a problem, or else the first.

    What cannot be read stays empty. The reader of documents names the cause.
    """
    found, stated = Glance(file.name), choices.headings

    def is_known(key: str) -> bool:
        return is_heading(key, stated)

    with suppress(Unreadable):
        file = recognise(file, is_known)
        found.encoding = describe(file)[1]
        if file.suffix == ".json" and file.path.stat().st_size < _JSON_BYTES:
            with suppress(Unreadable, RecursionError):
                value = parse_json(file, file.text(), several=True)[0]
                found.lists = list_paths(value, lambda name: is_known(tables.column_key(name)))
        read = list(
            tables.read_tables(
                file,
                is_known,
                lambda head: choices.header_row(file.name, head),
                choices.sheet_names,
                records=choices.given.records,
                stated=stated,
            )
        )
        found.sheets = [table.sheet for table in read if table.sheet]
        table = max(
            read,
            key=lambda t: (
                t.sheet.casefold() == sheet.casefold(),
                not t.hidden,
                f"{place},".startswith(f"{t.file.name},") and len(t.file.name),
            ),
        )
        found.sheet, found.header_row = table.sheet, table.header.line if table.header else None
        head = islice(table.records, _RECORDS)
        records = [item[1] for item in head if not isinstance(item, Problem)]
        found.columns = list(dict.fromkeys(name for record in records for name in record))
        found.rows = [
            [cell_text(record.get(name))[:_CELL] for name in found.columns]
            for record in records[:_ROWS]
        ]
    return found
