"""Records with named fields, from CSV, TSV, Excel, JSON and JSON Lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from graphcat import limits
from graphcat.files import sheets
from graphcat.files.delimited import Row, read_delimited
from graphcat.files.file import File, Problem, one_line, tidy

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
GRID_SUFFIXES = (".csv", ".tsv", *sheets.SUFFIXES)
SUFFIXES = JSON_SUFFIXES + GRID_SUFFIXES

Record = tuple[int, dict[str, Any]]  # its line, and its fields


@dataclass
class Table:
    file: File
    records: Iterator[Record | Problem]
    typed: bool = False  # JSON says which values are numbers; a grid does not


def column_key(name: str) -> str:
    """`Ticket_ID`, `ticketId` and `Ticket ID` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def named(columns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that bear one of these names, in the order of the names."""
    return [column for name in names for column in columns if column_key(column) == name]


def read_tables(file: File, is_heading: Callable[[str], bool]) -> Iterator[Table]:
    """One table, or one a sheet. `is_heading` helps to find a header below a title."""
    if file.suffix in JSON_SUFFIXES:
        from graphcat.files.json_records import json_records  # it builds on this module

        yield Table(file, json_records(file), typed=True)
        return
    for grid, separator, rows in read_grids(file):
        yield Table(grid, records_of(grid, rows, is_heading, separator))


def read_grids(file: File) -> Iterator[tuple[File, str, Iterator[Row | Problem]]]:
    """Each grid's file, separator and non-empty rows."""
    grids: Iterable[tuple[File, str, Iterator[Row | Problem]]]
    if file.suffix in sheets.SUFFIXES:
        grids = (
            (File(file.path, f"{file.name}, sheet {name}" if i else file.name), "", rows)
            for i, (name, rows) in enumerate(sheets.read_sheets(file))
        )
    else:
        grids = [(file, *read_delimited(file))]
    found = False
    for grid, separator, rows in grids:
        filled = (row for row in rows if isinstance(row, Problem) or _is_filled(row[1]))
        if (first := next(filled, None)) is not None:
            found = True
            yield grid, separator, chain([first], filled)
    if not found:
        raise file.error("the file is empty. Save it again with its content.")


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells)) and not re.fullmatch(r"```\w*\s*", cells[0])


def records_of(
    file: File, rows: Iterator[Row | Problem], is_heading: Callable[[str], bool], separator: str
) -> Iterator[Record | Problem]:
    head = list(islice(rows, 30))
    start, header = _header(file, [row for row in head if not isinstance(row, Problem)], is_heading)
    for row in chain(head, rows):
        if isinstance(row, Problem):
            yield row
            continue
        line, cells = row
        if line <= start:
            continue
        if len(header) == 1 and separator:
            cells = [(separator + " ").join(cells).rstrip(separator + " ")]
        if any(map(str.strip, cells[len(header) :])):
            cause = f"{len(cells)} cells under {len(header)} headings. Put quotes around the text."
            yield Problem(file.place(line), cause)
        else:
            cells += [""] * (len(header) - len(cells))
            yield line, dict(zip(header, map(tidy, cells), strict=False))


def _header(file: File, head: list[Row], is_heading: Callable[[str], bool]) -> Row:
    """The row with the most known headings; failing that, the first that is nearly full."""
    if not head:
        raise file.error("no row can be read. Check its quotes.")
    filled = {line: sum(bool(cell.strip()) for cell in cells) for line, cells in head}
    usual = sorted(filled.values())[len(filled) // 2]

    def fitness(row: Row) -> tuple[int, bool]:
        known = sum(is_heading(column_key(cell)) for cell in row[1] if len(cell) < 60)
        return known, filled[row[0]] >= 0.75 * usual

    line, cells = max(head, key=fitness)
    if len(cells) > limits.COLUMNS:
        raise file.error(f"more than {limits.COLUMNS:,} columns. Remove some.", line)
    header: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = one_line(cell) or f"column {number}"
        header.append(f"{name} {number}" if name in header else name)
    return line, header
