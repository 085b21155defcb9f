"""The store's format: making it, recognising it, and bringing an older one up to date."""

import io
import json
import zipfile

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.errors import ServerError
from graphcat.options import Options
from graphcat.progress import Progress
from graphcat.store import documents, taxonomies
from graphcat.store.database import Database, Row
from graphcat.store.lease import lease
from graphcat.store.models import classifier_slot
from graphcat.store.statements import names_in, statement

FORMAT = 2


def _schema() -> list[str]:
    return [statement(name, "schema") for name in names_in("schema")]


def open_store(db: Database, progress: Progress, *, create: bool) -> bool:
    """Leaves the store in the current format. Says whether graphcat has one here."""
    marker = db.marker()
    if marker is None and not create:
        return False
    if marker and marker["format"] not in (1, FORMAT):
        raise ServerError(
            f"The store has format {marker['format']}, newer than this graphcat's {FORMAT}. "
            "Upgrade graphcat."
        )
    if marker and _is_older(marker):
        with lease(db, "upgrade", progress), progress.step("Upgrading the store (once)"):
            if _is_older(db.marker() or {}):
                _from_format_1(db)
    elif not marker or marker.get("schema") != digest(_schema()):
        _create_schema(db)
    return True


def _is_older(marker: Row) -> bool:
    return marker["format"] == 1 or bool(marker.get("upgrading"))


def _create_schema(db: Database) -> None:
    for cypher in _schema():
        db.change_schema(cypher)
    db.read("await_indexes")
    db.write("create_marker", format=FORMAT)
    db.write("set_marker", properties={"schema": digest(_schema())})


def _from_format_1(db: Database) -> None:
    """Only adds properties and indexes, in steps that are safe to repeat after a kill."""
    # From here on an older graphcat refuses the store. It may hold text that was removed.
    db.write("set_marker", properties={"format": FORMAT, "upgrading": True, "residue": True})
    for name in names_in("format_1"):
        db.run_in_batches(statement(name, "format_1"))
    _create_schema(db)
    for batch in batched(documents.read(db, documents.entries(db)), weight=_length):
        db.write("set_bodies", rows=[{"id": d.id, "body": d.body_hash} for d in batch])
    for name in taxonomies.listed(db):
        if classifier_slot(db, name).about():
            taxonomies.remember(db, name, _options_of(*classifier_slot(db, name).load()))
    db.write("set_marker", properties={"upgrading": None, "ready": None})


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
