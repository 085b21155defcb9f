"""Tags documents from category names alone, and keeps the result in Neo4j."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = [
    "Columns",
    "Embedder",
    "GraphcatError",
    "KeywordOptions",
    "LanguageModel",
    "Layout",
    "Progress",
    "Tag",
    "Tagger",
    "Workspace",
    "inspect",
]

# Both libraries read these once, as they are imported. This module runs before any other of
# graphcat's, whether a command or a Python caller is behind it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from graphcat.decision import Tag
    from graphcat.documents import Columns
    from graphcat.embedding.encoder import Embedder
    from graphcat.errors import GraphcatError
    from graphcat.inspection import inspect
    from graphcat.llm import LanguageModel
    from graphcat.options import KeywordOptions
    from graphcat.progress import Progress
    from graphcat.tagger import Tagger
    from graphcat.taxonomy.layout import Layout
    from graphcat.workspace import Workspace

_MODULES = {
    "Columns": "documents",
    "Embedder": "embedding.encoder",
    "GraphcatError": "errors",
    "KeywordOptions": "options",
    "LanguageModel": "llm",
    "Layout": "taxonomy.layout",
    "Progress": "progress",
    "Tag": "decision",
    "Tagger": "tagger",
    "Workspace": "workspace",
    "inspect": "inspection",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `graphcat --help` loads neither Neo4j's driver nor numpy."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"graphcat.{_MODULES[name]}"), name)
