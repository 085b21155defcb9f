"""Stores documents that are given in memory, and tags just those."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.documents.record import Layout
from graphcat.errors import InputError, WouldLoseWork
from graphcat.identity.records import Sketch
from graphcat.identity.rewrites import Consent
from graphcat.progress import Progress
from graphcat.store import documents, taxonomies
from graphcat.store.database import Database
from graphcat.store.ingests import StoredDocuments
from graphcat.store.lease import INGESTING, holder, lease
from graphcat.store.marks import last_scoring
from graphcat.workspace.answers import can_tag
from graphcat.workspace.collection import Collection
from graphcat.workspace.connection import Connection
from graphcat.workspace.ingest import ingest_given
from graphcat.workspace.keywords import extend_keywords
from graphcat.workspace.taggers import Taggers


@dataclass
class Added:
    ids: list[str]  # under which they are stored, in the order given
    new: int
    changed: int
    unchanged: int
    tagged: list[str]  # the taxonomies whose tags they have


def add_documents(
    connection: Connection,
    taggers: Callable[[], Taggers],
    given: Sequence[Document],
    consent: Consent,
    progress: Progress,
) -> Added:
    db = connection.open(create=True)
    with lease(db, "ingest", progress, INGESTING):
        try:
            done, ids = ingest_given(connection, list(_restated(db, given)), consent, progress)
        except WouldLoseWork as refusal:
            raise WouldLoseWork(re.sub(r"--(edited|replace)\b", r"`\1`", str(refusal))) from None
        except InputError:
            raise WouldLoseWork(
                "These ids are those of stored documents with quite different texts. Give other "
                "ids, add `replace` to overwrite them, or add `edited` if they are the same "
                "documents. Nothing was changed."
            ) from None
    tagged = _tag(db, taggers, ids, progress)
    return Added(ids, done.new, done.changed, done.unchanged, tagged)


def _restated(db: Database, given: Sequence[Document]) -> Iterator[Document]:
    """One that is stored already brings only its columns, and so stays in its own table."""
    by_body = defaultdict[str, list[Sketch]](list)
    for sketch in sorted(StoredDocuments(db).find("bodies", list({d.body_hash for d in given}))):
        by_body[sketch.body].append(sketch)
    taken = {d.id for d in given if d.naming == "column"}

    @cache
    def layout(columns: frozenset[str]) -> Layout:
        return Layout("The documents given", columns, has_text=False, adds_columns=True)

    for d in given:
        same = (s for s in by_body[d.body_hash] if s.hash == d.text_hash or not d.title)
        if d.naming == "column":
            id = next((s.id for s in same if s.id == d.id), None)
        else:
            row = digest(d.fields)
            alike = (s.id for s in same if s.id not in taken and (s.row == row or not d.fields))
            id = next(alike, None)
        if id:
            taken.add(id)
            columns = layout(frozenset(d.fields))
            yield Document(id, "", "", d.fields, d.file, "column", columns)
        else:
            yield d


def _tag(
    db: Database, taggers: Callable[[], Taggers], ids: Sequence[str], progress: Progress
) -> list[str]:
    """As `classify --new` does, but without listing the other documents.

    It does not wait for a command that is learning, which may take an hour.
    """
    ready = [s for s in taxonomies.listed(db).values() if can_tag(s) and "classifier" in s.models]
    if not ready or not ids or holder(db):
        return []
    collection, entries, tagged = Collection(db, progress), documents.entries_by_id(db, ids), []
    if any(s.options.keywords for s in ready) and not any(s.options.source_counts for s in ready):
        extend_keywords(collection, entries=entries)
    for stored in ready:
        assert stored.run
        stale = [e for e in entries if last_scoring(e, stored.name)[0] != stored.run.stamp]
        try:
            if stale:
                taggers().get(db, stored.name).store_tags(collection, stale)
        except InputError:  # the model is outdated, and the classify that this needs will tag them
            continue
        tagged.append(stored.name)
    return tagged
