"""Turns documents of any length into vectors, with any embedding model."""

import copy
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, Self, runtime_checkable
from weakref import WeakValueDictionary

import numpy as np

from graphcat.cores import usable_cores
from graphcat.corpus.vectors import unit
from graphcat.documents import Document
from graphcat.embedding.models import ENGLISH_MODEL, ModelFiles, locate, model_identity, model_name
from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.text.cleaning import CLEANING_VERSION, own_text
from graphcat.text.passages import AS_WRITTEN_BYTES, condensed, passages
from graphcat.text.words import stop_words

if TYPE_CHECKING:
    from graphcat.embedding.onnx_model import OnnxModel

_LOADING = threading.Lock()
_LOADED: "WeakValueDictionary[str, Embedder]" = WeakValueDictionary()  # encoders share a model
_READING = 2  # is raised whenever the model is given other passages of the same text


@runtime_checkable
class Embedder(Protocol):
    """Anything that embeds short texts, such as a model of sentence-transformers or model2vec.

    If it also has `encode_query` and `encode_document`, those embed names and documents.
    """

    def encode(self, texts: list[str], /) -> Any:
        """One row of numbers for each text."""


def load_model(name: str, files: ModelFiles, device: str, threads: int) -> "OnnxModel":
    if device == "cpu":
        from graphcat.embedding.onnx_model import OnnxModel

        return OnnxModel(name, files, threads)
    from graphcat.embedding.gpu_model import GpuModel

    return GpuModel(name, files)


class Encoder:
    """A model that is given by name is loaded when it is first needed."""

    def __init__(
        self, model: str | Embedder, language: str, progress: Progress, device: str = "cpu"
    ) -> None:
        self.name = model_name(model) if isinstance(model, str) else None
        self._embedder = None if isinstance(model, str) else model
        self.language, self.device, self._progress = language, device, progress
        # Stop words shape the passages, so the language is part of what made a vector.
        reading = f"{language}, {_READING}.{CLEANING_VERSION}"
        self._model = model_identity(self.name) if self.name else "given"
        self._model += f" on a {device}" if self.name and device != "cpu" else ""
        self.identity = f"{self._model} ({reading})"
        self.is_english_only = self.name == ENGLISH_MODEL

    def __getstate__(self) -> dict[str, Any]:
        """A copy in another process loads a named model again."""
        return vars(self) | ({"_embedder": None} if self.name else {})

    def portable(self) -> Self:
        """A copy that works on a machine which lacks the model."""
        from graphcat.embedding.portable import PortableModel

        assert self.name
        other, files = copy.copy(self), locate(self.name, self._progress, self.device)
        other._embedder = PortableModel(self.name, files, self.device)
        other.name, other._progress = None, Progress()
        return other

    def load(self) -> Embedder:
        with _LOADING:
            if self._embedder is None:
                self._embedder = _LOADED[self._model] = _LOADED.get(self._model) or self._loaded()
            return self._embedder

    def _loaded(self) -> Embedder:
        assert self.name
        if self.device != "cpu":
            from graphcat.embedding.gpu_model import find_gpu

            find_gpu()  # before its larger model is fetched
        files = locate(self.name, self._progress, self.device)
        # One thread more than cores fills the waits for the interpreter's lock.
        return load_model(self.name, files, self.device, usable_cores() + 1)

    def names(self, texts: Sequence[str]) -> np.ndarray:
        return self._encode("encode_query", list(texts))

    def passages(self, texts: Sequence[str]) -> np.ndarray:
        """A short one is read as written. Condensing a longer one halves the model's work."""
        words = stop_words(self.language)
        read = [t if len(t.encode()) <= AS_WRITTEN_BYTES else condensed(t, words) for t in texts]
        return self._encode("encode_document", read)

    def documents(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector for each text: the mean of its passages."""
        chosen = [passages(text) for text in texts]
        vectors = self.passages([passage for group in chosen for passage in group])
        starts = np.cumsum([0] + [len(group) for group in chosen[:-1]])
        return unit(np.add.reduceat(vectors, starts))

    def cleaned(self, documents: Sequence[Document]) -> np.ndarray:
        """The vector of each document's own text."""
        return self.documents([own_text(d.title, d.text) for d in documents])

    def by_hash(self, documents: Sequence[Document]) -> dict[str, np.ndarray]:
        distinct = {document.text_hash: document for document in documents}
        vectors = self.cleaned([*distinct.values()]) if distinct else ()
        return dict(zip(distinct, vectors, strict=True))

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
