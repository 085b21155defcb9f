"""The collection's words and phrases that could be keywords, with their hit counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graphcat.corpus.index import Index, commonest
from graphcat.corpus.vectors import distinct
from graphcat.keywords import boilerplate
from graphcat.keywords.distances import ngd
from graphcat.keywords.focus import term_focus
from graphcat.sources.indexed import IndexedSource
from graphcat.text.words import common_words, spell

JOIN_BELOW = 0.55  # NGD; higher joins more phrases, and more chance pairs
OFTEN, JOIN_OFTEN_BELOW = 6, 0.7  # a pair in this many documents is seldom chance
_WELL_FORMED = re.compile(r"[^\W\d_]{2,24}(?:['’][^\W\d_]+)?|[A-Z][\w&+#.]{1,9}|\.NET")
_DEBRIS = re.compile(
    r"(\w)\1\1|^[B-DF-HJ-NP-TV-Z]?[b-df-hj-np-tv-xz]{3,}y?$|\d{3}|'(?:ll?|ve|re|d|t|m)$"
)


@dataclass
class Lexicon:
    size: int
    keys: list[str]  # stems, with spaces between those of a phrase
    names: list[str]
    hits: list[int]
    focus: list[float]  # how alike the documents are that hold it
    boilerplate: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    boilerplate_terms: list[str] = field(default_factory=list)
    stop_keys: list[str] = field(default_factory=list)  # no keyword holds one of these
    scale: float = 1.0  # where it was made from a sample: the documents that each hit stands for

    @cached_property
    def row(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @classmethod
    def of(cls, source: IndexedSource, stop_words: Sequence[str] = ()) -> "Lexicon":
        """Holds what two or more documents share."""
        index, language = source.index, source.language
        terms = np.flatnonzero(index.holding > 1)
        keys = [index.terms[term] for term in terms.tolist()]
        names = list(map(index.spelling, keys))
        focus = np.round(term_focus(index, terms), 3).tolist()
        lexicon = cls(len(index), keys, names, index.holding[terms].tolist(), focus)
        usable = np.zeros(len(index.terms), bool)
        usable[terms] = [is_presentable(n) or (len(n) == 1 and not n.islower()) for n in names]
        focus_of, common = dict(zip(keys, focus, strict=True)), common_words(language)
        for key, name, hits in _phrases(index, usable):
            if not common.issuperset(re.split(r"[ -]", name.lower())):
                lexicon.keys.append(key)
                lexicon.names.append(name)
                lexicon.hits.append(hits)
                lexicon.focus.append(max(focus_of[word] for word in key.split()))
        sample = index.select(source.shuffled[: boilerplate.SAMPLE])
        lexicon.boilerplate = boilerplate.repeated_runs(sample)
        stop_keys = {" ".join(source.analyzer.terms(words)) for words in stop_words}
        lexicon.boilerplate_terms = boilerplate.own_words(sample, lexicon.boilerplate)
        lexicon.stop_keys = sorted(stop_keys - {""})
        return lexicon


def _phrases(index: Index, usable: np.ndarray) -> Iterator[tuple[str, str, int]]:
    """Joins adjacent words whose NGD is small, then overlapping pairs likewise."""
    stream, width = index.stream, len(index.terms)
    at = np.flatnonzero(usable[stream[:-1]] & usable[stream[1:]])
    left, right = stream[at].astype(np.int64), stream[at + 1]
    pair, hits = _phrase_hits(index, at, left * width + right)
    joined = _close(index.holding[left], index.holding[right], hits, len(index)) & (left != right)
    at, pair, hits = at[joined], pair[joined], hits[joined]
    yield from _spelt(index, at, hits, 2)

    first = np.flatnonzero(np.diff(at) == 1)
    _, triple_hits = _phrase_hits(index, at[first], pair[first] * width + stream[at[first] + 2])
    # Three words are one keyword only if one of the pairs is seldom seen without the third.
    whole = (triple_hits > 1) & (2 * triple_hits > np.minimum(hits[first], hits[first + 1]))
    yield from _spelt(index, at[first][whole], triple_hits[whole], 3)


def _spelt(
    index: Index, at: np.ndarray, hits: np.ndarray, length: int
) -> Iterator[tuple[str, str, int]]:
    columns = [index.tokens[at + step].tolist() for step in range(length)]
    spellings = defaultdict(list)
    for (count, *words), times in Counter(zip(hits.tolist(), *columns, strict=True)).items():
        key = " ".join(index.terms[index.word_terms[word]] for word in words)
        spellings[key, count].append((spell([index.words[word] for word in words]), times))
    return ((key, commonest(found), count) for (key, count), found in sorted(spellings.items()))


def is_presentable(name: str) -> bool:
    """Whether a word looks like one: not a number, a code, or an abbreviation such as "mln"."""
    if not name.isascii():
        return len(name) > 1 and not any(map(str.isdigit, name))
    long_enough = len(name) > 2 or name.isupper()
    return long_enough and bool(_WELL_FORMED.fullmatch(name)) and not _DEBRIS.search(name)


def _close(hits_x: np.ndarray, hits_y: np.ndarray, hits_xy: np.ndarray, size: int) -> np.ndarray:
    limit = np.where(hits_xy >= OFTEN, JOIN_OFTEN_BELOW, JOIN_BELOW)
    return (hits_xy > 1) & (ngd(hits_x, hits_y, hits_xy, size + 1) < limit)


def _phrase_hits(index: Index, at: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each occurrence, its phrase's number and how many documents hold that phrase."""
    _, phrase = np.unique(codes, return_inverse=True)
    in_document = distinct(phrase * len(index) + index.rows_at(at))
    return phrase, np.bincount(in_document // len(index))[phrase]
