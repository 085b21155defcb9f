"""The user's collection, or a reference corpus, searched from graphcat's own term counts.

Neo4j's full-text scores depend on the order of past writes, and its analysers mangle "C++".
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from zlib import crc32

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse
from graphcat.documents import Document
from graphcat.sources.base import Group, Page, Query, Source, Topic
from graphcat.text.cleaning import own_text
from graphcat.text.words import Analyzer

_K1, _B = 1.2, 0.3  # BM25's; the usual b of 0.75 favours short pages, which teach little
_NAME, _PARENT, _DESCRIPTION = 2.0, 1.0, 0.5  # what each word of a topic weighs


@dataclass
class IndexedSource(Source):
    name: str
    identity: str
    language: str
    ids: list[str]
    titles: list[str]
    hashes: list[str]
    index: Index
    checksums: np.ndarray  # of the texts as they were read

    @classmethod
    def of(
        cls, name: str, identity: str, language: str, documents: Iterable[Document]
    ) -> "IndexedSource":
        ids, titles, hashes, checksums = [], [], [], []

        def texts() -> Iterator[str]:
            for document in documents:
                ids.append(document.id)
                titles.append(document.title[:200])
                hashes.append(document.text_hash)
                text = own_text(document.title, document.text)
                checksums.append(crc32(text.encode()))
                yield text

        index = Index.of(texts(), Analyzer(language))
        return cls(
            name, identity, language, ids, titles, hashes, index, np.array(checksums, np.uint32)
        )

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.language)

    @cached_property
    def originals(self) -> np.ndarray:
        """Which rows are not copies of an earlier one."""
        mask = np.zeros(len(self.ids), bool)
        mask[np.unique(self.hashes, return_index=True)[1]] = True
        return mask

    @cached_property
    def shuffled(self) -> list[int]:
        """The distinct texts, in an order that is random, yet depends only on what they say."""
        rows = np.flatnonzero(self.originals)
        return rows[np.lexsort((np.array(self.hashes)[rows], self.checksums[rows]))].tolist()

    @cached_property
    def _damping(self) -> np.ndarray:
        lengths = self.index.counts.sum(axis=1)
        return _K1 * (1 - _B + _B * lengths / max(1.0, lengths.mean()))

    def size(self) -> int:
        return len(self.ids)

    def search(self, topics: Sequence[Topic], limit: int) -> Iterator[list[Page]]:
        words = self.analyzer.telling_words
        for topic in topics:
            scores = self._bm25([*words(topic.name), *topic.synonyms]) * _NAME
            # A page must hold a word of the name, unless none does and there is a description.
            described = self._bm25(words(topic.description)) * _DESCRIPTION
            rows = np.flatnonzero((scores if scores.any() else described) * self.originals)
            total = (scores + described + self._bm25(words(topic.parent)) * _PARENT)[rows]
            best = rows[np.lexsort((self.checksums[rows], -total))[:limit]].tolist()
            yield [Page(self.ids[row], self.titles[row], self.index, row) for row in best]

    def _bm25(self, phrases: Iterable[str]) -> np.ndarray:
        scores = np.zeros(self.size())
        for terms in sorted({tuple(self.analyzer.terms(phrase)) for phrase in phrases}):
            rows, times = self._occurrences(terms)
            rarity = np.log(1 + (self.size() - len(rows) + 0.5) / (len(rows) + 0.5))
            scores[rows] += rarity * times / (times + self._damping[rows])
        return scores

    @cached_property
    def _found(self) -> dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]]:
        return {}

    def _occurrences(self, terms: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
        if terms not in self._found:
            self._found[terms] = self.index.occurrences(terms)
        return self._found[terms]

    def _rows(self, group: Group) -> np.ndarray:
        found = [self._occurrences(tuple(self.analyzer.terms(phrase)))[0] for phrase in group]
        return np.unique(np.concatenate([np.empty(0, np.int64), *found]))

    def count(self, queries: Sequence[Query], *, distinct: bool = False) -> list[int]:
        matches = (reduce(np.intersect1d, map(self._rows, query)) for query in queries)
        return [int(self.originals[rows].sum()) if distinct else len(rows) for rows in matches]

    def joint_counts(self, left: Sequence[Group], right: Sequence[Group]) -> np.ndarray:
        return (self._matrix(left) @ self._matrix(right).T).toarray()

    def _matrix(self, groups: Sequence[Group]) -> Sparse:
        rows = [self._rows(group) for group in groups]
        columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        ones = np.ones(len(columns), np.int64)
        return Sparse((ones, columns, starts), shape=(len(groups), self.size()))
