"""Puts the user's tables together again from the store."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from graphcat import limits
from graphcat.batches import batched
from graphcat.documents.record import Columns, Content
from graphcat.documents.written import Cell, Written
from graphcat.files.tables import SUFFIXES
from graphcat.records import Cells, Result
from graphcat.store import nodes, rows, tags
from graphcat.store.database import Database
from graphcat.store.rows import BlankRow, PlacedDocument

Question = tuple[str, ...]  # the columns of a document's text
Stored = Sequence[PlacedDocument] | BlankRow
_PLAIN = ("id", "title", "text")
_PLAIN_ROLES = Columns("id", "title", ("text",))


@dataclass(eq=False)
class OriginalTable:
    name: str
    file: str
    columns: tuple[str, ...] = _PLAIN
    headings: dict[str, str] = field(default_factory=dict)  # where they differ from `columns`
    typed: bool = True
    rows: list[Stored] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # none, unless there are several
    partial: bool = False  # some of its file could not be read
    is_unordered: bool = False  # its documents were stored without their rows
    roles: Columns = _PLAIN_ROLES  # name the cells of those that have no row


@dataclass
class OriginalRow:
    table: OriginalTable
    file: str
    cells: dict[str, Cell]
    results: dict[Question, Result]  # a blank row has none
    fields: Cells = field(default_factory=dict)  # those of a blank row


def original_tables(db: Database) -> list[OriginalTable]:
    """Whole files and mail make up one more table, and so do the nodes of each label or query."""
    known, of_nodes = rows.tables(db), nodes.remembered(db)
    placed = defaultdict[str, dict[int, list[PlacedDocument]]](lambda: defaultdict(list))
    loose = defaultdict[str, list[PlacedDocument]](list)
    for d in rows.placed_documents(db):
        if d.table in known and d.row is not None and d.written:
            placed[d.table or ""][d.row].append(d)
        else:
            is_row = PurePosixPath(d.file.lower().removesuffix(".gz")).suffix in SUFFIXES
            loose[d.file * (is_row or d.file in of_nodes)].append(d._replace(written=None))
    blank = defaultdict[str, dict[int, BlankRow]](dict)
    for row in rows.blank_rows(db, known).values():
        blank[row.table][row.row] = row
    orders, found = rows.orders(db, known), []
    for key, t in sorted(known.items(), key=lambda item: (_natural(item[1].file), item[1].number)):
        held: dict[int, Stored] = {**blank[key], **placed[key]}
        ordered = [held[row] for row in dict.fromkeys([*orders.get(key, ()), *held]) if row in held]
        questions = _questions((d for row in placed[key].values() for d in row), t.columns)
        header = t.sheet or _stem(t.file), t.file, tuple(t.columns), t.headings, t.typed
        found.append(OriginalTable(*header, ordered, questions, t.partial))
    for file, documents in sorted(loose.items()):
        documents.sort(key=lambda d: (_natural(d.file), _natural(d.id)))
        if file in of_nodes:
            roles = Columns(**of_nodes[file])
            columns = tuple(dict.fromkeys(filter(None, (roles.id, roles.title, _text_name(roles)))))
            table = OriginalTable(file.strip("(:)"), file, columns, roles=roles)
        else:
            table = OriginalTable(_stem(file) or "Documents", file, is_unordered=bool(file))
        table.rows += ([document] for document in documents)
        found.append(table)
    return [table for table in found if table.rows]


def _text_name(roles: Columns) -> str:
    return " + ".join(roles.text)


def _stem(file: str) -> str:
    return PurePosixPath(file.removesuffix(".gz")).stem


def _natural(name: str) -> list[tuple[int, str]]:
    """Sorts a2 before a10."""
    return [(len(part) * (i % 2), part) for i, part in enumerate(re.split(r"([0-9]+)", name))]


def _questions(documents: Iterable[PlacedDocument], columns: Sequence[str]) -> list[Question]:
    found = {tuple(Written.load(d.written or "").text) for d in documents}
    place = {column: number for number, column in enumerate(columns)}
    ordered = sorted(found, key=lambda q: ([place.get(column, len(place)) for column in q], q))
    return ordered if len(ordered) > 1 else []


def original_rows(
    db: Database, taxonomy: str, tables: Iterable[OriginalTable], chosen: set[str] | None = None
) -> Iterator[OriginalRow]:
    """A row is not read if it has documents, and none of them is `chosen`."""
    waiting = (
        (table, row)
        for table in tables
        for row in table.rows
        if chosen is None or isinstance(row, BlankRow) or any(d.id in chosen for d in row)
    )
    for batch in batched(waiting, weight=lambda item: sum(d.bytes for d in _documents(item[1]))):
        ids = [d.id for _, row in batch for d in _documents(row)]
        results = {r.id: r for r in tags.results(db, taxonomy, ids, limits.DOCUMENT_CHARACTERS)}
        for table, row in batch:
            if isinstance(row, BlankRow):
                cells = Written.load(row.written).cells(Content("", "", row.fields), table.columns)
                yield OriginalRow(table, table.file, cells, {}, row.fields)
            elif found := [(d, results[d.id]) for d in row if d.id in results]:
                yield _row(table, found)


def _documents(row: Stored) -> Sequence[PlacedDocument]:
    return () if isinstance(row, BlankRow) else row


def _row(table: OriginalTable, found: list[tuple[PlacedDocument, Result]]) -> OriginalRow:
    row = OriginalRow(table, table.file or found[0][0].file, {}, {})
    for d, result in found:
        content = Content(result.title, result.opening, result.fields)
        if d.written:
            written = Written.load(d.written)
            row.cells |= written.cells(content, table.columns)
        else:
            roles = table.roles
            id = {roles.id or "id": d.id.removeprefix(roles.id_prefix)}
            written = Written(id, roles.title, {_text_name(roles): (0, len(content.text))})
            row.cells |= written.cells(content, tuple(c for c in _PLAIN if c not in table.columns))
        row.results[tuple(written.text) if table.questions else ()] = result
    return row
