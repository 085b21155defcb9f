"""Document nodes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.progress import some
from graphcat.store.database import Database, Row, Transaction

BATCH = 1000
BATCH_CHARACTERS = 4_000_000
_Item = TypeVar("_Item")

# What was computed from a text, and is dropped when the text changes.
_COMPUTED = dict.fromkeys(("embedding", "gc_embedded", "gc_keywords", "gc_scored"))


class Entry(NamedTuple):
    """A document without its text, and how far each step has got with it."""

    id: str
    hash: str
    length: int
    embedded: str | None
    keywords: str | None
    scored: list[str] | None


def batched(
    items: Iterable[_Item], size: int = BATCH, weight: Callable[[_Item], int] = lambda item: 0
) -> Iterator[list[_Item]]:
    """Up to `size` items at a time; fewer where their weight in characters is large."""
    batch: list[_Item] = []
    load = 0
    for item in items:
        batch.append(item)
        load += weight(item)
        if len(batch) >= size or load >= BATCH_CHARACTERS:
            yield batch
            batch, load = [], 0
    if batch:
        yield batch


def entries(db: Database) -> list[Entry]:
    return sorted(Entry(**row) for row in db.read("list_documents"))


def ids(db: Database) -> Iterator[str]:
    after = ""
    while page := [row["id"] for row in db.read("document_ids", after=after, limit=5000)]:
        yield from page
        after = page[-1]


def existing(db: Database, wanted: Iterable[str]) -> set[str]:
    batches = batched(wanted, 5000)
    return {row["id"] for batch in batches for row in db.read("document_states", ids=batch)}


def require(db: Database, wanted: Sequence[str]) -> None:
    found = existing(db, wanted)
    if missing := [f"'{id}'" for id in wanted if id not in found]:
        raise InputError(f"No document has the id {some(missing)}. `graphcat export` lists them.")


def by_id(db: Database, wanted: Sequence[str]) -> list[Document]:
    found = []
    for row in db.read("read_documents", ids=list(wanted)):
        found.append(Document(row["id"], row["title"] or "", row["text"] or ""))
        found[-1].text_hash = row["hash"]
    return found


def read(db: Database, wanted: Iterable[Entry]) -> Iterator[Document]:
    """Streams these documents, less any that another command has changed since."""
    for batch in batched(wanted, weight=lambda entry: entry.length):
        hashes = {entry.id: entry.hash for entry in batch}
        yield from (d for d in by_id(db, list(hashes)) if d.text_hash == hashes[d.id])


def unchanged(tx: Transaction, hashes: dict[str, str]) -> list[str]:
    """The documents whose text is still the one that a result was computed from."""
    return tx.run("unchanged_documents", hashes=list(hashes.items()))[0]["ids"]


def write(db: Database, documents: Sequence[Document]) -> Counter[str]:
    """Store documents with distinct ids. Counts them as new, changed or unchanged."""

    def work(tx: Transaction) -> Counter[str]:
        stored = {s["id"]: s for s in tx.run("document_states", ids=[d.id for d in documents])}
        counts = Counter[str]()
        rows, retexted = [], []
        for document in documents:
            old, row = stored.get(document.id), _properties(document)
            same = old is not None and (old["hash"], old["row"]) == (row["gc_hash"], row["gc_row"])
            counts["new" if old is None else "unchanged" if same else "changed"] += 1
            if old is None or old["hash"] != document.text_hash:
                row |= _COMPUTED | {"title": document.title, "text": document.text}
                retexted += [document.id] * (old is not None)
            if old is None or not same or old["file"] != document.file:
                rows.append(dict.fromkeys(old["columns"] if old else ()) | row)
        if retexted:
            _drop_edges(tx, retexted, corrections=False)
        if rows:
            tx.run("write_documents", rows=rows)
        return counts

    return db.transact(work)


def _properties(document: Document) -> Row:
    return document.fields | {
        "id": document.id,
        "gc_hash": document.text_hash,
        "gc_row": digest(document.fields),
        "gc_columns": list(document.fields),
        "gc_file": document.file,
        "gc_length": len(document.text),
    }


def _drop_edges(tx: Transaction, ids: list[str], *, corrections: bool) -> None:
    tx.drop("network_edges", ids=ids)
    tx.drop("text_edges", ids=ids, all=corrections)


def remove(db: Database, doomed: Iterable[str]) -> None:
    def work(tx: Transaction, batch: list[str]) -> None:
        _drop_edges(tx, batch, corrections=True)
        tx.run("remove_documents", ids=batch)

    for batch in batched(doomed):
        db.transact(partial(work, batch=batch))
