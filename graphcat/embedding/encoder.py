"""Turns documents of any length into vectors, with any embedding model."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from graphcat.corpus.vectors import unit
from graphcat.embedding.models import model_identity, model_name
from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.text.passages import condensed, passages
from graphcat.text.words import stop_words


@runtime_checkable
class Embedder(Protocol):
    """Anything that embeds short texts, such as a model of sentence-transformers or model2vec.

    If it also has `encode_query` and `encode_document`, those embed names and documents.
    """

    def encode(self, texts: list[str], /) -> Any:
        """One row of numbers for each text."""


class Encoder:
    """A model that is given by name is loaded when it is first needed."""

    def __init__(self, model: str | Embedder, language: str, progress: Progress) -> None:
        self.name = model_name(model) if isinstance(model, str) else None
        self._embedder = None if isinstance(model, str) else model
        self._language, self._progress, self._loading = language, progress, threading.Lock()
        # Stop words shape the passages, so the language is part of what made a vector.
        self.identity = f"{model_identity(self.name) if self.name else 'given'} ({language})"

    def load(self) -> Embedder:
        with self._loading:
            if self._embedder is None:
                from graphcat.embedding.onnx_model import OnnxModel

                self._embedder = OnnxModel(self.name or "", self._progress)
            return self._embedder

    def names(self, texts: Sequence[str]) -> np.ndarray:
        return self._encode("encode_query", list(texts))

    def passages(self, texts: Sequence[str]) -> np.ndarray:
        words = stop_words(self._language)
        return self._encode("encode_document", [condensed(text, words) for text in texts])

    def documents(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector for each text: the mean of its passages."""
        chosen = [passages(text) for text in texts]
        vectors = self.passages([passage for group in chosen for passage in group])
        starts = np.cumsum([0] + [len(group) for group in chosen[:-1]])
        return unit(np.add.reduceat(vectors, starts))

    def _encode(self, method: str, texts: list[str]) -> np.ndarray:
        embedder = self.load()
        encode: Callable[[list[str]], Any] = getattr(embedder, method, embedder.encode)
        vectors = np.asarray(encode(texts), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise InputError(
                f"The embedder must give one row of finite numbers for each of {len(texts):,} "
                f"texts, but gave an array of shape {vectors.shape}."
            )
        return unit(vectors)
