"""Keeps each taxonomy's Tagger loaded, and hands it stored documents."""

import copy
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from graphcat.batches import batched
from graphcat.corrections import Correction
from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.methods.adaptive.answers import AnswerLayer
from graphcat.methods.adaptive.classifier import Adaptive
from graphcat.methods.adaptive.judging import Judged
from graphcat.methods.base import Batch
from graphcat.methods.chen_lin import NearestSequence
from graphcat.model import Model
from graphcat.packing import pack, unpack
from graphcat.progress import Progress
from graphcat.store import keywords, model_answers, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.documents import Entry, entries_by_id, existing
from graphcat.store.lease import lease
from graphcat.store.marks import last_scoring
from graphcat.store.models import Note, Slot
from graphcat.tagger import Tagger
from graphcat.taxonomy import Taxonomy
from graphcat.workers import HERE
from graphcat.workspace.collection import Collection, Entries
from graphcat.workspace.embeddings import Embeddings
from graphcat.workspace.learning import Learning, model_slot
from graphcat.workspace.scoring import Fetched, scored, taggings_of
from graphcat.workspace.sources import reopen_source

if TYPE_CHECKING:
    from graphcat.keywords.extractor import KeywordExtractor


@dataclass
class _Taught:
    answers: AnswerLayer | None
    judged: Judged


def _answers_slot(db: Database, taxonomy: str) -> Slot[Note]:
    return Slot(db, Note, "answers", taxonomy)


