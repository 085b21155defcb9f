"""The keywords that say what a category is about, from those of its documents."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from graphcat.corpus.vectors import unit
from graphcat.keywords.use import Used
from graphcat.taxonomy import Taxonomy

KEPT = 15  # keywords a category
_MEANING = 3  # the power of a keyword's cosine with its category, against how often it is used


def category_keywords(
    used: Mapping[str, Sequence[Used]],
    sizes: Mapping[str, int],
    taxonomy: Taxonomy,
    embed: Callable[[Sequence[str]], np.ndarray] | None,
) -> dict[str, list[str]]:
    """Keys, best first. A branch takes its subcategories' keywords in turn, the larger more often.

    In a small category nearly every keyword is used once, so only their meaning can order them.
    """
    scores = {id: evidence_of(words) for id, words in used.items() if words}
    if embed and scores:
        about = {
            id: ", ".join(filter(None, [taxonomy.path[id], taxonomy[id].description]))
            for id in scores
        }
        texts = sorted({*about.values(), *(word.name for id in scores for word in used[id])})
        vector = dict(zip(texts, embed(texts), strict=True))
        for id, evidence in scores.items():
            words = np.array([vector[word.name] for word in used[id]])
            topic = unit(vector[about[id]] + unit(evidence @ words))  # a name may mean little
            scores[id] = telling(evidence, words, topic)
    rolled_up = {id: dict[str, float]() for id in taxonomy.ids}
    for id, score in scores.items():
        order = np.argsort(-score.round(6), kind="stable")[:KEPT].tolist()
        for above in taxonomy.lineage(id):
            for rank, at in enumerate(order, 1):
                key = used[id][at].key
                rolled_up[above][key] = rolled_up[above].get(key, 0) + sizes[id] ** 0.5 / rank
    return {
        id: sorted(found, key=lambda key: (-found[key], key))[:KEPT]
        for id, found in rolled_up.items()
    }


def evidence_of(words: Sequence[Used]) -> np.ndarray:
    """Grows with a keyword's use in the category, and with that use's share of all."""
    documents, hits = np.array([(word.documents, word.hits) for word in words]).T
    return np.asarray(np.sqrt(documents * np.minimum(1, documents / hits.clip(1))))


def telling(evidence: np.ndarray, words: np.ndarray, topic: np.ndarray) -> np.ndarray:
    """How well each keyword tells what the topic is. Takes their vectors."""
    return np.asarray(evidence * (words @ topic).clip(0.01) ** _MEANING)
