"""The store's format: making it, recognising it, and bringing an older one up to date."""

import io
import json
import re
import zipfile
from functools import cache

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.errors import ServerError
from graphcat.options import Options
from graphcat.progress import Progress
from graphcat.store import documents, taxonomies, vectors
from graphcat.store.database import Database, Row
from graphcat.store.lease import lease
from graphcat.store.marker import Marker, marker_of, note, read_marker
from graphcat.store.prefixes import own_schema
from graphcat.store.statements import names_in, statement

FORMAT = 2


@cache
def _schema() -> list[str]:
    return [statement(name, "schema") for name in names_in("schema")]


def open_store(
    db: Database, progress: Progress, *, create: bool, origin: str | None = None
) -> bool:
    """Leaves the store in the current format. Says whether graphcat has one here."""
    marker = read_marker(db)
    if marker is None and not create:
        return False
    if marker and marker.format not in (1, FORMAT):
        raise ServerError(
            f"The store has format {marker.format}, newer than this graphcat's {FORMAT}. "
            "Upgrade graphcat."
        )
    if marker and _is_older(marker):
        with lease(db, "upgrade", progress), progress.step("Upgrading the store (once)"):
            if _is_older(marker_of(db)):
                _from_format_1(db)
    elif not marker or marker.schema != digest(_schema()):
        _create_schema(db, origin)
    return True


def _is_older(marker: Marker) -> bool:
    return marker.format == 1 or marker.upgrading


def _create_schema(db: Database, origin: str | None = None) -> None:
    present = {row["name"] for row in db.read("list_indexes")}

    def is_missing(cypher: str) -> bool:
        name = db.prefix + re.findall(r"(\w+) IF NOT EXISTS", cypher)[0]
        return name not in present

    # The marker comes first, so that `db clear` finds what an interrupted start has made.
    marker = statement("marker", "schema")
    db.change_schema(*filter(is_missing, [marker]))
    db.write("create_marker", format=FORMAT, origin=origin)
    db.change_schema(*(cypher for cypher in _schema() if cypher != marker and is_missing(cypher)))
    vectors.build_index(db)  # made later, it would have every statement planned again
    # Nothing waits for the indexes of others, nor for the vector index, which may take long.
    for index in own_schema(db)[0]:
        if index.get("state") == "POPULATING" and index["type"] != "VECTOR":
            db.read("await_index", name=index["name"])
    note(db, schema=digest(_schema()))


def _from_format_1(db: Database) -> None:
    """Adds properties and indexes, in steps that are safe to repeat after a kill."""
    # From here on an older graphcat refuses the store. It may hold text that was removed.
    note(db, format=FORMAT, upgrading=True, residue=True)
    for name in names_in("format_1"):
        db.run_in_batches(statement(name, "format_1"))
    _create_schema(db)
    for batch in batched(documents.read(db, documents.entries(db)), weight=_length):
        db.write("set_bodies", rows=[{"id": d.id, "body": d.body_hash} for d in batch])
    for name in taxonomies.listed(db):
        taxonomies.note(db, name, gc_fingerprint=taxonomies.load(db, name).fingerprint)
        if parts := db.read("read_model", kind="classifier", owner=name, data=True):
            about, model = json.loads(parts[0]["about"]), b"".join(part["data"] for part in parts)
            run = taxonomies.Run(about["stamp"], about["taxonomy"], about["corrections"])
            taxonomies.remember(db, name, _options_of(about, model), run)
    db.write("drop_format_1_models")
    note(db, upgrading=None, ready=None)


def _length(document: Document) -> int:
    return len(document.text)


def _options_of(about: Row, model: bytes) -> Options:
    """Format 1 kept a run's options only inside the model that it gave."""
    record = json.loads(zipfile.ZipFile(io.BytesIO(model)).read("record.json"))
    limits = record.get("policy", record)
    least = limits["min_confidence"]
    usual = (
        "Xenova/all-MiniLM-L6-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    )
    is_usual = about["model"] == usual[about["language"] != "en"]
    return Options(
        method=about["method"],
        model=None if is_usual else about["model"],
        exclude=about["excluded"],
        top=limits["top"],
        min_confidence=least if "policy" in record else least or None,
        alpha=record.get("alpha", Options.alpha),
    )
