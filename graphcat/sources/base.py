"""What every source offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from graphcat.corpus.index import Index
from graphcat.errors import SourceError
from graphcat.text.cleaning import own_text
from graphcat.text.words import Analyzer

Group = tuple[str, ...]  # phrases, any of which will do
Query = tuple[Group, ...]  # groups, all of which are required


@dataclass(frozen=True)
class Topic:
    """A category as a search. Remote sources are sent `name` and `parent` only."""

    name: str
    parent: str = ""
    synonyms: tuple[str, ...] = ()
    description: str = ""


@dataclass(frozen=True)
class Page:
    address: str  # a document's id, or a URL
    title: str
    index: Index  # holds the page's words, at `row`
    row: int

    @classmethod
    def of(cls, address: str, title: str, text: str, analyzer: Analyzer) -> "Page":
        return cls(address, title, Index.of([own_text(title, text)], analyzer), 0)

    @property
    def terms(self) -> Mapping[str, int]:
        return self.index.term_counts(self.row)


class Source(ABC):
    name: str  # for people: it holds no credentials
    identity: str  # changes whenever the replies may

    @abstractmethod
    def search(self, topics: Sequence[Topic], limit: int) -> Iterator[list[Page]]:
        """Each topic's best pages, best first."""

    def count(self, queries: Sequence[Query], *, distinct: bool = False) -> list[int]:
        """How many pages match each query. `distinct` counts copies once, where that is known."""
        raise self._cannot_count()

    def size(self) -> int:
        raise self._cannot_count()

    def joint_counts(self, left: Sequence[Group], right: Sequence[Group]) -> np.ndarray:
        """count(A AND B), for every A on the left and B on the right."""
        counts = self.count([(a, b) for a in left for b in right])
        return np.array(counts, np.int64).reshape(len(left), len(right))

    def _cannot_count(self) -> SourceError:
        return SourceError(
            f"{self.name} cannot count hits exactly. Use it for pages only, or choose a corpus, "
            "Wikipedia or OpenSearch."
        )
