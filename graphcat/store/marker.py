"""The Graphcat node, which holds what belongs to the whole workspace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields

from graphcat.store.database import Database, Row


@dataclass(frozen=True)
class Marker:
    format: int
    schema: str | None = None  # a hash of the statements that made the indexes
    upgrading: bool = False
    residue: bool = False  # the store's files may hold text that was removed
    language: str | None = None  # as the user gave it
    detected: str | None = None
    mixed: bool = False
    detected_from: str | None = None  # the fingerprint of the texts that were looked at
    ingesting: Sequence[str] = ()  # paths whose ingest has not ended
    tables: str | None = None  # the remembered choices of columns
    stop_words: Sequence[str] = ()  # the user's, which are never keywords
    nodes: str | None = None  # the remembered choices of nodes' properties
    # How a prefixed workspace came to be: "taken" by graphcat, named "first", or named "later".
    prefix_origin: str | None = None
    refreshed: int = 0  # how often a source's replies were forgotten
    # Revisions: each is a new random value whenever that part of the store has changed.
    gc_documents: str = ""  # their ids, texts or columns
    gc_tags: str = ""  # the taxonomies or the computed tags; an answer alone does not change it
    gc_answers: str = ""  # the corrections, with those documents' tags, and the random sample
    gc_asked: str = ""  # the answers of language models; there have been none while it is empty


def read_marker(db: Database) -> Marker | None:
    """None where graphcat has written nothing."""
    found = db.read("marker")[0]["marker"]
    return found and Marker(**{f.name: found[f.name] for f in fields(Marker) if f.name in found})


def marker_of(db: Database | None) -> Marker:
    return (db and read_marker(db)) or Marker(0)


def revisions(run: Callable[..., list[Row]], *parts: str) -> list[str | None]:
    """`run` is a database's `read`, or a transaction's `run`."""
    found = run("marker")[0]["marker"]
    return [found.get(f"gc_{part}") for part in parts]


def note(db: Database, **changes: str | int | list[str] | None) -> None:
    db.write("set_marker", properties=changes)


def note_ingest(db: Database, paths: Sequence[str], *, running: bool) -> None:
    db.write("note_ingest", paths=list(paths), running=running)


def is_empty(db: Database) -> bool:
    return db.read("is_empty")[0]["empty"]
