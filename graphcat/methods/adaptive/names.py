"""What a category's name, description and synonyms say, to the model and word for word."""

import re
from collections.abc import Sequence

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import unit
from graphcat.methods.base import Embed
from graphcat.methods.profiles import topic_of
from graphcat.sources import Topic
from graphcat.taxonomy import Taxonomy
from graphcat.text.words import Analyzer, is_major

Phrasings = list[tuple[str, float]]

EXAMPLE_WEIGHT = 2.0  # against 1 for each phrasing of the name
_STRAY_DOCUMENTS = 2
_LIST_ITEM_WORDS = 3  # a description made of items this short is a list of synonyms


def alternatives(name: str) -> list[str]:
    """ "Mergers and Acquisitions" is about either."""
    parts = re.split(r"[,;]|(?<=\w{3})/(?=\w{3})|\s(?:&|/|and|or|und|et|y)\s", name)
    return [part.strip() for part in parts if part.strip()] or [name]


def _phrasings(topic: Topic, examples: Sequence[str]) -> Phrasings:
    """Ways to say what the category is, with their weights. Their mean is steadier than any one."""
    parts = alternatives(topic.name)
    route = f"{topic.parent}, {topic.name}" if topic.parent else topic.name
    framed = [route, f"This text is about {topic.name}.", f"Topic: {route}"]
    phrasings = [(text, 1.0) for text in (topic.name, *framed, topic.parent or topic.name)]
    phrasings += [(part, 1 / len(parts)) for part in parts]
    if topic.synonyms:
        phrasings.append((", ".join(topic.synonyms), 3.0))
    if topic.description:
        phrasings += [(f"{topic.name}: {topic.description}", 2.0), (topic.description, 3.0)]
    return phrasings + [(example, EXAMPLE_WEIGHT) for example in examples]


def name_vectors(taxonomy: Taxonomy, ids: Sequence[str], embed: Embed) -> np.ndarray:
    groups = [_phrasings(topic_of(taxonomy, id), taxonomy[id].examples) for id in ids]
    texts = sorted({text for group in groups for text, _ in group})
    vector = dict(zip(texts, embed(texts), strict=True))
    return unit(np.array([sum(vector[t] * weight for t, weight in group) for group in groups]))


def unused_names(
    taxonomy: Taxonomy, ids: Sequence[str], index: Index, analyzer: Analyzer
) -> np.ndarray:
    """Which categories have no word of their name or synonyms in more than a stray document."""

    def holders(id: str) -> int:
        words = analyzer.terms(" ".join([topic_of(taxonomy, id).name, *taxonomy[id].synonyms]))
        return max((index.holding[index.number[w]] for w in words if w in index.number), default=0)

    return np.array([holders(id) <= _STRAY_DOCUMENTS for id in ids])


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


def mentions(index: Index, phrases: Sequence[Sequence[Sequence[str]]]) -> np.ndarray:
    """Documents by categories: ln(1 + times named)."""
    times = np.zeros((len(index), len(phrases)), np.float32)
    for column, group in enumerate(phrases):
        for phrase in group:
            if phrase and phrase[0] in index.number:  # a short text has few of them
                rows, counts = index.occurrences(phrase)
                times[rows, column] += counts
    return np.log1p(times, out=times)
