"""Embeds each stored text once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from graphcat.batches import BATCH, batched
from graphcat.digests import digest
from graphcat.documents import Document
from graphcat.embedding.encoder import Encoder
from graphcat.embedding.models import default_model
from graphcat.files.spool import Spooled
from graphcat.options import Options
from graphcat.overlap import finish
from graphcat.packing import pack, unpack
from graphcat.progress import Progress
from graphcat.store import documents, embeddings, taxonomies, vectors
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.marker import marker_of
from graphcat.store.models import Note, Slot
from graphcat.text.language import Language
from graphcat.workers import HERE, Workers
from graphcat.workspace.collection import Early

_AT_ONCE = 250
_HELD = 10_000
_MANY = 3000  # new vectors, whose writes the vector index would slow too much


@dataclass
class _Names:
    texts: list[str]
    vectors: np.ndarray


@dataclass(frozen=True)
class _NamesNote(Note):
    embedder: str


def encoder_for(db: Database, taxonomy: str | None, progress: Progress) -> Encoder:
    """The model that this taxonomy was classified with, or else the language's usual one."""
    known = marker_of(db)
    language = Language(
        known.language or known.detected or "en", known.mixed and not known.language
    )
    options = taxonomies.choose(db, taxonomy).options if taxonomy else Options()
    model = options.model or default_model(language)
    return Encoder(model, language.code, progress, options.device)


class Embeddings:
    def __init__(
        self,
        db: Database,
        encoder: Encoder,
        progress: Progress,
        workers: Workers = HERE,
        early: Early | None = None,
    ) -> None:
        self._early = early or {}
        self._made: dict[str, np.ndarray] = {}  # the first few, which need not be read back
        self.db, self.encoder, self.progress, self.workers = db, encoder, progress, workers
        self.identity = encoder.identity

    def read(self, hashes: Sequence[str]) -> np.ndarray:
        """A text that another command has changed meanwhile gets zeros; its tags are not stored."""
        found = {key: self._made[key] for key in hashes if key in self._made}
        found |= embeddings.read(self.db, self.identity, [h for h in hashes if h not in found])
        blank = 0 * (next(iter(found.values())) if found else self.encoder.names([""])[0])
        return np.array([found.get(text_hash, blank) for text_hash in hashes])

    @contextmanager
    def phrases(self, kind: str, taxonomy: str) -> Iterator[Callable[[Sequence[str]], np.ndarray]]:
        """Embeds "names" or "keywords". Those that were used are kept for the next time."""
        slot, known, used = Slot(self.db, _NamesNote, kind, taxonomy), {}, set[str]()
        if (loaded := slot.load()) and loaded[0].embedder == self.identity:
            stored = unpack(_Names, loaded[1])
            known = dict(zip(stored.texts, stored.vectors, strict=True))

        def embed(texts: Sequence[str]) -> np.ndarray:
            used.update(texts)
            fresh = [text for text in texts if text not in known]
            with self.progress.step(f"Embedding category {kind}", len(fresh)) as advance:
                for batch in batched(fresh):
                    known.update(zip(batch, self.encoder.names(batch), strict=True))
                    advance(len(batch))
            return np.array([known[text] for text in texts])

        yield embed
        note = _NamesNote(digest(self.identity, texts := sorted(used)), self.identity)
        if texts and not (loaded and loaded[0] == note):
            found = np.array([known[text] for text in texts])
            slot.save(note, pack(_Names(texts, found), compress=False))

    def complete(self, entries: Iterable[Entry]) -> None:
        """Embed those of the documents that need it."""
        finish(self.completing(entries))

    def completing(self, entries: Iterable[Entry]) -> Iterable[None]:
        """The same, as steps that are yet to be taken."""
        missing = Spooled((e for e in entries if e.embedded != self.identity), BATCH)
        if not missing:
            return ()
        # A model that cannot be had fails here, before any other work.
        encoder = self.encoder
        if self.workers.are_remote:
            encoder = encoder.portable()
        else:
            encoder.load()
        if len(missing) >= _MANY and 4 * len(missing) >= documents.count(self.db):
            vectors.drop_index(self.db)  # building it again afterwards holds nothing up
        return self._embed(missing, encoder)

    def _embed(self, missing: Spooled[Entry], encoder: Encoder) -> Iterator[None]:
        batches = map(self._unembedded, batched(missing, _AT_ONCE, lambda entry: entry.length * 4))
        with self.progress.step("Embedding", len(missing)) as advance:
            for (batch, found), made in self.workers.map(encoder.by_hash, batches):
                found |= made
                self._made |= found if len(self._made) < _HELD else {}
                hashes = {entry.id: entry.hash for entry in batch if entry.hash in found}
                embeddings.write(self.db, self.identity, hashes, found)
                advance(len(batch))
                yield

    def _unembedded(
        self, batch: list[Entry]
    ) -> tuple[tuple[list[Entry], dict[str, np.ndarray]], list[Document]]:
        """The vectors that equal texts already have, and the other texts."""
        keys = [(self.identity, entry.hash) for entry in batch]
        found = {key[1]: self._early[key] for key in keys if key in self._early}
        others = [entry.hash for entry in batch if entry.hash not in found]
        found |= embeddings.read(self.db, self.identity, others)
        fresh = {entry.hash: entry for entry in batch if entry.hash not in found}
        return (batch, found), list(documents.read(self.db, fresh.values()))
