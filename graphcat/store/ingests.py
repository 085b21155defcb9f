"""What an ingest reads of the stored documents, and how its plan is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.identity.plan import Write
from graphcat.identity.records import Content, Sketch, Spool
from graphcat.progress import Advance
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.documents import count, drop_edges, lock, openings
from graphcat.store.values import plain

# What was computed from a text, and is dropped when the text changes.
_COMPUTED = dict.fromkeys(("embedding", "gc_embedded", "gc_keywords", "gc_scored"))


@dataclass(frozen=True)
class StoredDocuments:
    db: Database | None  # none where the workspace has no documents yet

    def find(self, by: str, values: Sequence[str]) -> Iterator[Sketch]:
        nothing: Row = {"ids": [], "bodies": [], "files": [], "folders": []}
        for batch in batched(values, 5000):
            rows = self.db.read("find_documents", **nothing | {by: batch}) if self.db else ()
            yield from (Sketch(**row) for row in rows)

    def contents(self, ids: Sequence[str]) -> dict[str, Content]:
        found = {}
        for row in self.db.read("read_contents", ids=list(ids)) if self.db else ():
            values = {name: plain(value) for name, value in row["properties"]}
            fields = {name: values.pop(name) for name in row["columns"] if name in values}
            found[row["id"]] = Content(row["title"] or "", row["text"] or "", fields, values)
        return found

    def openings(self, ids: Sequence[str], length: int = 1000) -> dict[str, str]:
        return {d.id: d.text for d in openings(self.db, ids, length)} if self.db else {}

    def count(self, place: str, file: str | None) -> int:
        statement = "count_place" if file is None else "count_file"
        return self.db.read(statement, place=place, file=file)[0]["documents"] if self.db else 0

    def size(self) -> int:
        return count(self.db) if self.db else 0


def apply(db: Database, writes: Sequence[Write], spool: Spool, advance: Advance) -> None:
    """A document whose id another needs first steps aside, as a document known by its text.

    So after a kill no two documents are mixed up, and the same ingest finds each of them again.
    """
    wanted, aside, final = {write.after.id for write in writes}, [], []
    for write in writes:
        if (old := write.before) and old.id != write.after.id and old.id in wanted:
            naming = "path" if old.naming == "path" else "text"
            waiting = old._replace(id=digest(old.hash, old.id), naming=naming)  # type: ignore[arg-type]
            aside.append(Write(old, waiting))
            write = replace(write, before=waiting)
        final.append(write)
    for batch in batched(aside):
        db.transact(partial(_write, writes=batch, spool=spool))
    for batch in batched(final, weight=_weight):
        db.transact(partial(_write, writes=batch, spool=spool))
        advance(len(batch))


def _weight(write: Write) -> int:
    return 0 if write.offset is None else write.after.bytes + (write.before or write.after).bytes


def _write(tx: Transaction, writes: Sequence[Write], spool: Spool) -> None:
    tx.revise("documents")
    known = [(write.before, write) for write in writes if write.before]
    if known:
        lock(tx, (old.id for old, _ in known))
    retexted = [(old.id, write) for old, write in known if old.hash != write.after.hash]
    for corrections in (False, True):
        if ids := [id for id, write in retexted if write.drops_corrections == corrections]:
            drop_edges(tx, ids, corrections=corrections)
    if retexted:
        tx.run("note_removal", ids=[id for id, _ in retexted])
    if pairs := [(old.id, write.after.id) for old, write in known if old.id != write.after.id]:
        tx.run("rename_networks", pairs=pairs)
    if known:
        rows = [{"was": old.id, "properties": _properties(write, spool)} for old, write in known]
        tx.run("write_documents", rows=rows)
    if new := [_properties(write, spool) for write in writes if not write.before]:
        tx.run("create_documents", rows=new)


def _properties(write: Write, spool: Spool) -> Row:
    now = write.after
    row: Row = {"id": now.id, "gc_id": now.id, "gc_naming": now.naming, "gc_cells": now.cells}
    row |= {"gc_file": now.file, "gc_place": now.place}
    if write.offset is None:
        return row
    content = spool.get(write.offset)
    row |= dict.fromkeys(write.dropped_columns) | content.fields
    row |= {"gc_row": now.row, "gc_columns": list(content.fields), "gc_bytes": now.bytes}
    if write.before and write.before.body != now.body:
        row["gc_written"] = None  # it points into the old text
    if not write.before or write.before.hash != now.hash:
        row |= _COMPUTED | {"title": content.title, "text": content.text, "gc_new": True}
        row |= {"gc_hash": now.hash, "gc_body": now.body, "gc_length": now.length}
    return row
