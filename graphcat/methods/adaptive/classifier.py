"""The learnt model: all that scoring a new text needs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from graphcat.corpus.neighbours import Neighbourhoods, Sample
from graphcat.corpus.vectors import Sparse, best_columns, softmax
from graphcat.decision import Decision, Limits
from graphcat.methods.adaptive import tuning
from graphcat.methods.adaptive.learning import learn
from graphcat.methods.adaptive.names import mentions
from graphcat.methods.adaptive.policy import Policy, Reading, mixed_in, rolled_up
from graphcat.methods.adaptive.scores import CorrectionRidge, Parts, Seed, SelfTrained, fixed_parts
from graphcat.methods.base import Batch, Evidence, Method, Training
from graphcat.taxonomy import Taxonomy

_CONSIDERED = 40  # candidates a document; the rest hold no probability to speak of


@dataclass
class Adaptive(Method):
    ids: list[str]  # the categories that compete
    anchors: Sample
    seed: Seed
    phrases: list[list[list[str]]]
    trust: np.ndarray  # in each category's mentions
    taught: CorrectionRidge
    trained: SelfTrained
    seed_weight: float  # the weight of the seed
    temperature: float
    policy: Policy
    links: Sparse  # between the sample's documents
    doubt: np.ndarray  # the chance that each one's guess is wrong

    uses_embeddings = True

    @classmethod
    def fit(cls, training: Training) -> Self:
        return cls(*learn(training))

    def categories(self, taxonomy: Taxonomy) -> list[str]:
        return self.ids

    def scores(self, batch: Batch, taxonomy: Taxonomy) -> np.ndarray:
        return self._scored(batch)[2]

    def _scored(self, batch: Batch) -> tuple[Neighbourhoods, Parts, np.ndarray]:
        view = self.anchors.view(batch)
        blended = view.blend(view.centred, self.anchors.centred)
        named = mentions(batch.index, self.phrases).toarray() * self.trust
        shift = (
            self.taught.score(view, self.anchors, len(self.ids)) if len(self.taught.rows) else None
        )
        parts = fixed_parts(self.seed.score(view, blended), named, shift, self.seed_weight)
        parts |= self.trained.parts(view, blended)
        scores = np.where(batch.allowed(self.ids), self.trained.total(parts), -99)
        return view, parts, softmax(scores / self.temperature)

    def _readings(
        self, batch: Batch, view: Neighbourhoods, parts: Parts, probabilities: np.ndarray, top: int
    ) -> Iterator[Reading]:
        fits = self.policy.fits(view)
        cosines = view.embeddings @ self.policy.names.T.astype(float)
        for row, columns in enumerate(best_columns(probabilities, max(_CONSIDERED, top))):
            refused = batch.refused[row]
            kept = [column for column in columns.tolist() if self.ids[column] not in refused]
            likely = {self.ids[column]: float(probabilities[row, column]) for column in kept}
            also, fit = [], float(fits[row])
            if kept:
                mixed = mixed_in(view.centred[row], self.trained.centroids[kept[:6]])
                also = [self.ids[column] for column in compress(kept[1:], mixed)]
                fit += tuning.NAMED_FIT * parts["mentions"][row, kept[0]]
            yield Reading(likely, fit, cosines[row], also, refused)

    def decide(self, batch: Batch, taxonomy: Taxonomy, limits: Limits) -> list[Decision]:
        readings = self._readings(batch, *self._scored(batch), limits.top or 0)
        wordless = np.diff(batch.index.counts.indptr) == 0
        return [
            Decision(reason="It has no words to go by.")
            if empty
            else self.policy.decide(reading, taxonomy, limits)
            for reading, empty in zip(readings, wordless, strict=True)
        ]

    def evidence(self, batch: Batch, taxonomy: Taxonomy, guess: str | None) -> Evidence:
        view, parts, probabilities = self._scored(batch)
        scores = rolled_up(dict(zip(self.ids, probabilities[0].tolist(), strict=True)), taxonomy)
        near = (self.anchors.hashes[row] for row in view.near[0])
        neighbours = dict(zip(near, view.similarity[0].tolist(), strict=True))
        if guess not in self.ids or len(self.ids) < 2:
            return Evidence(scores, {}, neighbours=neighbours)
        best = self.ids.index(guess)
        rival = next(int(c) for c in np.argsort(-probabilities[0], kind="stable") if c != best)
        evidence = self.trained.evidence[view.words.indices][:, [best]].toarray()[:, 0]
        terms = (self.anchors.vocabulary.terms[column] for column in view.words.indices)
        gains = view.words.data * (evidence - self.trained.baseline[best])
        words = dict(zip(terms, gains.tolist(), strict=True))
        for phrase in self.phrases[best]:
            if len(batch.index.occurrences(phrase)[0]):  # a name in the text counts on its own
                words |= {
                    term: max(words.get(term, 0), 0) + float(self.trust[best]) for term in phrase
                }
        words = {batch.index.spelling(term): gain for term, gain in words.items()}
        leads = {name: float(part[0, best] - part[0, rival]) for name, part in parts.items()}
        direction = self.trained.centroids[best] + self.seed_weight * self.seed.names[best]
        return Evidence(scores, words, leads, neighbours, direction)

    def worth_asking(self, hashes: Collection[str], limit: int) -> list[str]:
        """The texts whose answers would settle the most doubt: their own and their neighbours'.

        The least sure documents alone are mostly oddities, which teach nothing.
        """
        reach = self.links.T.tocsr()  # from a document to those that lean on it
        doubt = self.doubt.astype(float)
        open_rows = np.array([text_hash in hashes for text_hash in self.anchors.hashes])
        chosen = []
        for _ in range(min(limit, open_rows.sum())):
            row = int(np.where(open_rows, doubt * (reach @ doubt), -1).argmax())
            chosen.append(self.anchors.hashes[row])
            open_rows[row] = False
            doubt[reach[[row]].indices] /= 2
            doubt[self.links[[row]].indices] /= 2
        return chosen
