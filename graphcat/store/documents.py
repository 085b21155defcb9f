"""Document nodes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from graphcat.batches import batched
from graphcat.documents import Document
from graphcat.documents.record import ANSWER_MARK
from graphcat.errors import NotFound
from graphcat.progress import some
from graphcat.store.database import Database, Transaction


class Entry(NamedTuple):
    """A document without its text, and how far each step has got with it."""

    id: str
    hash: str
    length: int
    embedded: str | None
    keywords: str | None
    scored: list[str] | None


def entries(db: Database) -> list[Entry]:
    return sorted(Entry(**row) for row in db.read("list_documents"))


def entries_by_id(db: Database, wanted: Iterable[str]) -> list[Entry]:
    rows = (row for ids in batched(wanted, 5000) for row in db.read("entries_by_id", ids=ids))
    return sorted(Entry(**row) for row in rows)


def any_stored(db: Database) -> bool:
    return bool(db.read("document_ids", after="", limit=1))


def hashes(db: Database) -> dict[str, str]:
    """Every document's text hash, by id."""
    (row,) = db.read("document_hashes")
    return dict(zip(row["ids"], row["hashes"], strict=True))


def ids(db: Database) -> Iterator[str]:
    after = ""
    while page := [row["id"] for row in db.read("document_ids", after=after, limit=5000)]:
        yield from page
        after = page[-1]


def existing(db: Database, wanted: Iterable[str]) -> dict[str, str]:
    """The text hash of each of these documents that is stored."""
    rows = (row for ids in batched(wanted, 5000) for row in db.read("existing_documents", ids=ids))
    return {row["id"]: row["hash"] for row in rows}


def answers_of(db: Database, rows: Iterable[str]) -> dict[str, list[str]]:
    """For each of these survey rows that has answers, the ids of their documents."""
    found: dict[str, list[str]] = {}
    for ids in batched(rows, 5000):
        for answer in db.read("answers_of_rows", ids=ids, mark=ANSWER_MARK):
            found.setdefault(answer["row"], []).append(answer["id"])
    return found


def require(db: Database, wanted: Sequence[str]) -> None:
    found = existing(db, wanted)
    if missing := [f"'{id}'" for id in wanted if id not in found]:
        raise NotFound(f"No document has the id {some(missing)}. `graphcat export` lists them.")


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


def drop_edges(tx: Transaction, ids: list[str], *, corrections: bool) -> None:
    tx.drop("network_edges", ids=ids)
    tx.drop("text_edges", ids=ids, all=corrections)


def remove(db: Database, doomed: Iterable[tuple[str, int]]) -> None:
    """Takes each document's id and its size in bytes."""

    def work(tx: Transaction, ids: list[str]) -> None:
        drop_edges(tx, ids, corrections=True)
        tx.drop("node_links", ids=ids)
        tx.run("remove_documents", ids=ids)
        tx.run("note_removal", ids=ids)
        tx.revise("documents")

    for batch in batched(doomed, weight=lambda document: document[1]):
        db.transact(partial(work, ids=[id for id, _ in batch]))


class Counts(NamedTuple):
    documents: int
    with_keywords: int
    keywords: int


def counts(db: Database) -> Counts:
    return Counts(**db.read("counts")[0])


def openings(db: Database, wanted: Sequence[str], length: int) -> list[Document]:
    rows = db.read("document_openings", ids=list(wanted), length=length)
    return [Document(row["id"], row["title"] or "", row["text"] or "") for row in rows]


def ids_by_hash(db: Database, hashes: Sequence[str]) -> dict[str, str]:
    """Of several documents with one text, the first."""
    return {r["hash"]: r["id"] for r in reversed(db.read("documents_by_hash", hashes=list(hashes)))}


def has_file(db: Database, place: str, file: str) -> bool:
    """Whether documents or a taxonomy came from it."""
    return db.read("has_file", file=file, place=place)[0]["found"]
