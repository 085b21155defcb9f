"""The part of the two papers' methods that happens in Neo4j."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from graphcat.corpus.vectors import Sparse, heaviest, sparse_unit
from graphcat.corpus.vocabulary import Vocabulary
from graphcat.methods.profiles import ALL_TERMS, FEWEST_TERMS, MOST_TERMS, Profiles, terms_kept
from graphcat.sources import Source
from graphcat.store import features, keywords
from graphcat.store.database import Database
from graphcat.store.keywords import Keyword
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.collection import Collection

_MOST_SHOWN, _ALL_SHOWN = 100, 6000  # terms, for a category and for a taxonomy

Propagated = Mapping[str, Sequence[tuple[str, str, float]]]  # keys, names and weights, by id


@dataclass
class StoredGraph:
    db: Database
    examples: Mapping[str, Sequence[str]]
    counts: Source | None
    propagated: Propagated | None = None  # if it is not that of the FEATURE edges

    def sequences(self, ids: Sequence[str]) -> dict[str, list[str]]:
        return {row["id"]: row["sequence"] for row in keywords.read(self.db, ids)}

    def propagated_profiles(self, taxonomy: Taxonomy, vocabulary: Vocabulary) -> Sparse:
        found = self.propagated or features.propagated(self.db, taxonomy)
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
    collection: Collection, taxonomy: Taxonomy, active: Taxonomy, profiles: Profiles, in_full: bool
) -> list[Keyword]:
    """Gives the profiles' terms. `active` is the taxonomy less what the user excluded.

    Unless `in_full`, only each category's heaviest terms are stored, as they are only for reading.
    """
    db, parts, keep = collection.db, defaultdict(list), _kept(active)
    if not in_full:
        keep = min(_MOST_SHOWN, max(FEWEST_TERMS, _ALL_SHOWN // len(active)))
        profiles = replace(profiles, own=sparse_unit(heaviest(profiles.own, keep)))
    for id, profile in _own(active, profiles).items():
        parts[active.shown_as(id)].append(profile)
    stored = {id: _united(found) for id, found in parts.items()}
    with collection.progress.step("Storing category profiles", len(taxonomy)) as advance:
        features.write(db, taxonomy, stored, keyword := _keywords(profiles, collection), advance)
        features.propagate(db, taxonomy, keep)
    return list(map(keyword, sorted({term for found in stored.values() for term in found.terms})))


def propagated_apart(taxonomy: Taxonomy, active: Taxonomy, profiles: Profiles) -> Propagated:
    """What `propagate.cypher` gave before the merges, for categories that now have no node."""
    matching, own, keep = taxonomy.matching, _own(active, profiles), _kept(active.matching)
    found: dict[str, dict[str, float]] = {}
    for id in sorted(matching.ids, key=lambda id: -matching.level[id]):
        terms = own[id].terms if id in own else {}
        found[id] = {term: round(weight, 6) for term, weight in terms.items()}
        if matching.children[id]:
            sums = _summed([found[id], *(found[child] for child in matching.children[id])])
            heaviest = _unit(dict(_ranked({k: round(w, 9) for k, w in sums.items()})[:keep]))
            found[id] = {term: round(weight, 6) for term, weight in heaviest.items()}
    return {id: [(k, k, w) for k, w in _ranked(terms)] for id, terms in found.items()}


def _own(active: Taxonomy, profiles: Profiles) -> dict[str, features.Profile]:
    own, terms, found = profiles.own, profiles.vocabulary.terms, {}
    for row, (id, pages) in enumerate(zip(active.matching.ids, profiles.pages, strict=True)):
        cells = slice(own.indptr[row], own.indptr[row + 1])
        weights = zip((terms[c] for c in own.indices[cells]), own.data[cells].tolist(), strict=True)
        addresses, titles = [page.address for page in pages], [page.title for page in pages]
        found[id] = features.Profile(dict(weights), addresses, titles)
    return found


def _kept(active: Taxonomy) -> int:
    """The terms of a parent's propagated vector."""
    parents = sum(bool(active.children[id]) for id in active.ids)
    return min(2 * MOST_TERMS, max(terms_kept(active), ALL_TERMS // (2 * parents + 1)))


def _united(parts: Sequence[features.Profile]) -> features.Profile:
    if len(parts) == 1:
        return parts[0]
    pages = {page: title for p in parts for page, title in zip(p.pages, p.titles, strict=True)}
    return features.Profile(_unit(_summed([p.terms for p in parts])), [*pages], [*pages.values()])


def _summed(vectors: Sequence[Mapping[str, float]]) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    for vector in vectors:
        for term, weight in vector.items():
            sums[term] += weight
    return sums


def _unit(vector: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()}


def _ranked(vector: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(((k, w) for k, w in vector.items() if w > 0), key=lambda t: (-t[1], t[0]))


def _keywords(profiles: Profiles, stored: Collection) -> Callable[[str], Keyword]:
    collection = stored.counted.index
    indexes = {id(page.index): page.index for pages in profiles.pages for page in pages}
    indexes.pop(id(collection), None)
    outside = {term: index for index in indexes.values() for term in index.terms}

    @cache
    def keyword(term: str) -> Keyword:
        if term in collection.number:
            hits = int(collection.holding[collection.number[term]])
            return term, collection.spelling(term), round(hits * stored.scale)
        return term, outside[term].spelling(term), 0

    return keyword
