"""The part of the two papers' methods that happens in Neo4j."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse
from graphcat.corpus.vocabulary import Vocabulary
from graphcat.methods.profiles import ALL_TERMS, MOST_TERMS, Profiles, terms_kept
from graphcat.progress import Progress
from graphcat.sources import Source
from graphcat.store import features, keywords
from graphcat.store.database import Database
from graphcat.store.keywords import Keyword
from graphcat.taxonomy import Taxonomy


@dataclass
class StoredGraph:
    db: Database
    examples: Mapping[str, Sequence[str]]
    counts: Source | None

    def sequences(self, ids: Sequence[str]) -> dict[str, list[str]]:
        return {row["id"]: row["sequence"] for row in keywords.read(self.db, ids)}

    def propagated_profiles(self, taxonomy: Taxonomy, vocabulary: Vocabulary) -> Sparse:
        found = features.propagated(self.db, taxonomy)
        rows = [[term for term in found[id] if term[0] in vocabulary.column] for id in taxonomy.ids]
        return Sparse(
            (
                np.array([weight for row in rows for _, _, weight in row], np.float32),
                np.array([vocabulary.column[key] for row in rows for key, _, _ in row], np.int32),
                np.cumsum([0, *map(len, rows)]),
            ),
            shape=(len(rows), len(vocabulary.terms)),
        )


def store_profiles(
    db: Database,
    taxonomy: Taxonomy,
    active: Taxonomy,
    profiles: Profiles,
    collection: Index,
    progress: Progress,
) -> None:
    """`active` is the taxonomy less what the user excluded."""
    own, terms = profiles.own, profiles.vocabulary.terms
    stored = {}
    for row, (id, pages) in enumerate(zip(active.ids, profiles.pages, strict=True)):
        cells = slice(own.indptr[row], own.indptr[row + 1])
        weights = zip((terms[c] for c in own.indices[cells]), own.data[cells].tolist(), strict=True)
        addresses, titles = [page.address for page in pages], [page.title for page in pages]
        stored[id] = features.Profile(dict(weights), addresses, titles)
    parents = sum(bool(active.children[id]) for id in active.ids)
    keep = min(2 * MOST_TERMS, max(terms_kept(active), ALL_TERMS // (2 * parents + 1)))
    with progress.step("Storing category profiles", len(taxonomy)) as advance:
        features.write(db, taxonomy, stored, _keywords(profiles, collection), advance)
        features.propagate(db, taxonomy, keep)


def _keywords(profiles: Profiles, collection: Index) -> Callable[[str], Keyword]:
    indexes = {id(page.index): page.index for pages in profiles.pages for page in pages}
    indexes.pop(id(collection), None)
    outside = {term: index for index in indexes.values() for term in index.terms}

    @cache
    def keyword(term: str) -> Keyword:
        if term in collection.number:
            return term, collection.spelling(term), int(collection.holding[collection.number[term]])
        return term, outside[term].spelling(term), 0

    return keyword
