"""Wetzker's category vectors, from each category's search results (section II)."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphcat.corpus.index import Index
from graphcat.corpus.vectors import Sparse, heaviest, inverse_frequency, sparse_unit, tfidf
from graphcat.corpus.vocabulary import Vocabulary
from graphcat.progress import Progress
from graphcat.sources import Page, Source, Topic
from graphcat.taxonomy import Taxonomy

MOST_TERMS = 400  # a category; keeping all of them gains less than half a point
FEWEST_TERMS = 30
ALL_TERMS = 100_000  # a taxonomy, each of them an edge to write


@dataclass
class Profiles:
    vocabulary: Vocabulary
    own: Sparse  # categories by terms
    pages: list[list[Page]]
    outside: bool  # whether the pages come from elsewhere than the collection


def terms_kept(taxonomy: Taxonomy) -> int:
    return min(MOST_TERMS, max(FEWEST_TERMS, ALL_TERMS // len(taxonomy)))


def topic_of(taxonomy: Taxonomy, id: str) -> Topic:
    category, parent = taxonomy[id], taxonomy.parent[id]
    above = taxonomy[parent].label if parent else ""
    if taxonomy.is_catch_all(id):  # "Other" says nothing, but what it holds is about its parent
        return Topic(above, "", category.synonyms, category.description)
    return Topic(category.label, above, category.synonyms, category.description)


def build_profiles(
    taxonomy: Taxonomy, source: Source, collection: Index, limit: int, progress: Progress
) -> Profiles:
    """A row for each category that does the matching."""
    taxonomy, found = taxonomy.matching, []
    with progress.step(f"Searching {source.name}", len(taxonomy)) as advance:
        for pages in source.search([topic_of(taxonomy, id) for id in taxonomy.ids], limit):
            found.append(pages)
            advance(1)
    pages_by_address = {page.address: page for pages in found for page in pages}
    row = {address: row for row, address in enumerate(pages_by_address)}
    vocabulary, vectors = _page_vectors(list(pages_by_address.values()), collection)
    columns = np.array([row[page.address] for pages in found for page in pages], np.int32)
    starts = np.cumsum([0, *map(len, found)])
    chosen = Sparse((np.ones(len(columns), np.float32), columns, starts), (len(found), len(row)))
    keep = terms_kept(taxonomy)
    outside = any(page.index is not collection for page in pages_by_address.values())
    blocks = [heaviest(chosen[i : i + 500] @ vectors, keep) for i in range(0, len(found), 500)]
    return Profiles(vocabulary, sparse_unit(sparse.vstack(blocks, "csr")), found, outside)


def _page_vectors(pages: list[Page], collection: Index) -> tuple[Vocabulary, Sparse]:
    """A term's rarity is judged over the collection and any outside pages together."""
    holding = Counter(dict(zip(collection.terms, collection.holding.tolist(), strict=True)))
    counts = [page.terms for page in pages]
    outside = [
        terms for page, terms in zip(pages, counts, strict=True) if page.index is not collection
    ]
    for terms in outside:
        holding.update(terms.keys())
    known = sorted(+holding)
    times = np.array([holding[term] for term in known])
    total = len(collection) + len(outside)
    vocabulary = Vocabulary(known, inverse_frequency(times, total), float(np.log(total + 1)))
    matrix = Sparse(
        (
            np.fromiter((n for terms in counts for n in terms.values()), np.int32),
            np.fromiter((vocabulary.column[t] for terms in counts for t in terms), np.int32),
            np.cumsum([0, *map(len, counts)]),
        ),
        shape=(len(pages), len(known)),
    )
    return vocabulary, tfidf(matrix, vocabulary.idf)
