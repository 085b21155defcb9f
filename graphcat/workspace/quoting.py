"""The sentence of a document that shows its tag. It goes by words, so that no model has to run."""

import math
import re
from functools import lru_cache

from graphcat.methods.profiles import topic_of
from graphcat.quotes import OPENING
from graphcat.store import features
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.text.cleaning import own_text
from graphcat.text.sentences import sentences
from graphcat.text.words import Analyzer, is_major, split

_TERMS = 100  # of a category's profile
_NAMED = 0.3  # added to the weight of a word of the category's name; a profile has length 1
_LONGEST = 400  # characters


class Quoter:
    def __init__(self, db: Database, taxonomy: Taxonomy) -> None:
        self._taxonomy, self._profiles = taxonomy, features.propagated(db, taxonomy, _TERMS)
        self._term = lru_cache(200_000)(Analyzer(taxonomy.language).term)
        self._weights = lru_cache(None)(self._weights_of)

    def quote(self, title: str, text: str, category: str) -> str:
        """Just as it stands in the text, but for line breaks."""
        text = text[:OPENING] or title
        written = " ".join(text.split())
        if len(written) <= _LONGEST and not re.search(r"[.!?。！？\n].", text, re.DOTALL):
            return written
        found = [s for s in sentences(own_text("", text)) if s in written] or sentences(text)
        weights = self._weights(category)
        parts = (part for sentence in found for part in _parts(sentence))
        return max(parts, key=lambda part: self._fit(part, weights), default="")

    def _fit(self, sentence: str, weights: dict[str, float]) -> tuple[float, int]:
        """Where no word tells, the sentence that says most is taken."""
        terms = set(filter(is_major, map(self._term, split(sentence))))
        telling = math.fsum(weights.get(term, 0) for term in terms)
        return telling / math.sqrt(len(terms) + 10), len(terms)

    def _weights_of(self, category: str) -> dict[str, float]:
        weights = {key: weight for key, _, weight in self._profiles.get(category, ())}
        topic = topic_of(self._taxonomy, category)
        words = " ".join([topic.name, *topic.synonyms, topic.description])
        for term in set(map(self._term, split(words))):
            weights[term] = weights.get(term, 0) + _NAMED
        return weights


def _parts(sentence: str) -> list[str]:
    """An overlong sentence is cut between words, where it has any."""
    return re.findall(rf"\S.{{0,{_LONGEST - 1}}}(?!\S)|\S{{1,{_LONGEST}}}", sentence)
