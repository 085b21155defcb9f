"""Embeds each stored text once."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.packing import pack, unpack
from graphcat.progress import Progress
from graphcat.store import documents, embeddings
from graphcat.store.database import Database
from graphcat.store.documents import Entry
from graphcat.store.models import Slot
from graphcat.text.cleaning import own_text
from graphcat.text.models import model_identity

if TYPE_CHECKING:
    from graphcat.text.embedding import Embedder

_AT_ONCE = 250


@dataclass
class _Names:
    texts: list[str]
    vectors: np.ndarray


class Embeddings:
    def __init__(self, db: Database, model: str, language: str, progress: Progress) -> None:
        self.db, self.model, self.language, self.progress = db, model, language, progress
        self.identity = f"{model_identity(model)} ({language})"  # stop words shape the passages
        self._stop = threading.Event()

    @cached_property
    def embedder(self) -> "Embedder":
        from graphcat.text.embedding import Embedder

        return Embedder(self.model, self.language, self.progress)

    def read(self, hashes: Sequence[str]) -> np.ndarray:
        """A text that another command has changed meanwhile gets zeros; its tags are not stored."""
        found = embeddings.read(self.db, self.identity, hashes)
        blank = 0 * (next(iter(found.values())) if found else self.embedder.names([""])[0])
        return np.array([found.get(text_hash, blank) for text_hash in hashes])

    def names(self, texts: Sequence[str], taxonomy: str) -> np.ndarray:
        """Categories' phrasings. They are kept, so an edit embeds only the new ones."""
        slot, known = Slot(self.db, "names", taxonomy), {}
        if slot.about().get("embedder") == self.identity:
            stored = unpack(_Names, slot.load()[1])
            known = dict(zip(stored.texts, stored.vectors, strict=True))
        fresh = [text for text in texts if text not in known]
        with self.progress.step("Embedding category names", len(fresh)) as advance:
            for batch in batched(fresh):
                known |= dict(zip(batch, self.embedder.names(batch), strict=True))
                advance(len(batch))
        vectors = np.array([known[text] for text in texts])
        if fresh:
            stamp = digest(self.identity, texts)
            slot.save(pack(_Names(list(texts), vectors)), stamp, embedder=self.identity)
        return vectors

    @contextmanager
    def meanwhile(self, entries: Sequence[Entry]) -> Iterator[None]:
        """Embed those that need it while the block runs, and wait for that at its end."""
        missing = list({e.hash: e for e in entries if e.embedded != self.identity}.values())
        if not missing:
            yield
            return
        embedder = self.embedder  # a model that cannot be had fails before any other work
        with ThreadPoolExecutor(1) as pool:
            work = pool.submit(self._embed, embedder, missing)
            try:
                yield
                work.result()
            finally:
                self._stop.set()

    def _embed(self, embedder: "Embedder", missing: list[Entry]) -> None:
        with (
            self.progress.step("Embedding", len(missing)) as advance,
            ThreadPoolExecutor(1) as pool,
        ):
            writing = None
            for batch in batched(missing, _AT_ONCE, lambda entry: entry.length * 4):
                if self._stop.is_set():
                    break
                vectors = embeddings.read(self.db, self.identity, [entry.hash for entry in batch])
                fresh = list(documents.read(self.db, (e for e in batch if e.hash not in vectors)))
                if fresh:
                    made = embedder.documents([own_text(d.title, d.text) for d in fresh])
                    vectors |= {d.text_hash: vector for d, vector in zip(fresh, made, strict=True)}
                if writing:
                    writing.result()
                writing = pool.submit(embeddings.write, self.db, self.identity, vectors)
                advance(len(batch))
            if writing:
                writing.result()
