"""Taggers that share their embeddings, so that a hundred fits take minutes."""

import hashlib
import sqlite3
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from graphcat import Progress, Tagger
from graphcat.embedding.encoder import Encoder
from graphcat.embedding.models import default_model, model_identity
from graphcat.text.language import OPENING, SAMPLE, detect_language


class Remembering:
    """An Embedder that keeps a model's vectors in the temporary folder."""

    def __init__(self, name):
        self.model = Encoder(name, "en", Progress()).load()
        key = hashlib.sha256(model_identity(name).encode()).hexdigest()[:20]
        self.file = sqlite3.connect(Path(tempfile.gettempdir(), f"graphcat-{key}.db"), timeout=600)
        self.file.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")

    def encode(self, texts):
        keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
        found = {key: self._kept(key) for key in keys}
        fresh = {key: text for key, text in zip(keys, texts, strict=True) if found[key] is None}
        if fresh:
            made = dict(
                zip(fresh, map(bytes, self.model.encode(list(fresh.values()))), strict=True)
            )
            with self.file:
                self.file.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", made.items())
            found |= made
        return np.array([np.frombuffer(found[key], np.float32) for key in keys])

    def _kept(self, key):
        row = self.file.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
        return row and row[0]


embedder = cache(Remembering)


def embedder_for(records):
    """The model that graphcat would choose for these documents."""
    openings = tuple(f"{r.get('title', '')} {r['text'][:OPENING]}" for r in records[:SAMPLE])
    return embedder(default_model(cache(detect_language)(openings)))


def fitted(taxonomy, records, **options):
    return Tagger(taxonomy, model=embedder_for(records), **options).fit(records)
