"""Texts as numbered words: term counts, and exact phrase search, without the texts themselves."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from graphcat.corpus.vectors import Sparse
from graphcat.text.words import BREAK, Analyzer, is_major, spell, split


@dataclass
class Index:
    words: list[str]  # as written
    terms: list[str]  # sorted
    word_terms: np.ndarray  # each word's term
    tokens: np.ndarray  # every text's words, one text after another
    offsets: np.ndarray  # where each text starts, and where the last one ends

    @classmethod
    def of(cls, texts: Iterable[str], analyzer: Analyzer) -> "Index":
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, offsets = array("i"), [0]
        for text in texts:
            tokens.extend(map(numbers.__getitem__, [*split(text), "."]))
            offsets.append(len(tokens))
        words = list(numbers)
        stems = [analyzer.term(word) for word in words]
        return cls._numbered(words, stems, np.asarray(tokens, np.int32), np.array(offsets))

    @classmethod
    def _numbered(
        cls, words: list[str], stems: list[str], tokens: np.ndarray, offsets: np.ndarray
    ) -> "Index":
        number = {term: i for i, term in enumerate(sorted({BREAK, *stems}))}
        word_terms = np.array([number[stem] for stem in stems], np.int32)
        return cls(words, list(number), word_terms, tokens, offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def span(self, row: int) -> slice:
        return slice(self.offsets[row], self.offsets[row + 1])

    def select(self, rows: Sequence[int]) -> "Index":
        parts = [self.tokens[self.span(row)] for row in rows]
        taken, is_used = np.concatenate([self.tokens[:0], *parts]), np.zeros(len(self.words), bool)
        is_used[taken] = True
        used, tokens = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[taken]
        return self._numbered(
            [self.words[word] for word in used.tolist()],
            [self.terms[term] for term in self.word_terms[used].tolist()],
            tokens.astype(np.int32),
            np.cumsum([0, *map(len, parts)]),
        )

    @cached_property
    def number(self) -> dict[str, int]:
        return {term: i for i, term in enumerate(self.terms)}

    @cached_property
    def major(self) -> np.ndarray:
        return np.array([is_major(term) for term in self.terms])

    @cached_property
    def stream(self) -> np.ndarray:
        """The term of every token."""
        return self.word_terms[self.tokens]

    @cached_property
    def counts(self) -> Sparse:
        """Texts by terms. Stop words, numbers and punctuation count for nothing."""
        weights = self.major[self.stream].astype(np.int32)
        starts = self.offsets.astype(np.int32 if len(weights) < 2**31 else np.int64)
        counts = Sparse((weights, self.stream.copy(), starts), shape=(len(self), len(self.terms)))
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts.copy()  # frees the room that the duplicates took

    @cached_property
    def holding(self) -> np.ndarray:
        """How many texts hold each term."""
        return np.bincount(self.counts.indices, minlength=len(self.terms))

    def term_counts(self, row: int) -> dict[str, int]:
        cells = slice(self.counts.indptr[row], self.counts.indptr[row + 1])
        terms = (self.terms[term] for term in self.counts.indices[cells].tolist())
        return dict(zip(terms, self.counts.data[cells].tolist(), strict=True))

    def spelling(self, term: str) -> str:
        """The term's commonest spelling."""
        order, starts, times = self._words_by_term
        number = self.number[term]
        words = order[starts[number] : starts[number + 1]].tolist()
        return commonest((spell([self.words[word]]), times[word]) for word in words)

    @cached_property
    def _words_by_term(self) -> tuple[np.ndarray, np.ndarray, list[int]]:
        return *_grouped(self.word_terms, len(self.terms)), np.bincount(self.tokens).tolist()

    @cached_property
    def _positions(self) -> tuple[np.ndarray, np.ndarray]:
        return _grouped(self.stream, len(self.terms))

    def rows_at(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def occurrences(self, phrase: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows that hold these terms side by side, and how often."""
        if not phrase or any(term not in self.number for term in phrase):
            return np.empty(0, np.int64), np.empty(0, np.int64)
        order, starts = self._positions
        numbers = [self.number[term] for term in phrase]
        rarest = min(numbers, key=lambda number: starts[number + 1] - starts[number])
        at = order[starts[rarest] : starts[rarest + 1]] - numbers.index(rarest)
        for step, number in enumerate(numbers):
            at = at[self.stream.take(at + step, mode="clip") == number]
        return np.unique(self.rows_at(at[at >= 0]), return_counts=True)


def _grouped(values: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions in the order of their values, and where each value's run starts."""
    # Turning one sparse row into columns is a counting sort, far quicker than argsort.
    places = np.arange(len(values), dtype=np.int32)
    columns = Sparse(
        (places, values, np.array([0, len(values)], np.int32)), shape=(1, size)
    ).tocsc()
    return columns.data, columns.indptr


def commonest(spellings: Iterable[tuple[str, int]]) -> str:
    """The commonest spelling, in lower case unless it nearly always has capitals."""
    times: dict[str, int] = defaultdict(int)
    folded: dict[str, int] = defaultdict(int)
    for spelling, number in spellings:
        times[spelling] += number
        folded[spelling.lower()] += number
    best = min(folded, key=lambda spelling: (-folded[spelling], spelling))
    if 4 * times[best] >= folded[best]:
        return best
    return min((s for s in times if s.lower() == best), key=lambda s: (-times[s], s))
