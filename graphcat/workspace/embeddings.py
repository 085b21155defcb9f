"""Embeds each stored text once."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.embedding.encoder import Encoder
from graphcat.embedding.models import default_model
from graphcat.packing import pack, unpack
from graphcat.progress import Progress
from graphcat.store import documents, embeddings, taxonomies, vectors
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.marker import marker_of
from graphcat.store.models import Note, Slot
from graphcat.text.cleaning import own_text
from graphcat.text.language import Language

_AT_ONCE = 250
_MANY = 1000  # new vectors, whose writes the vector index would slow too much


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
    model = taxonomy and taxonomies.choose(db, taxonomy).options.model
    return Encoder(model or default_model(language), language.code, progress)


class Embeddings:
    def __init__(self, db: Database, encoder: Encoder, progress: Progress) -> None:
        self.db, self.encoder, self.progress = db, encoder, progress
        self.identity = encoder.identity

    def read(self, hashes: Sequence[str]) -> np.ndarray:
        """A text that another command has changed meanwhile gets zeros; its tags are not stored."""
        found = embeddings.read(self.db, self.identity, hashes)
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

    def complete(self, entries: Sequence[Entry]) -> None:
        """Embed those of the documents that need it."""
        with self.meanwhile(entries):
            pass

    @contextmanager
    def meanwhile(self, entries: Sequence[Entry]) -> Iterator[None]:
        """The same while the block runs. Its end waits for them."""
        missing = list({e.hash: e for e in entries if e.embedded != self.identity}.values())
        if not missing:
            yield
            return
        self.encoder.load()  # a model that cannot be had fails before any other work
        if len(missing) >= _MANY and 4 * len(missing) >= documents.counts(self.db).documents:
            vectors.drop_index(self.db)  # building it again afterwards holds nothing up
        stop = threading.Event()
        with ThreadPoolExecutor(1) as pool:
            work = pool.submit(self._embed, missing, stop)
            try:
                yield
                work.result()
            finally:
                stop.set()

    def _embed(self, missing: list[Entry], stop: threading.Event) -> None:
        with (
            self.progress.step("Embedding", len(missing)) as advance,
            ThreadPoolExecutor(1) as pool,
        ):
            writing = None
            for batch in batched(missing, _AT_ONCE, lambda entry: entry.length * 4):
                if stop.is_set():
                    break
                found = embeddings.read(self.db, self.identity, [entry.hash for entry in batch])
                fresh = list(documents.read(self.db, (e for e in batch if e.hash not in found)))
                if fresh:
                    made = self.encoder.documents([own_text(d.title, d.text) for d in fresh])
                    found |= {d.text_hash: vector for d, vector in zip(fresh, made, strict=True)}
                if writing:
                    writing.result()
                writing = pool.submit(embeddings.write, self.db, self.identity, found)
                advance(len(batch))
            if writing:
                writing.result()
