"""Chen and Lin's classifier: a document takes the category of the nearest base sequence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np

from graphcat.decision import Decision, Limits
from graphcat.errors import InputError
from graphcat.keywords.purity import PURE, closeness, purities
from graphcat.methods.base import Batch, Evidence, Method, Training
from graphcat.methods.profiles import topic_of
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.taxonomy import Taxonomy

SEARCHED_EXAMPLES = 10  # a category's best results, tried as bases where none are given


class Base(TypedDict):
    category: str
    document: str
    keywords: list[str]
    purity: float
    hits: int


def choose_bases(
    examples: Mapping[str, Sequence[str]], sequences: Mapping[str, Sequence[str]], source: Source
) -> list[Base]:
    """Each category's pure examples, or else its purest. No category affects another's."""
    bases: list[Base] = []
    for category, ids in sorted(examples.items()):
        usable = sorted({id for id in ids if sequences.get(id)})
        groups = [tuple(sequences[id]) for id in usable]
        measures = zip(purities(groups, source), source.count([(g,) for g in groups]), strict=True)
        found = [
            Base(category=category, document=id, keywords=list(group), purity=purity, hits=hits)
            for id, group, (purity, hits) in zip(usable, groups, measures, strict=True)
        ]
        found.sort(key=lambda base: (-base["purity"], -base["hits"]))
        bases += [base for base in found if base["purity"] >= PURE] or found[:1]
    return bases


@dataclass
class NearestSequence(Method):
    """A tag's confidence is its category's share of the closeness of all categories."""

    bases: list[Base]
    collection: IndexedSource | None  # as it was at the fit, unless hits are counted elsewhere

    uses_sequences = needs_graph = True

    def __post_init__(self) -> None:
        self.counts: Source | None = self.collection  # whoever opens another source sets it here

    @classmethod
    def fit(cls, training: Training) -> Self:
        assert training.graph
        taxonomy, collection, graph = training.taxonomy, training.collection, training.graph
        examples = {id: list(graph.examples.get(id, ())) for id in taxonomy.ids}
        leaves = [id for id in taxonomy.ids if not taxonomy.children[id] and not examples[id]]
        found = collection.search([topic_of(taxonomy, id) for id in leaves], SEARCHED_EXAMPLES)
        for id, pages in zip(leaves, found, strict=True):
            examples[id] = [page.address for page in pages]
        sequences = graph.sequences(sorted({id for ids in examples.values() for id in ids}))
        bases = choose_bases(examples, sequences, graph.counts or collection)
        if not bases:
            raise InputError("No category has an example with keywords. Give some with --examples.")
        fitted = cls(bases, None if graph.counts else collection)
        fitted.counts = graph.counts or collection
        return fitted

    @property
    def _source(self) -> Source:
        assert self.counts
        return self.counts

    def nearness(self, batch: Batch) -> list[dict[str, tuple[float, int]]]:
        """For each document and category: closeness to its nearest base, and their joint count."""
        groups = [tuple(sequence) for sequence in batch.sequences]
        joint = self._source.joint_counts(groups, [tuple(b["keywords"]) for b in self.bases])
        hits = np.array(self._source.count([(group,) for group in groups]))
        close = closeness(joint, hits, np.array([base["hits"] for base in self.bases]))
        found: list[dict[str, tuple[float, int]]] = [{} for _ in groups]
        for row, column in zip(*np.nonzero(close), strict=True):
            category = self.bases[column]["category"]
            pair = float(close[row, column]), int(joint[row, column])
            if category not in batch.refused[row]:
                found[row][category] = max(pair, found[row].get(category, pair))
        return found

    def _scores(self, batch: Batch, taxonomy: Taxonomy) -> np.ndarray:
        shares = map(_shares, self.nearness(batch))
        return np.array([[found.get(id, 0.0) for id in taxonomy.ids] for found in shares])

    def _decide(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        return [self._decision(near, taxonomy, limits) for near in self.nearness(batch)]

    def _decision(
        self, near: dict[str, tuple[float, int]], taxonomy: Taxonomy, limits: Limits
    ) -> Decision:
        if not near:
            return Decision(reason="No page holds both a keyword of its own and one of a base.")
        shares = _shares(near)
        ranked = sorted(near, key=lambda id: (-near[id][0], -near[id][1], id))
        sure = [
            id for id in ranked[: limits.top or 1] if shares[id] >= (limits.min_confidence or 0)
        ]
        tags = {id: shares[id] for id in taxonomy.most_specific(sure)}
        return Decision(
            ranked[0], tags, "" if tags else "Its best share is under --min-confidence."
        )

    def _evidence(self, batch: Batch, taxonomy: Taxonomy, guess: str | None) -> Evidence:
        words = list(batch.sequences[0])
        bases = tuple(
            k for base in self.bases if base["category"] == guess for k in base["keywords"]
        )
        joint = self._source.count([((word,), bases) for word in words])
        return Evidence(_shares(self.nearness(batch)[0]), dict(zip(words, joint, strict=True)))


def _shares(near: dict[str, tuple[float, int]]) -> dict[str, float]:
    total = sum(close for close, _ in near.values())
    return {id: close / total for id, (close, _) in near.items()}
