"""What every classifier takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from graphcat.taxonomy import Taxonomy
from graphcat.text.index import Index


@dataclass
class Batch:
    """Some documents, as the classifiers see them."""

    index: Index
    hashes: Sequence[str]
    embeddings: np.ndarray  # with no columns for methods that use none
    sequences: Sequence[Sequence[str]]
    refused: Sequence[set[str]]  # categories that a person has ruled out, with their descendants

    def __len__(self) -> int:
        return len(self.hashes)

    def allowed(self, ids: Sequence[str]) -> np.ndarray:
        """Documents by these categories: whether the answer may be given."""
        mask = np.ones((len(self), len(ids)), bool)
        for row, refused in enumerate(self.refused):
            if refused:
                mask[row] = [id not in refused for id in ids]
        return mask


@dataclass
class Decision:
    guess: str | None = None
    tags: dict[str, float] = field(default_factory=dict)  # category id to confidence, best first
    reason: str = ""  # why the tags are not simply the guess


@dataclass
class Evidence:
    """The parts of one document's score, from the calculation that decided its tags."""

    scores: dict[str, float]  # by category id
    words: dict[str, float]  # what each term added to the guess
    parts: dict[str, float] = field(default_factory=dict)
    neighbours: dict[str, float] = field(default_factory=dict)  # text hash to similarity
    direction: np.ndarray | None = None  # passages that point this way favour the guess


class Classifier(ABC):
    @abstractmethod
    def decide(self, batch: Batch, taxonomy: Taxonomy) -> list[Decision]:
        """Each document's answer, which never depends on the others in the batch."""

    @abstractmethod
    def evidence(self, batch: Batch, taxonomy: Taxonomy, guess: str | None) -> Evidence:
        """For a batch of one document."""
