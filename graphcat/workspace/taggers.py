"""Keeps each taxonomy's Tagger loaded, and hands it stored documents."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from graphcat.batches import batched
from graphcat.corrections import Correction, StoredTag
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.methods.base import Batch
from graphcat.methods.chen_lin import NearestSequence
from graphcat.model import Model
from graphcat.progress import Progress
from graphcat.store import keywords, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.lease import lease
from graphcat.tagger import Tagger
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.collection import Collection
from graphcat.workspace.embeddings import Embeddings
from graphcat.workspace.learning import Learning, model_slot
from graphcat.workspace.sources import reopen_source

if TYPE_CHECKING:
    from graphcat.keywords.extractor import KeywordExtractor


@dataclass
class StoredTagger:
    """A Tagger, and the store that it learnt from."""

    db: Database
    stored: taxonomies.Stored
    taxonomy: Taxonomy  # with what was excluded
    tagger: Tagger
    progress: Progress
    send_document_words: bool

    def __post_init__(self) -> None:
        options = self.stored.options
        self.tagger.set_params(top=options.top, min_confidence=options.min_confidence)
        self.tagger.alpha = options.alpha

    def taggings(self, batch: Batch) -> list[tags.Tagging]:
        method = self.tagger.model_.method_name
        return [
            (d.guess, [StoredTag(id, round(sure, 4), method) for id, sure in d.tags.items()])
            for d in self.tagger.decide(batch)
        ]

    def batch(self, texts: Sequence[Document], correction: Correction | None = None) -> Batch:
        """For texts that need not be stored."""
        batch = self.tagger.batch(texts)
        if self.tagger.model_.method.uses_sequences:
            batch.sequences = self._extractor.sequences(batch.index)
        if correction:
            batch.refused = [self.taxonomy.with_descendants(correction.not_about)] * len(texts)
        return batch

    @cached_property
    def _extractor(self) -> "KeywordExtractor":
        from graphcat.workspace.keywords import stored_extractor

        return stored_extractor(self.db, self.progress, self.send_document_words)

    def store_tags(
        self, collection: Collection, entries: Sequence[Entry], *, embed: bool
    ) -> Counter[tuple[str, str]]:
        """Counts the documents whose first tag moved, by from and to."""
        assert self.stored.run
        db, name, model = self.db, self.taxonomy.name, self.tagger.model_
        embeddings = self.tagger.encoder_ and Embeddings(db, self.tagger.encoder_, self.progress)
        if embed and embeddings:
            embeddings.complete(entries)
        moves = Counter[tuple[str, str]]()
        before = {entry.id: tags.last_scoring(entry, name)[1] for entry in entries}
        refusals = {id: c.not_about for id, c in tags.corrections(db, name).items()}
        source, every_row = collection.part(entries, model.language)
        with self.progress.step("Tagging", len(every_row)) as advance:
            for rows in batched(every_row, self.tagger.batch_size):
                ids, hashes = [source.ids[r] for r in rows], [source.hashes[r] for r in rows]
                found = keywords.read(db, ids) if model.method.uses_sequences else ()
                sequences = {row["id"]: row["sequence"] for row in found}
                batch = Batch(
                    source.index.select(rows),
                    hashes,
                    embeddings.read(hashes) if embeddings else np.empty((len(ids), 0)),
                    [sequences.get(id, []) for id in ids],
                    [self.taxonomy.with_descendants(refusals.get(id, ())) for id in ids],
                )
                taggings = dict(zip(ids, self.taggings(batch), strict=True))
                texts = dict(zip(ids, hashes, strict=True))
                after = tags.write_scored(db, self.taxonomy, self.stored.run.stamp, texts, taggings)
                moves.update(
                    (old, new) for id, new in after.items() if (old := before[id]) and old != new
                )
                advance(len(rows))
        return moves


class Taggers:
    """Loads a Tagger again only when another command has changed it."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._lock = progress, threading.RLock()
        self._kept: dict[str, StoredTagger] = {}

    def get(
        self, db: Database, name: str | None, send_document_words: bool = False
    ) -> StoredTagger:
        stored = taxonomies.choose(db, name)
        with self._lock:
            kept = self._kept.get(stored.name)
            is_current = kept and (kept.db, kept.stored.models) == (db, stored.models)
            if not kept or not is_current or kept.stored.fingerprint != stored.fingerprint:
                return self._load(db, stored, send_document_words)
            if kept.stored.options.source_counts and not send_document_words:
                return self._load(db, stored, send_document_words)  # leave is given each time
            if kept.stored != stored:
                kept = self._kept[stored.name] = replace(kept, stored=stored)
            return kept

    def keep(self, db: Database, taxonomy: Taxonomy, tagger: Tagger, send: bool) -> StoredTagger:
        """For one that was just learnt or loaded."""
        stored = taxonomies.choose(db, taxonomy.name)
        kept = StoredTagger(db, stored, taxonomy, tagger, self._progress, send)
        self._kept[taxonomy.name] = kept
        return kept

    def _load(self, db: Database, stored: taxonomies.Stored, send: bool) -> StoredTagger:
        name, progress = stored.name, self._progress
        taxonomy = taxonomies.load(db, name)

        def outdated(cause: str) -> InputError:
            return InputError(f"{cause} Run `{taxonomies.classify_command(db, name)}`.")

        if not stored.run:
            raise outdated(f"Nothing is learnt yet for '{name}'.")
        if stored.run.taxonomy != taxonomy.fingerprint:
            raise outdated(f"Taxonomy '{name}' has been edited.")
        loaded = model_slot(db, name).load()
        if not loaded or loaded[0].taxonomy != taxonomy.fingerprint:
            # An older graphcat stored it, or a dump left it out. The stored tags stay as they are.
            progress.note(f"Learning '{name}' again, once.")
            options = stored.options
            options = replace(options, send_document_words=send and options.source_counts)
            with lease(db, "classify", progress):
                Learning(Collection(db, progress), taxonomy, options).run(with_graph=False)
                loaded = model_slot(db, name).load()
            assert loaded
        model = Model.from_bytes(loaded[1])
        try:
            tagger = Tagger.of(model, progress=progress)
        except InputError as error:
            raise outdated(f"Model {model.embedder} has changed.") from error
        if isinstance(model.method, NearestSequence) and (address := loaded[0].counts):
            model.method.counts = reopen_source(db, address, model.language, progress, send)
        return self.keep(db, taxonomy, tagger, send)
