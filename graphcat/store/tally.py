"""Counts of a taxonomy's tags. A large collection keeps them, as counting reads every document.

They are kept only while every document with a tag or a mark was scored by the same run. A write
that does not bring them up to date removes them. A change made in Cypher shows in the number of
edges, which Neo4j knows without counting.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from graphcat.corrections import StoredTag
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marker import revisions
from graphcat.store.marks import mark_prefix
from graphcat.taxonomy import Taxonomy

LARGE = 20_000  # documents
_PARTS = ("documents", "tags", "answers")

Run = Callable[..., list[Row]]


@dataclass
class Tally:
    stamp: str
    scored: int
    counts: Counter[str | None]  # documents in or below each category; under None, with any tag
    is_right: bool = True

    def move(self, taxonomy: Taxonomy, old: Sequence[StoredTag], new: Sequence[StoredTag]) -> None:
        """One document's tags have changed."""
        _add(self.counts, taxonomy, (tag.id for tag in old), -1)
        _add(self.counts, taxonomy, (tag.id for tag in new), 1)


def _add(counts: Counter[str | None], taxonomy: Taxonomy, tags: Iterable[str], n: int) -> None:
    if ids := taxonomy.with_ancestors(tags):
        counts.update(dict.fromkeys((None, *ids), n))


def kept(run: Run, name: str) -> Tally | None:
    return _if_current(run, name, _saved(run, name))


def _saved(run: Run, name: str) -> str | None:
    return next((row["tally"] for row in run("read_tally", taxonomy=name)), None)


def _if_current(run: Run, name: str, saved: str | None) -> Tally | None:
    if not saved:
        return None
    stamp, scored, counts, edges = json.loads(saved)
    return Tally(stamp, scored, Counter(dict(counts))) if edges == _edges(run, name) else None


def _edges(run: Run, name: str) -> int:
    return int(run("count_tag_edges", taxonomy=name)[0]["edges"])


def _save(tx: Transaction, name: str, tally: Tally) -> None:
    counts = sorted((+tally.counts).items(), key=str)
    saved = json.dumps([tally.stamp, tally.scored, counts, _edges(tx.run, name)])
    tx.run("set_taxonomy", taxonomy=name, properties={"gc_tally": saved})


@contextmanager
def following(tx: Transaction, name: str) -> Iterator[Tally | None]:
    """For a block that writes tags. It updates the tally, or says that it is not right."""
    saved = _saved(tx.run, name)
    tally = _if_current(tx.run, name, saved)
    yield tally
    if tally and tally.is_right:
        _save(tx, name, tally)
    elif saved:
        tx.run("set_taxonomy", taxonomy=name, properties={"gc_tally": None})


def rolled_up(db: Database, taxonomy: Taxonomy) -> Counter[str | None]:
    """Documents in or below each category; under None, those with any tag."""
    if tally := kept(db.read, taxonomy.name):
        return tally.counts
    counts = Counter[str | None]()
    for ids, documents in db.read("tag_sets", taxonomy=taxonomy.name)[0]["sets"]:
        _add(counts, taxonomy, ids, documents)
    return counts


def progress_of(db: Database, taxonomy: str, stamp: str) -> tuple[int, int]:
    """How many documents were scored under this stamp, and how many of those have no tag."""
    if tally := kept(db.read, taxonomy):
        return (tally.scored, tally.scored - tally.counts[None]) if tally.stamp == stamp else (0, 0)
    row = db.read("taxonomy_counts", taxonomy=taxonomy, prefix=mark_prefix(taxonomy, stamp))[0]
    return row["scored"], row["untagged"]


def keep(db: Database, taxonomy: Taxonomy, stamp: str, documents: int) -> None:
    """Counts a large collection once, if all of it is scored and nothing changes meanwhile."""
    name = taxonomy.name
    if (known := kept(db.read, name)) and known.scored == documents:
        return
    if known:  # documents have come meanwhile, or were deleted in Cypher
        db.write("set_taxonomy", taxonomy=name, properties={"gc_tally": None})
    if documents < LARGE:
        return
    before = revisions(db.read, *_PARTS)
    tally = Tally(stamp, progress_of(db, name, stamp)[0], rolled_up(db, taxonomy))

    def work(tx: Transaction) -> None:
        total = tx.run("count_documents")[0]["documents"]
        if total == tally.scored and revisions(tx.run, *_PARTS) == before:
            _save(tx, name, tally)

    db.transact(work)
