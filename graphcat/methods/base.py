"""What every method takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol, Self

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse
from graphcat.corpus.vocabulary import Vocabulary
from graphcat.corrections import Correction
from graphcat.decision import Decision, Limits
from graphcat.methods import merges
from graphcat.methods.profiles import Profiles
from graphcat.model_answers import ModelAnswer
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.taxonomy import Taxonomy

Embed = Callable[[Sequence[str]], np.ndarray]


class Graph(Protocol):
    """What the two papers' methods need from Neo4j, and so only a workspace has."""

    examples: Mapping[str, Sequence[str]]  # documents' ids, by category; corrected ones among them
    counts: Source | None  # where hits are counted, if not in the collection

    def propagated_profiles(self, taxonomy: Taxonomy, vocabulary: Vocabulary) -> Sparse: ...

    def sequences(self, ids: Sequence[str]) -> dict[str, list[str]]: ...


@dataclass
class Training:
    """All that a method may learn from."""

    taxonomy: Taxonomy
    collection: IndexedSource
    profiles: Profiles
    embed_documents: Embed  # takes their hashes
    embed_names: Embed
    english_only: bool = False  # the embedding model reads no other language
    graph: Graph | None = None


@dataclass
class Batch:
    """Some documents, as the methods see them. A text that a method `knows` needs only its hash."""

    hashes: Sequence[str]
    fresh: Sequence[int]  # the positions of the texts that the next three describe
    index: Index
    embeddings: np.ndarray  # with no columns for methods that use none
    sequences: Sequence[Sequence[str]]
    refused: Sequence[set[str]]  # what a person has ruled out: `Correction.refused`

    def __len__(self) -> int:
        return len(self.hashes)

    def allowed(self, ids: Sequence[str]) -> np.ndarray:
        """Documents by these categories: whether the tag may be given."""
        mask = np.ones((len(self), len(ids)), bool)
        for row, refused in enumerate(self.refused):
            if refused:
                mask[row] = [id not in refused for id in ids]
        return mask


@dataclass
class Evidence:
    """The parts of one document's score, from the calculation that decided its tags."""

    scores: dict[str, float]  # by category id
    words: dict[str, float]  # what each word added to the guess
    parts: dict[str, float] = field(default_factory=dict)
    neighbours: dict[str, float] = field(default_factory=dict)  # text hash to similarity
    direction: np.ndarray | None = None  # passages that point this way favour the guess


class Method(ABC):
    """A fitted method. It is a dataclass of arrays and plain values, so that it can be stored.

    Callers give and get the categories that people see. A subclass meets only `taxonomy.matching`.
    """

    uses_embeddings: ClassVar[bool] = False
    uses_sequences: ClassVar[bool] = False
    needs_graph: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def fit(cls, training: Training) -> Self: ...

    def taught(
        self,
        batch: Batch,
        corrections: Sequence[Correction | None],
        taxonomy: Taxonomy,
        model_answers: Sequence[Sequence[ModelAnswer]] = (),
    ) -> Self:
        """A copy that has also learnt from these answers, if the method can without a new fit.

        Those of language models are given all at once, to a method that has not been taught.
        """
        if taxonomy.merges:
            ids, scores = (
                self._categories(taxonomy.matching),
                self._scores(batch, taxonomy.matching),
            )
            corrections = merges.as_taught(corrections, scores, ids, taxonomy)
        return self._taught(batch, corrections, taxonomy.matching, model_answers)

    def decide(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        """A document's decision never depends on the others in the batch."""
        return merges.shown_decisions(self._decide(batch, taxonomy.matching, limits), taxonomy)

    def left_out(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        """Each text's decision, had its own answer not been taught."""
        return merges.shown_decisions(self._left_out(batch, taxonomy.matching, limits), taxonomy)

    def categories(self, taxonomy: Taxonomy) -> list[str]:
        """Those that can be a guess."""
        return merges.shown_ids(self._categories(taxonomy.matching), taxonomy)

    def scores(self, batch: Batch, taxonomy: Taxonomy) -> np.ndarray:
        """Documents by `categories`. None is negative."""
        ids = self._categories(taxonomy.matching)
        return merges.shown_scores(self._scores(batch, taxonomy.matching), ids, taxonomy)

    def evidence(self, batch: Batch, taxonomy: Taxonomy, guess: str | None) -> Evidence:
        """For a batch of one document."""
        if guess and len(parts := taxonomy.parts([guess])) > 1:
            part = self._decide(batch, taxonomy.matching, Limits())[0].guess
            guess = part if part in parts else guess
        found = self._evidence(batch, taxonomy.matching, guess)
        return replace(found, scores=taxonomy.surest(found.scores))

    def worth_asking(self, hashes: Sequence[str], limit: int) -> list[str]:
        """Those of the texts whose answers would teach the most, if the method can tell."""
        return []

    def knows(self, text_hash: str) -> bool:
        return False

    @property
    def topics_hardly_fit(self) -> bool:
        return False

    def _taught(
        self,
        batch: Batch,
        corrections: Sequence[Correction | None],
        taxonomy: Taxonomy,
        model_answers: Sequence[Sequence[ModelAnswer]],
    ) -> Self:
        return self

    def _left_out(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        return self._decide(batch, taxonomy, limits)

    def _categories(self, taxonomy: Taxonomy) -> list[str]:
        return taxonomy.ids

    @abstractmethod
    def _scores(self, batch: Batch, taxonomy: Taxonomy) -> np.ndarray: ...

    @abstractmethod
    def _decide(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]: ...

    @abstractmethod
    def _evidence(self, batch: Batch, taxonomy: Taxonomy, guess: str | None) -> Evidence: ...
