"""The user's tables as sheets, with graphcat's columns after theirs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from graphcat.documents.plain_values import is_code, plain_value
from graphcat.documents.written import Cell
from graphcat.files.output import Sheet
from graphcat.files.ownership import ADDED_COLUMNS
from graphcat.files.spool import Spooled
from graphcat.records import Cells, Result
from graphcat.workspace.originals import OriginalRow, OriginalTable, Question

Added = Callable[[Result], list[Any]]  # the values of graphcat's columns for one document
_QUESTION = 40  # characters of a question that name its columns


def free_names(wanted: Iterable[str], taken: Iterable[str]) -> list[str]:
    """A user's column keeps its name, and graphcat's gives way."""
    used, names = {name.casefold() for name in taken}, []
    for name in wanted:
        while name.casefold() in used:
            question, colon, last = name.rpartition(": ")
            name = f"{question}{colon}graphcat {last}"
        used.add(name.casefold())
        names.append(name)
    return names


def question_names(tables: Iterable[OriginalTable]) -> dict[Question, str]:
    """Shortened, where that tells them apart. A table with one question has no name for it."""
    whole = {q: " + ".join(q) for table in tables for q in table.questions or [()]} or {(): ""}
    short = {
        q: n if len(n) <= _QUESTION else n[:_QUESTION].rstrip() + "…" for q, n in whole.items()
    }
    return short if len(set(short.values())) == len(whole) else whole


def original_sheet(
    tables: Sequence[OriginalTable],
    rows: Iterable[OriginalRow],
    added: Added,
    more_columns: Sequence[str],
    *,
    as_written: bool,
) -> Iterator[Sheet]:
    """Yields one sheet, whose rows can be read until the next is asked for."""
    headed = (t.columns for t in tables if t.file and not t.is_unordered)
    stated = dict.fromkeys(column for columns in headed for column in columns)
    filled, codes, files = dict[str, None](), set[str](), set[str]()
    with closing(Spooled[tuple[str, bool, dict[str, Cell], dict[Question, list[Any]]]]()) as spool:
        for row in rows:
            filled |= dict.fromkeys(row.cells)
            files.add("" if row.cells.get("id") == (row.file, row.file) else row.file)
            texts = (
                (c, cell.value) for c, cell in row.cells.items() if isinstance(cell.value, str)
            )
            codes.update(column for column, text in texts if is_code(text))
            found = {question: added(result) for question, result in row.results.items()}
            spool.append((row.file, row.table.typed, row.cells, found))
        plain = (column for table in tables for column in table.columns if column in filled)
        theirs = list(stated | dict.fromkeys(plain) | filled)
        questions, each = question_names(tables), [*ADDED_COLUMNS, *more_columns]
        wanted = [f"{q}: {name}" if q else name for q in questions.values() for name in each]
        has_file = len(files) > 1
        ours = free_names(["file"] * has_file + wanted, theirs)

        def value(column: str, cell: Cell | None, typed: bool) -> Any:
            if cell is None or as_written:
                return cell and cell.written
            is_open = isinstance(cell.value, str) and not typed and column not in codes
            return plain_value(cell.value) if is_open else cell.value

        def records() -> Iterator[Cells]:
            for file, typed, cells, found in spool:
                values = [value(column, cells.get(column), typed) for column in theirs]
                values += [file] * has_file
                values += (v for q in questions for v in found.get(q, [None] * len(each)))
                yield dict(zip(theirs + ours, values, strict=True))

        headings = {column: text for table in tables for column, text in table.headings.items()}
        name = tables[0].name if len(tables) == 1 else "Documents"
        yield Sheet(name, records(), theirs + ours, headings, set(ours))
