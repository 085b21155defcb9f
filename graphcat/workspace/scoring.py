"""Scores stored documents. It needs no store, so a worker can do it."""

from dataclasses import dataclass

import numpy as np

from graphcat.corrections import StoredTag
from graphcat.decision import Limits
from graphcat.methods.base import Batch
from graphcat.model import Model
from graphcat.store.tags import Tagging
from graphcat.workspace.collection import Texts


@dataclass
class Fetched:
    """A Batch whose words may be yet to count."""

    hashes: list[str]
    fresh: list[int]
    texts: Texts
    embeddings: np.ndarray
    sequences: list[list[str]]
    refused: list[set[str]]

    def batch(self) -> Batch:
        index = self.texts.index()
        return Batch(self.hashes, self.fresh, index, self.embeddings, self.sequences, self.refused)


def scored(model: Model, limits: Limits, fetched: Fetched) -> list[Tagging]:
    return taggings_of(model, limits, fetched.batch()) if fetched.hashes else []


def taggings_of(model: Model, limits: Limits, batch: Batch) -> list[Tagging]:
    name = model.method_name
    return [
        (d.guess, [StoredTag(id, round(sure, 4), d.method(name)) for id, sure in d.tags.items()])
        for d in model.decide(batch, limits)
    ]
