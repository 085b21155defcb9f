"""Applies a stored model to documents."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from graphcat.batches import batched
from graphcat.classifiers.adaptive.classifier import Adaptive
from graphcat.classifiers.base import Batch, Classifier
from graphcat.classifiers.sequence import Nearest
from graphcat.classifiers.wetzker import Flat, Levelwise
from graphcat.corrections import Correction, Tag
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.packing import unpack
from graphcat.progress import Progress
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.steps.collection import Collection
from graphcat.steps.embedding import Embeddings
from graphcat.steps.sourcing import reopen_source
from graphcat.store import keywords, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.models import Slot, classifier_slot
from graphcat.taxonomy import Taxonomy
from graphcat.text.cleaning import own_text

if TYPE_CHECKING:
    from graphcat.steps.keywording import Keyworder

_KINDS: dict[str, type[Classifier]] = {
    "adaptive": Adaptive,
    "flat": Flat,
    "levelwise": Levelwise,
    "sequence": Nearest,
}
_CELLS = 3_000_000  # documents times categories in one batch


def frozen_collection(db: Database, taxonomy: str) -> Slot:
    """The collection as it was when base sequences were chosen, to count in."""
    return Slot(db, "collection", taxonomy)


class Scorer:
    def __init__(
        self,
        db: Database,
        taxonomy: Taxonomy,
        progress: Progress,
        send_document_words: bool = False,
        counts: Source | None = None,
    ) -> None:
        """`counts` is the source that the model counts hits at, if that is open already."""
        self.db, self.taxonomy, self.progress = db, taxonomy, progress
        self._send, self._counts = send_document_words, counts
        if not classifier_slot(db, taxonomy.name).about():
            raise self._outdated(f"Nothing is learnt yet for '{taxonomy.name}'.")
        self.about, self._data = classifier_slot(db, taxonomy.name).load()
        if self.about["taxonomy"] != taxonomy.fingerprint:
            raise self._outdated(f"Taxonomy '{taxonomy.name}' has been edited.")
        self.method: str = self.about["method"]
        self.language: str = self.about["language"]
        self.active = (
            taxonomy.without(self.about["excluded"]) if self.about["excluded"] else taxonomy
        )
        self.embeddings = None
        if self.about["model"]:
            self.embeddings = Embeddings(db, self.about["model"], self.language, progress)
            if self.embeddings.identity != self.about["embedder"]:
                raise self._outdated(f"Model {self.about['model']} has changed.")

    def _outdated(self, cause: str) -> InputError:
        command = taxonomies.classify_command(self.db, self.taxonomy.name)
        return InputError(f"{cause} Run `{command}`.")

    @cached_property
    def classifier(self) -> Classifier:
        classifier = unpack(_KINDS[self.method], self._data)
        if not isinstance(classifier, Nearest):
            return classifier
        if name := self.about["counts"]:
            return classifier.using(
                self._counts
                or reopen_source(
                    self.db, name, self.language, self.progress, send_document_words=self._send
                )
            )
        data = frozen_collection(self.db, self.taxonomy.name).load()[1]
        return classifier.using(unpack(IndexedSource, data))

    def answers(self, batch: Batch) -> list[tags.Answer]:
        return [
            (
                d.guess,
                [Tag(id, round(confidence, 4), self.method) for id, confidence in d.tags.items()],
            )
            for d in self.classifier.decide(batch, self.active)
        ]

    def unstored(self, texts: Sequence[Document], correction: Correction | None = None) -> Batch:
        source = IndexedSource.of("", "", self.language, texts)
        vectors = np.empty((len(texts), 0))
        sequences: list[list[str]] = [[] for _ in texts]
        if self.embeddings:
            vectors = self.embeddings.embedder.documents([own_text(d.title, d.text) for d in texts])
        if self.method == "sequence":
            sequences = self._keyworder.sequences(source.index)
        refused = self.taxonomy.with_descendants(correction.not_about if correction else ())
        return Batch(source.index, source.hashes, vectors, sequences, [refused] * len(texts))

    @cached_property
    def _keyworder(self) -> "Keyworder":
        from graphcat.steps.keywording import Keyworder

        return Keyworder.stored(self.db, self.progress, self._send)

    def stored(
        self, source: IndexedSource, rows: Sequence[int], corrections: Mapping[str, Correction]
    ) -> Batch:
        ids, hashes = [source.ids[row] for row in rows], [source.hashes[row] for row in rows]
        found = keywords.read(self.db, ids) if self.method == "sequence" else ()
        sequences = {row["id"]: row["sequence"] for row in found}
        return Batch(
            source.index.select(rows),
            hashes,
            self.embeddings.read(hashes) if self.embeddings else np.empty((len(ids), 0)),
            [sequences.get(id, []) for id in ids],
            [
                self.taxonomy.with_descendants(corrections.get(id, Correction()).not_about)
                for id in ids
            ],
        )

    def tag(
        self, collection: Collection, entries: Sequence[Entry], *, embed: bool
    ) -> Counter[tuple[str, str]]:
        """Store these documents' tags. Counts those whose first tag moved, by from and to."""
        if embed and self.embeddings:
            with self.embeddings.meanwhile(entries):
                pass
        name, moves = self.taxonomy.name, Counter[tuple[str, str]]()
        before = {entry.id: tags.last_scoring(entry, name)[1] for entry in entries}
        corrections = tags.corrections(self.db, name)
        source, rows = collection.part(entries, self.language)
        with self.progress.step("Tagging", len(rows)) as advance:
            for batch in batched(rows, min(1000, _CELLS // len(self.active) + 1)):
                hashes = {source.ids[row]: source.hashes[row] for row in batch}
                found = self.answers(self.stored(source, batch, corrections))
                answers = dict(zip(hashes, found, strict=True))
                after = tags.write_scored(
                    self.db, self.taxonomy, self.about["stamp"], hashes, answers
                )
                moves.update(
                    (old, new) for id, new in after.items() if (old := before[id]) and old != new
                )
                advance(len(batch))
        return moves
