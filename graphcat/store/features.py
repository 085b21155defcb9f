"""Wetzker's category vectors as FEATURE edges, and their propagation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from graphcat.batches import batched
from graphcat.progress import Advance
from graphcat.store.database import Database, Transaction
from graphcat.store.keywords import Keyword
from graphcat.taxonomy import Taxonomy

_EDGES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Profile:
    terms: Mapping[str, float]
    pages: Sequence[str] = ()
    titles: Sequence[str] = ()


def write(
    db: Database,
    taxonomy: Taxonomy,
    profiles: Mapping[str, Profile],
    keyword: Callable[[str], Keyword],
    advance: Advance,
) -> None:
    """Replace every category's own vector. One that has no profile is left with none."""

    def work(tx: Transaction, ids: list[str]) -> None:
        found = {id: profiles.get(id, Profile({})) for id in ids}
        rows = [
            {
                "id": id,
                "leaf": not taxonomy.children[id],
                "terms": [(term, round(weight, 6)) for term, weight in profile.terms.items()],
                "pages": list(profile.pages),
                "titles": list(profile.titles),
            }
            for id, profile in found.items()
        ]
        terms = sorted({term for profile in found.values() for term in profile.terms})
        tx.drop("feature_edges", taxonomy=taxonomy.name, ids=ids)
        tx.run("merge_keywords", keywords=list(map(keyword, terms)), mentioned=False)
        tx.run("write_features", taxonomy=taxonomy.name, rows=rows)

    longest = max([50, *(len(profile.terms) for profile in profiles.values())])
    for ids in batched(taxonomy.ids, _EDGES_AT_ONCE // longest):
        db.transact(partial(work, ids=ids))
        advance(len(ids))


def propagate(db: Database, taxonomy: Taxonomy, keep: int) -> None:
    """Deepest parents first, so that each finds its children finished."""
    parents = [id for id in taxonomy.ids if taxonomy.children[id]]
    for level in sorted({taxonomy.level[id] for id in parents}, reverse=True):
        on_level = (id for id in parents if taxonomy.level[id] == level)
        for ids in batched(on_level, max(1, _EDGES_AT_ONCE // keep)):
            db.write("propagate", taxonomy=taxonomy.name, ids=ids, keep=keep)


def propagated(
    db: Database, taxonomy: Taxonomy, limit: int = 10**6, only: Sequence[str] | None = None
) -> dict[str, list[tuple[str, str, float]]]:
    """Each category's heaviest terms: key, name and propagated weight."""
    return {
        row["id"]: row["terms"]
        for ids in batched(only or taxonomy.ids, 500)
        for row in db.read("read_features", taxonomy=taxonomy.name, ids=ids, limit=limit)
    }


def pages(db: Database, name: str) -> dict[str, list[str]]:
    """The pages that each category learnt from, as people would name them."""
    return {
        row["id"]: [
            f"{title} ({address})" if title else address
            for address, title in zip(row["pages"], row["titles"], strict=True)
        ]
        for row in db.read("read_pages", taxonomy=name)
    }
