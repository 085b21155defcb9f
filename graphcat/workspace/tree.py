"""A taxonomy's categories with their counts, as someone who edits them needs to see them."""

from dataclasses import dataclass
from functools import lru_cache

from graphcat.store import tally, taxonomies
from graphcat.store.database import Database
from graphcat.store.marker import marker_of


@dataclass
class Branch:
    id: str
    name: str
    path: str
    parent: str | None  # the one on its path
    description: str
    synonyms: tuple[str, ...]
    examples: tuple[str, ...]
    matched_as: str  # the name that does the matching
    merged: list[str]  # the names of the categories that were merged into it
    documents: int  # in it or below it


def tree(db: Database, name: str | None) -> list[Branch]:
    marker = marker_of(db)
    revision = marker.gc_documents + marker.gc_tags + marker.gc_answers
    return _tree(db, taxonomies.choose(db, name).name, revision)


@lru_cache(2)
def _tree(db: Database, name: str, revision: str) -> list[Branch]:
    taxonomy = taxonomies.load(db, name)
    counts, matching = tally.rolled_up(db, taxonomy), taxonomy.matching
    return [
        Branch(
            id,
            category.name,
            taxonomy.path[id],
            taxonomy.parent[id],
            category.description,
            category.synonyms,
            category.examples,
            matching[id].name,
            sorted(taxonomy.labels.get(p, matching[p].name) for p in taxonomy.parts([id]) - {id}),
            counts[id],
        )
        for id, category in taxonomy.categories.items()
    ]
