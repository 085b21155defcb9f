"""Records with named fields, from CSV, TSV, Excel, JSON and JSON Lines."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from graphcat import limits
from graphcat.files import html_tables, references, sheets
from graphcat.files.delimited import Row, read_delimited
from graphcat.files.file import File, Problem, one_line, tidy
from graphcat.files.header import HEAD, Header, find_header
from graphcat.progress import some

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
GRID_SUFFIXES = (".csv", ".tsv", *sheets.SUFFIXES)
SUFFIXES = (*JSON_SUFFIXES, *GRID_SUFFIXES, *references.SUFFIXES, html_tables.SUFFIX, ".parquet")

Record = tuple[int, dict[str, Any]]  # its line, and its fields
# Given the first rows: the header's line, 0 for no header, or None to have it found.
HeaderRow = Callable[[list[Row]], int | None]


@dataclass(eq=False)
class Table:
    file: File
    records: Iterator[Record | Problem]
    typed: bool = False  # JSON says which values are numbers; a grid does not
    header: Header | None = None  # only a grid has one
    notes: list[str] = field(default_factory=list)  # what was left out, for the user to see
    role_name: Callable[[str], str | None] = str  # see `json_fields.Fields.role_name`
    sheet: str = ""  # its name, in a workbook
    hidden: bool = False


def column_key(name: str) -> str:
    """`Ticket_ID`, `ticketId` and `Ticket ID` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def named(columns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that bear one of these names, in the order of the names."""
    return [column for name in names for column in columns if column_key(column) == name]


def read_tables(
    file: File,
    is_heading: Callable[[str], bool],
    header_row: HeaderRow = lambda head: None,
    hidden: Collection[str] | None = None,
    *,
    records: str | None = None,
    stated: Collection[str] = (),
) -> Iterator[Table]:
    """One table, or one a sheet. `is_heading` knows the usual names of columns.

    With `hidden`, hidden sheets are listed too, but only those that it names have records.
    """
    if file.suffix in JSON_SUFFIXES:
        from graphcat.files.json_records import json_table  # it builds on this module

        yield json_table(file, is_heading, records, stated, header_row)
        return
    if file.suffix in references.SUFFIXES:
        yield Table(file, references.read_references(file))
        return
    if file.suffix == ".parquet":
        from graphcat.files.parquet import parquet_table

        yield parquet_table(file, is_heading, stated)
        return
    for grid in _grids(file, hidden):
        if grid.rows is None:
            table = Table(grid.file, iter(()))
        else:
            table = table_of(grid.file, grid.rows, is_heading, grid.separator, header_row)
        table.sheet, table.hidden = grid.sheet, grid.hidden
        table.notes += grid.notes
        yield table


def read_grids(file: File) -> Iterator[tuple[File, str, Iterator[Row | Problem]]]:
    """Each visible grid's file, separator and non-empty rows."""
    return ((grid.file, grid.separator, grid.rows) for grid in _grids(file, None) if grid.rows)


class _Grid(NamedTuple):
    file: File
    separator: str
    rows: Iterator[Row | Problem] | None
    sheet: str = ""
    hidden: bool = False
    notes: Sequence[str] = ()


def _grids(file: File, hidden: Collection[str] | None) -> Iterator[_Grid]:
    grids: Iterable[_Grid]
    if file.suffix in sheets.SUFFIXES:
        wanted = set(map(str.casefold, hidden or ()))
        grids = (
            _Grid(
                replace(file, name=f"{file.name}, sheet {name}") if i else file,
                "",
                rows,
                name,
                unseen,
            )
            for i, (name, unseen, rows) in enumerate(
                sheets.read_sheets(file, lambda name: name.casefold() in wanted)
            )
        )
    elif file.suffix == html_tables.SUFFIX:
        main, others = html_tables.html_grid(file)
        notes = [f"left out the page's other tables: {quoted_rows(others)}."] if others else []
        grids = [_Grid(file, "", main, notes=notes)]
    else:
        grids = [_Grid(file, *read_delimited(file))]
    found = False
    for grid in grids:
        filled = (row for row in grid.rows or () if isinstance(row, Problem) or _is_filled(row[1]))
        if (first := next(filled, None)) is not None:
            found = True
            yield grid._replace(rows=chain([first], filled))
        elif grid.hidden and hidden is not None:
            found = True
            yield grid._replace(rows=None)
    if not found:
        raise file.error("the file is empty. Save it again with its content.")


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells)) and not re.fullmatch(r"```\w*\s*", cells[0])


def table_of(
    file: File,
    rows: Iterator[Row | Problem],
    is_heading: Callable[[str], bool],
    separator: str,
    header_row: HeaderRow | int | None = None,
) -> Table:
    """`is_heading` takes a `column_key`. `header_row` is a line, or 0 for no header."""
    head = list(islice(rows, HEAD))
    readable = [row for row in head if not isinstance(row, Problem)]
    if not readable:
        raise file.error("no row can be read. Check its quotes.")
    if callable(header_row):
        header_row = header_row(readable)
    if header_row and header_row > HEAD // 2:
        head += islice(rows, header_row)
        readable = [row for row in head if not isinstance(row, Problem)]
    if header_row and header_row not in dict(readable):
        raise file.error("no row begins here. Choose another --header-row.", header_row)
    for line, cells in readable:
        if len(cells) > limits.COLUMNS:
            raise file.error(f"more than {limits.COLUMNS:,} columns. Remove some.", line)
    header = find_header(readable, lambda cell: is_heading(column_key(cell)), header_row)
    table = Table(file, _records(file, chain(head, rows), header, separator), header=header)
    if not header.line:
        table.notes.append("no header, so the columns are numbered. --header-row names one.")
    for left_out, what in ((header.above, "above the table"), (header.extra, "more headings")):
        if left_out:
            table.notes.append(f"left out as {what}: {quoted_rows(left_out)}.")
    return table


def quoted_rows(rows: Iterable[Row]) -> str:
    """Each row's line and first words, for a note."""
    texts = ((line, one_line(", ".join(filter(None, cells))[:200])) for line, cells in rows)
    return some([f"line {line} ('{text[:40]}{'…' * (len(text) > 40)}')" for line, text in texts])


def _records(
    file: File, rows: Iterator[Row | Problem], header: Header, separator: str
) -> Iterator[Record | Problem]:
    names, end = header.names, header.end
    for row in rows:
        if isinstance(row, Problem):
            yield row
            continue
        line, cells = row
        if line <= end:
            continue
        if len(names) == 1 and separator:
            cells = [(separator + " ").join(cells).rstrip(separator + " ")]
        if any(map(str.strip, cells[len(names) :])):
            cause = f"{len(cells)} cells under {len(names)} headings. Put quotes around the text."
            yield Problem(file.place(line), cause)
        else:
            cells += [""] * (len(names) - len(cells))
            yield line, dict(zip(names, map(tidy, cells), strict=False))
