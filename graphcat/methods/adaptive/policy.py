"""From probabilities to tags: several, a parent, or none."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from graphcat.corpus.neighbours import Neighbourhoods, Sample
from graphcat.decision import Decision, Limits
from graphcat.methods.adaptive import tuning
from graphcat.taxonomy import Taxonomy


@dataclass
class Reading:
    """One document's scores."""

    probabilities: dict[str, float]  # of the likeliest candidates, best first
    fit: float  # to the taxonomy as a whole, where 1 is usual
    cosines: np.ndarray  # to every category's own name
    also: list[str]  # separate topics that its vector holds beside the best one
    refused: set[str]


def rolled_up(probabilities: dict[str, float], taxonomy: Taxonomy) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for id, probability in probabilities.items():
        for above in taxonomy.lineage(id):
            totals[above] += probability
    return {id: min(total, 1.0) for id, total in totals.items()}


def _broad_enough(id: str, confidence: dict[str, float], taxonomy: Taxonomy) -> str:
    """The category itself, or its ancestor where only that is sure."""
    while (parent := taxonomy.parent[id]) and confidence[id] < tuning.UNSURE:
        id = parent
    return id


@dataclass
class Policy:
    """Centred scores always have a winner, so whether anything fits is judged on raw cosines."""

    names: np.ndarray  # every category on its own
    in_context: np.ndarray  # the candidates, uncentred
    anchor_fits: np.ndarray
    usual_fit: float
    usual_similarity: float

    @classmethod
    def of(
        cls,
        view: Neighbourhoods,
        anchors: Sample,
        in_context: np.ndarray,
        names: np.ndarray,
        affirmed: np.ndarray,
    ) -> "Policy":
        fits = (anchors.embeddings @ in_context.T).max(axis=1)
        usual = max(float(np.median(view.blend(fits[:, None], fits[:, None]))), 0.1)
        fits[affirmed] = np.maximum(fits[affirmed], 2 * usual)  # a person says that these belong
        company = max(float(np.median(view.neighbour_similarity)), 1e-6)
        stored = names.astype(np.float16), in_context.astype(np.float16)
        return cls(*stored, fits, usual, company)

    def fits(self, view: Neighbourhoods) -> np.ndarray:
        own = (view.embeddings @ self.in_context.T.astype(float)).max(axis=1, keepdims=True)
        fits = view.blend(own, self.anchor_fits[:, None])[:, 0] / self.usual_fit
        # A poor fit counts the more against a document that is also unlike all the others.
        alone = np.minimum(1, view.neighbour_similarity / self.usual_similarity / tuning.LONELY)
        alone **= min(1, len(self.anchor_fits) / tuning.ENOUGH_COMPANY)
        poor = fits < min(tuning.POOR_FIT, tuning.POOR_COSINE / self.usual_fit)
        return np.where(poor, fits.clip(tuning.LEAST_FIT) * alone, fits)

    def decide(self, reading: Reading, taxonomy: Taxonomy, limits: Limits) -> Decision:
        if not reading.probabilities:
            return Decision(reason="Every category is ruled out.")
        guess = next(iter(reading.probabilities))
        confidence = rolled_up(reading.probabilities, taxonomy)
        main, reason = _broad_enough(guess, confidence, taxonomy), ""
        if off_topic := self._off_topic(reading, guess, confidence[main], taxonomy, limits):
            return off_topic
        if parent := self._better_parent(reading, guess, taxonomy):
            main, reason = (
                parent,
                f"It is closer to {taxonomy.path[parent]} than to anything below it.",
            )
            below = taxonomy.with_descendants(taxonomy.children[parent])
            confidence = {id: sure for id, sure in confidence.items() if id not in below}
        elif main != guess:
            reason = "The guess is unsure, so the tag is a broader category."
        other = taxonomy.catch_all(main)
        if other and other not in reading.refused:
            named = (confidence.get(id, 0) for id in taxonomy.children[main] if id != other)
            confidence[other] = confidence[main] - max(named)
            guess = main = other
            reason = "It fits this branch, but none of its named categories."
        chosen = {
            main,
            *(id for id in reading.also if confidence.get(id, 0) >= tuning.SECOND_CONFIDENCE),
        }
        ranked = sorted(confidence, key=lambda id: (-round(confidence[id], 6), id))
        if limits.min_confidence is None:
            kept = [id for id in ranked if id in chosen or confidence[id] >= tuning.SURE_ENOUGH]
        else:
            kept = [id for id in ranked if confidence[id] >= limits.min_confidence]
        tags = taxonomy.most_specific(kept)
        if limits.min_confidence is not None and main not in tags:
            reason = f"Its best tag has {confidence[main]:.2f}, which is under --min-confidence."
        return Decision(
            guess, {id: confidence[id] for id in tags[: limits.top or tuning.MOST_TAGS]}, reason
        )

    def _off_topic(
        self, reading: Reading, guess: str, confidence: float, taxonomy: Taxonomy, limits: Limits
    ) -> Decision | None:
        least = max(1 - tuning.OFF_TOPIC_GAP / self.usual_fit, tuning.OFF_TOPIC_SHARE)
        other = taxonomy.catch_all(None)
        if other in reading.refused:
            other = None
        if other:
            least = max(least, tuning.CATCH_ALL_SHARE)
        if confidence < tuning.UNSURE:
            least = max(least, tuning.UNSURE_SHARE)
        least = min(least, tuning.GOOD_FIT / self.usual_fit)
        if reading.fit >= least:
            return None
        reason = (
            f"No category fits: its fit is {max(reading.fit, 0):.0%} of what is usual in this "
            f"collection, and a tag needs {least:.0%}."
        )
        if not other:
            return Decision(guess, {}, reason)
        sure = min(0.95, 1.5 - reading.fit / least)  # even odds at the threshold
        return Decision(
            other, {other: sure} if sure >= (limits.min_confidence or 0) else {}, reason
        )

    def _better_parent(self, reading: Reading, guess: str, taxonomy: Taxonomy) -> str | None:
        """The nearest ancestor whose own name fits clearly better than the path below it."""
        if taxonomy.is_catch_all(guess) or reading.probabilities[guess] >= tuning.INNER_DOUBT:
            return None
        id = taxonomy.parent[guess]
        below = reading.cosines[taxonomy.column[guess]]
        while id:
            below = max(
                below, *(reading.cosines[taxonomy.column[c]] for c in taxonomy.children[id])
            )
            if reading.cosines[taxonomy.column[id]] > below + tuning.INNER_LEAD:
                return id
            id = taxonomy.parent[id]
        return None


def mixed_in(vector: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Which later centroids make up the vector together with the first, by least squares.

    Probabilities sum to 1, so they alone cannot show that two separate topics both apply.
    """
    along, related = centroids @ vector, (centroids[1:] @ centroids[0]).clip(0)
    first = (along[0] - related * along[1:]) / (1 - related**2 + 1e-6)
    second = (along[1:] - related * along[0]) / (1 - related**2 + 1e-6)
    return (related < tuning.UNRELATED) & (np.minimum(first, second) > tuning.SECOND_TOPIC)
