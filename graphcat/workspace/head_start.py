"""Uses the time in which `run` waits for Neo4j: to load libraries, and to embed the first texts."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

from graphcat.batches import batched
from graphcat.documents import Document
from graphcat.errors import GraphcatError
from graphcat.options import GivenOptions, Options
from graphcat.overlap import meanwhile
from graphcat.progress import Progress

if TYPE_CHECKING:
    import numpy as np

_LIBRARIES, _FOR_EMBEDDING = ("scipy.sparse", "networkx"), ("onnxruntime", "tokenizers")
_MOST, _MOST_CHARACTERS = 5000, 10_000_000  # of the texts that are held for this
_AT_ONCE = 50


class HeadStart:
    """`vectors` are kept by the model's identity, so a wrong guess of the model does no harm."""

    def __init__(self, language: str | None, options: GivenOptions, progress: Progress) -> None:
        self._language, self._options, self._progress = language, options, progress
        self.vectors: dict[tuple[str, str], np.ndarray] = {}
        self._documents: list[Document] = []
        self._characters, self._has_read, self._is_over = 0, threading.Event(), False

    def offer(self, document: Document | None) -> None:
        """Takes each document that a first ingest reads, and then None."""
        if not document or len(self._documents) == _MOST or self._characters > _MOST_CHARACTERS:
            self._has_read.set()
        elif not document.is_blank:
            self._documents.append(document)
            self._characters += len(document.text)

    @contextmanager
    def running(self) -> Iterator[None]:
        with meanwhile(self._steps()):
            try:
                yield
            finally:
                self._is_over = True
                self._has_read.set()

    def _steps(self) -> Iterator[object]:
        is_embedded = self._options.get("method", Options.method) == Options.method
        yield from map(import_module, _FOR_EMBEDDING * is_embedded + _LIBRARIES)
        self._has_read.wait()
        if is_embedded and self._documents and not self._is_over:
            with suppress(GraphcatError):  # the command meets the same fault, and reports it
                yield from self._embedding()

    def _embedding(self) -> Iterator[None]:
        from graphcat.embedding.encoder import Encoder
        from graphcat.embedding.models import default_model
        from graphcat.tagger import language_of

        language = language_of(self._documents, self._language)
        model = self._options.get("model") or default_model(language)
        device = self._options.get("device", Options.device)
        encoder = Encoder(model, language.code, self._progress, device)
        self._model = encoder.load()  # while this holds it, `classify` need not load it again
        for batch in batched(self._documents, _AT_ONCE):
            if self._is_over:
                break
            for text_hash, vector in encoder.by_hash(batch).items():
                self.vectors[encoder.identity, text_hash] = vector
            yield
