"""What a category's name, description and synonyms say, to the model and word for word."""

import re
from collections.abc import Sequence

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse, unit
from graphcat.methods.base import Embed
from graphcat.methods.profiles import topic_of
from graphcat.sources import Topic
from graphcat.taxonomy import Taxonomy
from graphcat.text.words import Analyzer, is_major

Phrasings = list[tuple[str, float]]

_LIST_ITEM_WORDS = 3  # a description made of items this short is a list of synonyms


def alternatives(name: str) -> list[str]:
    """ "Mergers and Acquisitions" is about either."""
    parts = re.split(r"[,;]|(?<=\w{3})/(?=\w{3})|\s(?:&|/|and|or|und|et|y)\s", name)
    return [part.strip() for part in parts if part.strip()] or [name]


def _own_phrasings(topic: Topic) -> Phrasings:
    parts = alternatives(topic.name)
    phrasings = [(topic.name, 1.0), *((part, 1 / len(parts)) for part in parts)]
    if topic.synonyms:
        phrasings.append((", ".join(topic.synonyms), 3.0))
    if topic.description:
        phrasings += [(f"{topic.name}: {topic.description}", 2.0), (topic.description, 3.0)]
    return phrasings


def _phrasings_in_context(topic: Topic) -> Phrasings:
    route = f"{topic.parent}, {topic.name}" if topic.parent else topic.name
    framed = [
        route,
        f"This text is about {topic.name}.",
        f"Topic: {route}",
        topic.parent or topic.name,
    ]
    return _own_phrasings(topic) + [(text, 1.0) for text in framed]


def name_vectors(
    taxonomy: Taxonomy, candidates: Sequence[str], embed: Embed
) -> tuple[np.ndarray, np.ndarray]:
    """The candidates in their parents' context; and every category on its own."""
    topics = {id: topic_of(taxonomy, id) for id in taxonomy.ids}
    groups = [_phrasings_in_context(topics[id]) for id in candidates]
    groups += [_own_phrasings(topic) for topic in topics.values()]
    texts = sorted({text for group in groups for text, _ in group})
    vector = dict(zip(texts, embed(texts), strict=True))
    means = unit(np.array([sum(vector[t] * weight for t, weight in group) for group in groups]))
    return means[: len(candidates)], means[len(candidates) :]


def name_phrases(taxonomy: Taxonomy, id: str, analyzer: Analyzer) -> list[list[str]]:
    """The runs of terms that count as mentioning the category."""
    if taxonomy.is_catch_all(id):
        return []
    category = taxonomy[id]
    items = alternatives(category.description.rstrip("."))
    listed = items if all(len(item.split()) <= _LIST_ITEM_WORDS for item in items) else []
    found = {
        tuple(analyzer.terms(t))
        for t in (*alternatives(category.label), *category.synonyms, *listed)
    }
    return [list(terms) for terms in sorted(found) if any(map(is_major, terms))]


def mentions(index: Index, phrases: Sequence[Sequence[Sequence[str]]]) -> Sparse:
    """Documents by categories: ln(1 + times named)."""
    rows, columns, times = [np.empty(0, int)], [np.empty(0, int)], [np.empty(0, int)]
    for column, group in enumerate(phrases):
        for phrase in group:
            found, counts = index.occurrences(phrase)
            if len(found):
                rows.append(found)
                columns.append(np.full(len(found), column))
                times.append(counts)
    cells = (
        np.concatenate(times).astype(np.float32),
        (np.concatenate(rows), np.concatenate(columns)),
    )
    return Sparse(cells, shape=(len(index), len(phrases))).log1p()