@dataclass
class StoredTagger:
    """A Tagger, and the store that it learnt from."""

    db: Database
    stored: taxonomies.Stored
    taxonomy: Taxonomy  # with what was excluded
    untaught: Tagger  # as it was fitted, before any answer
    tagger: Tagger
    progress: Progress
    send_document_words: bool

    def __post_init__(self) -> None:
        options = self.stored.options
        for tagger in (self.untaught, self.tagger):
            tagger.set_params(top=options.top, min_confidence=options.min_confidence)
            tagger.alpha = options.alpha

    def entries(self, ids: Iterable[str], hashes: Mapping[str, str]) -> list[Entry]:
        """For `batches`, which needs only the hash of a text that the model knows."""
        knows, wanted = self.tagger.model_.method.knows, hashes.keys() & ids
        known = [Entry(id, hashes[id], 0, None, None, None) for id in wanted if knows(hashes[id])]
        return sorted(known + entries_by_id(self.db, wanted - {entry.id for entry in known}))

    def taught(
        self,
        collection: Collection,
        corrections: Mapping[str, Correction],
        hashes: Mapping[str, str],
    ) -> Tagger:
        """The Tagger with just these answers and the models' learnt. Nothing is stored."""
        model = self.untaught.model_
        by_models = model_answers.by_document(self.db, model.taxonomy)
        entries = (
            self.entries({*corrections, *by_models}, hashes)
            if isinstance(model.method, Adaptive)
            else []
        )
        for ids, batch in self.batches(collection, entries, len(entries), refusing=False):
            given, others = (
                [corrections.get(id) for id in ids],
                [by_models.get(id, ()) for id in ids],
            )
            method = model.method.taught(batch, given, model.taxonomy, others if by_models else ())
            return self.untaught.with_method(method)
        return self.untaught

    def taggings(self, batch: Batch) -> list[tags.Tagging]:
        return taggings_of(self.tagger.model_, self.tagger.limits, batch)

    def batch(
        self,
        texts: Sequence[Document],
        correction: Correction | None = None,
        *,
        whole: bool = False,
    ) -> Batch:
        """For texts that need not be stored."""
        batch = self.tagger.batch(texts, whole=whole)
        if self.tagger.model_.method.uses_sequences:
            batch.sequences = self._extractor.sequences(batch.index)
        if correction:
            batch.refused = [correction.refused(self.taxonomy)] * len(texts)
        return batch

    @cached_property
    def _extractor(self) -> "KeywordExtractor":
        from graphcat.workspace.keywords import stored_extractor

        return stored_extractor(self.db, self.progress, self.send_document_words)

    def batches(
        self,
        collection: Collection,
        entries: Entries,
        size: int | None = None,
        *,
        refusing: bool = True,
    ) -> Iterator[tuple[list[str], Batch]]:
        """Stored documents and their ids. Those that the model knows are not read again.

        Unless `refusing`, the categories that people have ruled out stay possible.
        """
        self._embed(collection, (e for e in entries if not self.tagger.model_.method.knows(e.hash)))
        reader = tags.CorrectionReader(self.taxonomy.name) if refusing else None
        for some in batched(entries, size or self.tagger.batch_size):
            present, fetched = self._fetch(collection, reader, some)
            if present:
                yield [entry.id for entry in present], fetched.batch()

    def _embed(self, collection: Collection, entries: Iterable[Entry]) -> None:
        if encoder := self.tagger.encoder_:
            Embeddings(self.db, encoder, self.progress, collection.workers).complete(entries)

    def _fetch(
        self, collection: Collection, reader: tags.CorrectionReader | None, entries: list[Entry]
    ) -> tuple[list[Entry], Fetched]:
        """Less any text that another command has changed meanwhile."""
        db, model, encoder = self.db, self.tagger.model_, self.tagger.encoder_
        unknown = [entry for entry in entries if not model.method.knows(entry.hash)]
        read, texts = collection.texts(unknown, model.language)
        fresh = {entry.id: entry.hash for entry in read}
        present = [e for e in entries if e.id in fresh or model.method.knows(e.hash)]
        ids, vectors = [entry.id for entry in present], np.empty((len(fresh), 0))
        if encoder and fresh:
            vectors = Embeddings(db, encoder, self.progress).read(list(fresh.values()))
        found = keywords.read(db, fresh) if model.method.uses_sequences else ()
        sequences = {record["id"]: record["sequence"] for record in found}
        refusals = reader.of(db.read, ids) if reader else {}
        return present, Fetched(
            [entry.hash for entry in present],
            [at for at, id in enumerate(ids) if id in fresh],
            texts,
            vectors,
            [sequences.get(id, []) for id in fresh],
            [refusals[id].refused(self.taxonomy) if id in refusals else set() for id in ids],
        )

    def store_tags(
        self,
        collection: Collection,
        entries: Entries,
        size: int | None = None,
        *,
        are_embedded: bool = False,
    ) -> Counter[tuple[str, str]]:
        """Counts the documents whose first tag moved, by from and to."""
        assert self.stored.run
        if not are_embedded:  # a text that the model knows needs no vector, but a search does
            self._embed(collection, entries)
        moves, stamp, name = Counter[tuple[str, str]](), self.stored.run.stamp, self.taxonomy.name
        today = cache(self.taxonomy.path_now)  # a category's new name is no move
        # The method `sequence` may count at a source, whose replies are stored.
        workers = HERE if self.stored.options.counts_to_tag else collection.workers
        work = partial(scored, self.tagger.model_, self.tagger.limits)
        batches = batched(entries, size or self.tagger.batch_size, lambda entry: entry.length)
        reader = tags.CorrectionReader(name)
        fetched = map(partial(self._fetch, collection, reader), batches)
        with self.progress.step("Tagging", len(entries)) as advance:
            for some, taggings in workers.map(work, fetched):
                hashes = {entry.id: entry.hash for entry in some}
                found = dict(zip(hashes, taggings, strict=True))
                after = tags.write_scored(self.db, self.taxonomy, stamp, hashes, found, reader)
                for entry in some:
                    old, new = last_scoring(entry, name)[1], after.get(entry.id)
                    if old and new and today(old) != new:
                        moves[today(old), new] += 1
                advance(len(some))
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
            # Leave to send words is given each time.
            lacks_leave = stored.options.source_counts and not send_document_words
            lacks_leave = lacks_leave and bool(kept and kept.send_document_words)
            if not kept or kept.db is not db or lacks_leave or _differ(kept.stored, stored):
                return self._load(db, stored, send_document_words)
            if kept.stored != stored:
                kept = self.keep(db, kept.taxonomy, kept.untaught, send_document_words)
            return kept

    def keep(self, db: Database, taxonomy: Taxonomy, untaught: Tagger, send: bool) -> StoredTagger:
        """Takes a Tagger that was just learnt or loaded, and gives it the stored answers."""
        stored, tagger = taxonomies.choose(db, taxonomy.name), copy.copy(untaught)
        method, loaded = untaught.model_.method, _answers_slot(db, taxonomy.name).load()
        if loaded and isinstance(method, Adaptive) and stored.run:
            note, data = loaded
            if note.stamp == digest(stored.models["classifier"], stored.run.corrections):
                tagger = untaught.with_method(replace(method, **vars(unpack(_Taught, data))))
        kept = StoredTagger(db, stored, taxonomy, untaught, tagger, self._progress, send)
        self._kept[taxonomy.name] = kept
        return kept

    def teach(
        self, collection: Collection, name: str, corrections: Mapping[str, Correction], send: bool
    ) -> None:
        """Learn from the answers and store that, unless it is stored already."""
        db, slot = collection.db, _answers_slot(collection.db, name)
        stored = taxonomies.choose(db, name)
        stamp = digest(
            stored.models["classifier"], model_answers.fingerprint(db, name, corrections)
        )
        answered = {*corrections, *(answer.id for answer in model_answers.read(db, name))}
        if not answered or stored.options.method != "adaptive":
            slot.clear()
        elif not slot.holds(stamp):
            tagger, hashes = self.get(db, name, send), existing(db, answered)
            method = tagger.taught(collection, corrections, hashes).model_.method
            if isinstance(method, Adaptive):
                slot.save(Note(stamp), pack(_Taught(method.answers, method.judged), compress=False))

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
        if not loaded or loaded[0].taxonomy != taxonomy.matching.fingerprint:
            return self._learn_again(db, stored, taxonomy, send)
        model = Model.from_bytes(loaded[1])[0].shown_like(taxonomy)
        try:
            tagger = Tagger.of(model, progress=progress)
        except InputError as error:
            raise outdated(f"Model {model.embedder} has changed.") from error
        if isinstance(model.method, NearestSequence) and (address := loaded[0].counts):
            model.method.counts = reopen_source(db, address, model.language, progress, send)
        return self.keep(db, taxonomy, tagger, send)

    def _learn_again(
        self, db: Database, stored: taxonomies.Stored, taxonomy: Taxonomy, send: bool
    ) -> StoredTagger:
        """An older graphcat stored the model, or a dump left it out. The tags stay as they are."""
        self._progress.note(f"Learning '{stored.name}' again, once.")
        options = replace(stored.options, send_document_words=send and stored.options.source_counts)
        with lease(db, "classify", self._progress):
            collection = Collection(db, self._progress)
            learning = Learning(collection, taxonomy, options)
            learning.run(None)
            self.teach(collection, stored.name, learning.corrections, send)
        return self.get(db, stored.name, send)


def _differ(one: taxonomies.Stored, other: taxonomies.Stored) -> bool:
    """Whether more than the answers or the options has changed."""
    return (one.fingerprint, one.models.get("classifier")) != (
        other.fingerprint,
        other.models.get("classifier"),
    )
