"""From probabilities to tags: several, a parent, or none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from graphcat.classifiers.adaptive import tuning
from graphcat.classifiers.adaptive.neighbours import Anchors, View
from graphcat.classifiers.base import Decision
from graphcat.options import Options
from graphcat.taxonomy import Taxonomy
from graphcat.text.vectors import best_columns

_CONSIDERED = 40  # candidates a document; the rest hold no probability to speak of


@dataclass
class Reading:
    """One document's scores."""

    probabilities: dict[str, float]  # of the likeliest candidates, best first
    fit: float  # to the taxonomy as a whole, where 1 is usual
    cosines: np.ndarray  # to every category's own name
    refused: set[str]


def rolled_up(probabilities: dict[str, float], taxonomy: Taxonomy) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for id, probability in probabilities.items():
        for above in taxonomy.lineage(id):
            totals[above] += probability
    return {id: min(total, 1.0) for id, total in totals.items()}


@dataclass
class Policy:
    """Centred scores always have a winner, so whether anything fits is judged on raw cosines."""

    names: np.ndarray  # every category on its own
    in_context: np.ndarray  # the candidates, uncentred
    anchor_fits: np.ndarray
    usual_fit: float
    usual_company: float
    top: int | None
    min_confidence: float | None

    @classmethod
    def of(
        cls,
        view: View,
        anchors: Anchors,
        in_context: np.ndarray,
        names: np.ndarray,
        affirmed: np.ndarray,
        options: Options,
    ) -> "Policy":
        fits = (anchors.embeddings @ in_context.T).max(axis=1)
        usual = max(float(np.median(view.blend(fits[:, None], fits[:, None]))), 0.1)
        fits[affirmed] = np.maximum(fits[affirmed], 2 * usual)  # a person says that these belong
        company = max(float(np.median(view.company)), 1e-6)
        stored = names.astype(np.float16), in_context.astype(np.float16)
        return cls(*stored, fits, usual, company, options.top, options.min_confidence)

    def readings(
        self,
        view: View,
        anchors: Anchors,
        probabilities: np.ndarray,
        ids: Sequence[str],
        refused: Sequence[set[str]],
    ) -> Iterator[Reading]:
        own = (view.embeddings @ self.in_context.T.astype(float)).max(axis=1, keepdims=True)
        fits = view.blend(own, self.anchor_fits[:, None])[:, 0] / self.usual_fit
        # A poor fit counts the more against a document that is also unlike all the others.
        alone = np.minimum(1, view.company / self.usual_company / tuning.LONELY)
        fits = np.where(fits < tuning.POOR_FIT, fits * alone, fits)
        cosines = view.embeddings @ self.names.T.astype(float)
        for row, columns in enumerate(best_columns(probabilities, max(_CONSIDERED, self.top or 0))):
            likely = zip(columns.tolist(), probabilities[row, columns].tolist(), strict=True)
            allowed = {ids[column]: p for column, p in likely if ids[column] not in refused[row]}
            yield Reading(allowed, float(fits[row]), cosines[row], refused[row])

    def decide(self, reading: Reading, taxonomy: Taxonomy) -> Decision:
        if not reading.probabilities:
            return Decision(reason="Every category is ruled out.")
        guess = next(iter(reading.probabilities))
        if off_topic := self._off_topic(reading, guess, taxonomy):
            return off_topic
        confidence = rolled_up(reading.probabilities, taxonomy)
        reason = ""
        if parent := self._better_parent(reading, guess, taxonomy):
            below = taxonomy.with_descendants(taxonomy.children[parent])
            confidence = {id: sure for id, sure in confidence.items() if id not in below}
            reason = f"It is closer to {taxonomy.path[parent]} itself than to anything below it."
        elif second := self._second_topic(reading, guess, confidence, taxonomy):
            for id in taxonomy.lineage(second):
                confidence[id] = max(confidence.get(id, 0), tuning.SURE_ENOUGH)
            for id in taxonomy.lineage(guess):
                confidence[id] = max(confidence[id], tuning.SURE_ENOUGH)
        least = tuning.SURE_ENOUGH if self.min_confidence is None else self.min_confidence
        ranked = sorted(
            confidence, key=lambda id: (-round(confidence[id], 6), -taxonomy.level[id], id)
        )
        tags = taxonomy.most_specific(id for id in ranked if confidence[id] >= least)
        if not tags and self.min_confidence is None:
            tags = ranked[:1]  # it belongs somewhere; its low confidence says how unsure that is
        if not tags:
            reason = f"No category reaches --min-confidence {least:g}; the best has {confidence[ranked[0]]:.2f}."
        elif guess not in tags and not reason:
            reason = "The guess is not sure enough, so the tag is the broader category that is."
        return Decision(
            guess, {id: confidence[id] for id in tags[: self.top or tuning.MOST_TAGS]}, reason
        )

    def _off_topic(self, reading: Reading, guess: str, taxonomy: Taxonomy) -> Decision | None:
        least = max(1 - tuning.OFF_TOPIC_GAP / self.usual_fit, tuning.OFF_TOPIC_SHARE)
        other = taxonomy.catch_all(None)
        if other in reading.refused:
            other = None
        if other:
            least = max(least, tuning.CATCH_ALL_SHARE)
        if reading.fit >= least:
            return None
        reason = (
            f"No category fits: its fit is {max(reading.fit, 0):.0%} of what is usual in this "
            f"collection, and a tag needs {least:.0%}."
        )
        if not other:
            return Decision(guess, {}, reason)
        sure = min(0.95, 1.5 - reading.fit / least)  # even odds at the threshold
        return Decision(other, {other: sure} if sure >= (self.min_confidence or 0) else {}, reason)

    def _better_parent(self, reading: Reading, guess: str, taxonomy: Taxonomy) -> str | None:
        """The nearest ancestor whose own name fits clearly better than the path below it."""
        if taxonomy.is_catch_all(guess):
            return None
        id = taxonomy.parent[guess]
        below = reading.cosines[taxonomy.column[guess]]
        while id:
            below = max(
                below, *(reading.cosines[taxonomy.column[c]] for c in taxonomy.children[id])
            )
            if reading.cosines[taxonomy.column[id]] > below + tuning.INNER_LEAD:
                return None if taxonomy.catch_all(id) else id
            id = taxonomy.parent[id]
        return None

    def _second_topic(
        self, reading: Reading, guess: str, confidence: dict[str, float], taxonomy: Taxonomy
    ) -> str | None:
        """Probabilities sum to 1, so they cannot show that two separate topics both apply."""
        first = taxonomy.column[guess]
        for id in list(reading.probabilities)[1:3]:
            column = taxonomy.column[id]
            related = self.names[first].astype(float) @ self.names[column].astype(float)
            weaker, stronger = sorted(reading.cosines[[first, column]])
            if (
                related < tuning.UNRELATED
                and weaker >= tuning.SECOND_TOPIC * stronger
                and weaker >= max(tuning.SECOND_FIT * self.usual_fit, tuning.SECOND_FLOOR)
            ):
                return id
        return None
