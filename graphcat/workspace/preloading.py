"""Loads what tagging needs, while the command waits for Neo4j."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from importlib import import_module

from graphcat.overlap import meanwhile
from graphcat.text.language import load_identifier

_LIBRARIES = ("scipy.sparse", "scipy.linalg", "networkx", "onnxruntime", "tokenizers")


def preloading() -> AbstractContextManager[None]:
    return meanwhile(_steps())


def _steps() -> Iterator[object]:
    yield load_identifier()
    yield from map(import_module, _LIBRARIES)
