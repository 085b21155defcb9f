"""The little that a page must know of a workspace to stay up to date."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from graphcat.digests import digest
from graphcat.store import documents, lease, model_answers, tags, tally, taxonomies
from graphcat.store.database import Database
from graphcat.store.marker import marker_of

# What the stored tags have not caught up with.
Behind = Literal["unlearnt", "taxonomy", "documents", "answers"]


@dataclass
class TaxonomyOutline:
    name: str
    revision: str  # changes with its categories
    behind: Behind | None  # not looked into while a command is running


@dataclass
class Outline:
    documents: int
    taxonomies: list[TaxonomyOutline]
    running: str | None
    revision: str  # changes with the documents, taxonomies, tags and answers


def outline(db: Database) -> Outline:
    marker, running = marker_of(db), lease.holder(db) or lease.holder(db, lease.INGESTING)
    total, found = _documents(db, marker.gc_documents), []
    for name, stored in taxonomies.listed(db).items():
        behind: Behind | None = None
        if running:
            pass
        elif not stored.run:
            behind = "unlearnt"
        elif stored.run.taxonomy != stored.fingerprint:
            behind = "taxonomy"
        elif _scored(db, name, stored.run.stamp, marker.gc_documents + marker.gc_tags) < total:
            behind = "documents"
        elif stored.run.corrections != model_answers.fingerprint(
            db, name, tags.corrections(db, name)
        ):
            behind = "answers"
        found.append(TaxonomyOutline(name, stored.fingerprint or "", behind))
    return Outline(
        total, found, running, digest(marker.gc_documents, marker.gc_tags, marker.gc_answers)
    )


@lru_cache(1)
def _documents(db: Database, revision: str) -> int:
    return documents.count(db)


@lru_cache(20)
def _scored(db: Database, taxonomy: str, stamp: str, revision: str) -> int:
    return tally.progress_of(db, taxonomy, stamp)[0]
