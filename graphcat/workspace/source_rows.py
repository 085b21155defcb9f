"""Notes, during an ingest, what `export --original` needs beside the documents.

A document stands in one row: that of the last table that could give it a text.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.documents.written import Heading, Written
from graphcat.identity.catalog import is_under
from graphcat.identity.records import Incoming, Slot, Spool
from graphcat.store import rows as stored
from graphcat.store.database import Database
from graphcat.store.rows import BlankRow, Placement, SourceTable


@dataclass(eq=False)
class _Table:
    file: str
    heading: Heading
    key: str
    number: int
    rows: dict[int, int] = field(default_factory=dict)  # each line's key
    ids: dict[int, str] = field(default_factory=dict)  # by row key
    repeats: Counter[str] = field(default_factory=Counter)


Position = tuple[int, int, str | None]  # a table's number, and the rest of a Placement


class _Noted(NamedTuple):
    table: _Table
    placement: Placement


class SourceRows:
    def __init__(self, place: str, spool: Spool) -> None:
        self._place, self._spool = place, spool
        self._tables: dict[Heading, _Table] = {}
        self._numbered: list[_Table] = []
        self._noted: dict[Incoming, _Noted] = {}
        self._takers = defaultdict[str, set[_Table]](set)  # of each table's documents
        self._again: set[str] = set()  # the tables that have brought an earlier document again

    def note(self, document: Document) -> Position | None:
        row, layout = document.source, document.layout
        if not row or not layout or layout.adds_columns:
            return None
        if not (table := self._tables.get(row.heading)):
            key = stored.table_key(self._place, document.file, row.heading.sheet)
            table = _Table(document.file, row.heading, key, len(self._numbered))
            self._tables[row.heading] = table
            self._numbered.append(table)
        if row.line not in table.rows:
            table.repeats[cells := digest(row.cells)] += 1
            table.rows[row.line] = int(digest(cells, table.repeats[cells])[:15], 16)
            if document.naming == "column":
                table.ids[table.rows[row.line]] = row.id
        return table.number, table.rows[row.line], Written.of(row, document).saved()

    def attach(self, incoming: Incoming, position: Position) -> None:
        table = self._numbered[position[0]]
        self._noted[incoming] = _Noted(table, Placement(table.key, *position[1:]))

    def detach(self, rows: Iterable[Incoming]) -> None:
        """Frees the memory of rows that are placed."""
        for row in rows:
            self._noted.pop(row, None)

    def place(self, db: Database, slots: Sequence[Slot]) -> None:
        """Follows the writing of the documents, and writes only what differs."""
        slots = [slot for slot in slots if slot.updates]
        before = stored.placements(db, [slot.now.id for slot in slots if slot.stored])
        after = {s.now.id: self._follow(s, before.get(s.now.id), self._takers) for s in slots}
        stored.place(db, {id: now for id, now in after.items() if now != before.get(id)})
        self._again |= {
            p.table for id, p in before.items() if (a := after[id]) and a.table == p.table
        }

    def store(
        self,
        db: Database,
        unmatched: Iterable[Incoming],
        partial: Collection[str],
        roots: Sequence[str],
    ) -> None:
        """Follows `place`, with the tables and their blank rows.

        `partial` names what could not be read in full, and `roots` what is to be synchronised.
        """
        known, takers = stored.tables(db), self._takers
        if not known and not self._tables:
            return
        read = {table.key: table for table in self._tables.values()}
        synced = {
            key
            for key, table in known.items()
            if table.place == self._place and _is_in(table.file, roots)
            if not _is_in(table.file, partial)
        }
        keys = read.keys() | takers.keys() | synced
        held = stored.rows_with_documents(db, keys)
        old = stored.blank_rows(db, keys) if known else {}
        # Without an id, an edited row cannot be told from a gone one. So such rows stay only if
        # the file brings none of its earlier documents, as a new batch under an old name does.
        again = self._again & read.keys()
        blank = {
            key: row
            for key, row in old.items()
            if row.table not in synced and (row.id or row.table not in again)
        }
        blank = _unless_in(blank, {key: {table} for key, table in read.items()})
        blank |= {row.key: row for row in self._blank_rows(unmatched, held)}
        # A table whose documents are all in later ones was an earlier version of those.
        blank = {k: r for k, r in blank.items() if held[r.table] or r.table not in takers}
        blank = _unless_in(blank, takers)
        for row in blank.values():
            held[row.table].add(row.row)
        self._write_tables(db, known, held, partial)
        stored.add_blank_rows(db, (row for key, row in blank.items() if key not in old))
        stored.remove_blank_rows(db, old.keys() - blank.keys())
        if known:  # a table is only written while it has rows
            stored.remove_empty_tables(db)

    def _follow(
        self, slot: Slot, placement: Placement | None, takers: dict[str, set[_Table]]
    ) -> Placement | None:
        """`takers` gains the tables that take this document from another."""
        for row in slot.updates:
            noted, layout = self._noted.get(row), row.layout
            if noted and layout and (layout.has_text or row.sketch.source == slot.now.source):
                if placement and placement.table != noted.table.key:
                    takers[placement.table].add(noted.table)
                placement = noted.placement
            elif row.has_text:
                placement = None
            elif placement and placement.written and layout:
                written = Written.load(placement.written).restated(layout.columns)
                placement = placement._replace(written=written.saved())
        return placement

    def _blank_rows(
        self, unmatched: Iterable[Incoming], held: dict[str, set[int]]
    ) -> Iterable[BlankRow]:
        """Those in which no question has an answer."""
        unanswered = {row for row in unmatched if row.is_blank}
        answered = {n.placement[:2] for row, n in self._noted.items() if row not in unanswered}
        for row, (table, (key, number, written)) in self._noted.items():
            if (key, number) not in answered and number not in held[key]:
                answered.add((key, number))
                fields = self._spool.get(row.offset).fields
                yield BlankRow(key, number, written or "", table.ids.get(number), fields)

    def _write_tables(
        self,
        db: Database,
        known: dict[str, SourceTable],
        held: dict[str, set[int]],
        partial: Collection[str],
    ) -> None:
        """Rows that are stored, and no longer in the file, come last."""
        orders = stored.orders(db, [t.key for t in self._tables.values() if t.key in known])
        changed, numbers = [], Counter[str]()
        for table in self._tables.values():
            numbers[table.file] += 1
            heading = table.heading
            about = SourceTable(
                self._place,
                table.file,
                heading.sheet,
                numbers[table.file],
                list(heading.columns),
                heading.headings,
                heading.typed,
                table.file in partial,
            )
            listed = [table.rows[line] for line in sorted(table.rows)] + orders.get(table.key, [])
            order = [row for row in dict.fromkeys(listed) if row in held[table.key]]
            if order and (about, order) != (known.get(table.key), orders.get(table.key)):
                changed.append((about, order))
        stored.write_tables(db, changed)


@contextmanager
def remove_rows(db: Database, ids: Sequence[str]) -> Iterator[list[str]]:
    """Gives the ids that name no blank row, and then removes the rows that the others name."""
    blank = stored.blank_rows(db, ids=ids)
    named = {row.id for row in blank.values()}
    yield [id for id in ids if id not in named]
    stored.remove_blank_rows(db, blank)
    stored.remove_empty_tables(db)


def _is_in(file: str, paths: Iterable[str]) -> bool:
    return any(file == path or is_under(file, path) for path in paths)


def _unless_in(rows: dict[str, BlankRow], tables: dict[str, set[_Table]]) -> dict[str, BlankRow]:
    """Leaves out a row that stands, by its cells or its id, in a table given for its own."""
    concerned = {row.table for row in rows.values()} & tables.keys()
    names = {
        key: {name for table in tables[key] for name in (*table.rows.values(), *table.ids.values())}
        for key in concerned
    }
    return {k: r for k, r in rows.items() if names.get(r.table, set()).isdisjoint((r.row, r.id))}
