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

_PAGE = 10_000


class Entry(NamedTuple):
    """A document without its text, and how far each step has got with it."""

    id: str
    hash: str
    length: int
    embedded: str | None
    keywords: str | None  # the stamp of its network, a space, and hashes of that network
    scored: list[str] | None


def entries(db: Database) -> Iterator[Entry]:
    """In Neo4j's order of their ids."""
    after = ""
    while page := db.read("list_documents", after=after, limit=_PAGE)[0]["entries"]:
        yield from map(Entry._make, page)
        if len(page) < _PAGE:
            break
        after = page[-1][0]


def never_scored(db: Database, limit: int) -> list[Entry]:
    """Those that no taxonomy has scored since their text was stored. An index finds them."""
    return entries_by_id(db, db.read("never_scored", limit=limit)[0]["ids"])


def first_by_hash(db: Database, limit: int) -> dict[str, str]:
    """The smallest text hashes, in their order, by document id."""
    return dict(db.read("first_by_hash", limit=limit)[0]["pairs"])


def entries_by_id(db: Database, wanted: Iterable[str]) -> list[Entry]:
    rows = (row for ids in batched(wanted, 5000) for row in db.read("entries_by_id", ids=ids))
    return sorted(Entry(**row) for row in rows)


def any_stored(db: Database) -> bool:
    return bool(db.read("document_ids", after="", limit=1)[0]["ids"])


def hashes(db: Database) -> dict[str, str]:
    """Every document's text hash, by id."""
    (row,) = db.read("document_hashes")
    return dict(zip(row["ids"], row["hashes"], strict=True))


def ids(db: Database) -> Iterator[str]:
    after = ""
    while page := db.read("document_ids", after=after, limit=_PAGE)[0]["ids"]:
        yield from page
        if len(page) < _PAGE:
            break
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
    for id, title, text, text_hash in db.read("read_documents", ids=list(wanted))[0]["documents"]:
        found.append(Document(id, title or "", text or ""))
        found[-1].text_hash = text_hash
    return found


def read(db: Database, wanted: Iterable[Entry]) -> Iterator[Document]:
    """Streams these documents, less any that another command has changed since."""
    for batch in batched(wanted, weight=lambda entry: entry.length):
        hashes = {entry.id: entry.hash for entry in batch}
        yield from (d for d in by_id(db, list(hashes)) if d.text_hash == hashes[d.id])


def unchanged(tx: Transaction, hashes: dict[str, str]) -> list[str]:
    """Locks the documents, and gives those whose text is still the one that was computed from."""
    return tx.run("unchanged_documents", hashes=sorted(hashes.items()))[0]["ids"]


def lock(tx: Transaction, ids: Iterable[str]) -> None:
    """Waits for any writer of these documents that does not take turns."""
    unchanged(tx, dict.fromkeys(ids, ""))


def drop_edges(tx: Transaction, ids: list[str], *, corrections: bool) -> None:
    """The documents must be locked."""
    tx.drop("network_edges", ids=ids)
    tx.drop("text_edges", ids=ids, all=corrections)


def remove(db: Database, doomed: Iterable[tuple[str, int]]) -> None:
    """Takes each document's id and its size in bytes."""

    def work(tx: Transaction, ids: list[str]) -> None:
        lock(tx, ids)
        drop_edges(tx, ids, corrections=True)
        tx.drop("node_links", ids=ids)
        tx.run("remove_documents", ids=ids)
        tx.run("note_removal", ids=ids)
        tx.revise("documents")

    for batch in batched(doomed, weight=lambda document: document[1]):
        db.transact(partial(work, ids=[id for id, _ in batch]))


def count(db: Database) -> int:
    return int(db.read("count_documents")[0]["documents"])


def lack_keywords(db: Database) -> bool:
    return bool(db.read("lack_keywords")[0]["found"])


def openings(db: Database, wanted: Sequence[str], length: int) -> list[Document]:
    rows = db.read("document_openings", ids=list(wanted), length=length)
    return [Document(row["id"], row["title"] or "", row["text"] or "") for row in rows]


def ids_by_hash(db: Database, hashes: Sequence[str]) -> dict[str, str]:
    """Of several documents with one text, the first."""
    return {r["hash"]: r["id"] for r in reversed(db.read("documents_by_hash", hashes=list(hashes)))}


def has_file(db: Database, place: str, file: str) -> bool:
    """Whether documents or a taxonomy came from it."""
    return db.read("has_file", file=file, place=place)[0]["found"]
