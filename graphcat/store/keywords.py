"""Keyword nodes, and each document's network."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.keywords.use import Used
from graphcat.records import KeywordRecord
from graphcat.store import documents
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marker import marker_of, note

Keyword = tuple[str, str, int]  # key, name, hits
Edge = tuple[str, str, float, float]
# Takes networks as their keys and edges. Gives each one's PageRanks and sequence.
Rank = Callable[[list[tuple[list[str], list[Edge]]]], Sequence[tuple[dict[str, float], list[str]]]]


@dataclass(frozen=True)
class Network:
    id: str
    hash: str
    weights: dict[str, float]
    edges: list[Edge]

    @property
    def marks(self) -> tuple[str, str]:
        """Hashes of its distances, and of its keywords and the pairs that are joined."""
        edges = sorted(self.edges)
        shape = digest(sorted(self.weights), [edge[:2] for edge in edges])
        return digest([edge[2] for edge in edges])[:12], shape[:12]


def has_network(entry: documents.Entry, stamp: str) -> bool:
    return (entry.keywords or "").startswith(stamp)


def write_networks(
    db: Database,
    stamp: str,
    keywords: Iterable[Keyword],
    networks: Sequence[Network],
    rank: Rank,
) -> None:
    """Store the networks, extract each again as a subgraph, and store what `rank` makes of it.

    A network that has kept its shape keeps its edges. If it has also kept its distances, it keeps
    its sequence, and only its weights are written.
    """
    words = sorted(keywords)

    def work(tx: Transaction) -> None:
        ids = set(documents.unchanged(tx, {network.id: network.hash for network in networks}))
        current = [network for network in networks if network.id in ids]
        marks = [(n.id, *n.marks, len(n.weights)) for n in current]
        (found,) = tx.run("stamp_networks", stamp=stamp, rows=marks)
        if found["outdated"]:
            tx.drop("network_edges", ids=found["outdated"])
        tx.run("merge_keywords", keywords=words, mentioned=True)
        kept, same = set(found["kept"]), set(found["same"])
        changed = [network for network in current if network.id not in same]
        tx.run("write_networks", rows=[_row(n) for n in changed if n.id not in kept])
        distances = [(n.id, _distances(n) if n.id in kept else {}) for n in changed]
        edges = dict(tx.run("extract_networks", rows=distances)[0]["networks"])
        ranked = rank([(list(network.weights), edges.get(network.id, [])) for network in changed])
        ranks = {network.id: _ranks(*r) for network, r in zip(changed, ranked, strict=True)}
        rows = [(n.id, n.weights, ranks.get(n.id)) for n in current]
        tx.run("write_sequences", rows=rows)

    db.transact(work, in_turn=False)


def recount_unmentioned(db: Database, keywords: Iterable[Keyword]) -> None:
    """A profile's term takes these hits, once no document mentions it any longer."""
    for batch in batched(keywords, 10_000):
        db.write("merge_keywords", keywords=batch, mentioned=False)


def _ranks(pageranks: dict[str, float], sequence: list[str]) -> Row:
    places = {key: place for place, key in enumerate(sequence, 1)}
    return {key: (pagerank, places.get(key)) for key, pagerank in pageranks.items()}


def _distances(network: Network) -> dict[str, float]:
    return {f"{m}\t{n}": gcd for m, n, gcd, _ in network.edges}


def _row(network: Network) -> dict[str, Any]:
    place = {key: i for i, key in enumerate(network.weights)}
    return {
        "id": network.id,
        "keys": list(network.weights),
        "edges": [(place[m], place[n], gcd, bb) for m, n, gcd, bb in network.edges],
    }


def count(db: Database) -> int:
    return int(db.read("count_keywords")[0]["keywords"])


def read(db: Database, ids: Iterable[str]) -> Iterator[KeywordRecord]:
    for batch in batched(ids):
        yield from cast(list[KeywordRecord], db.read("read_keywords", ids=batch))


class Mention(NamedTuple):
    key: str
    name: str
    weight: float
    pagerank: float | None
    position: int | None


def network_of(db: Database, id: str) -> tuple[list[Mention], list[Edge]]:
    mentions = [Mention(*k) for row in db.read("document_network", id=id) for k in row["keywords"]]
    return mentions, dict(db.read("read_networks", ids=[id])[0]["networks"]).get(id, [])


def mentions_of(db: Database, ids: Sequence[str]) -> dict[str, list[tuple[str, str, float, int]]]:
    """Each document's keywords: the key, the name, its weight there, and its hits."""
    return {
        id: sorted(map(tuple, found))
        for id, found in db.read("document_mentions", ids=list(ids))[0]["mentions"]
    }


def note_stop_words(db: Database, words: Iterable[str]) -> bool:
    """Says whether they differ from those that were stored."""
    wanted = sorted({words} if isinstance(words, str) else set(words))
    if is_new := wanted != list(marker_of(db).stop_words):
        note(db, stop_words=wanted or None)
    return is_new


def used_in_categories(
    db: Database, taxonomy: str, documents: int, keywords: int
) -> tuple[dict[str, list[Used]], dict[str, int]]:
    """Each category's commonest keywords, counted in that many documents, and its size."""
    rows = db.read("category_mentions", taxonomy=taxonomy, documents=documents, keywords=keywords)
    used = {
        row["id"]: [
            Used(key, name, n * max(1, row["size"] / documents), hits)
            for key, name, n, hits in row["keywords"]
        ]
        for row in rows
    }
    return used, {row["id"]: row["size"] for row in rows}


def write_of_categories(
    db: Database, taxonomy: str, stamp: str, keys: dict[str, list[str]]
) -> None:
    db.write("write_category_keywords", taxonomy=taxonomy, stamp=stamp, rows=list(keys.items()))


def of_categories(db: Database, taxonomy: str, ids: Sequence[str]) -> dict[str, list[str]]:
    return {
        r["id"]: r["names"]
        for r in db.read("read_category_keywords", taxonomy=taxonomy, ids=list(ids))
    }


def sweep(db: Database) -> None:
    """Delete the keywords that nothing refers to."""
    limit = 20_000
    while db.write("sweep_keywords", limit=limit)[0]["deleted"] == limit:
        pass


def tidy(db: Database) -> None:
    """After edges were made anew: users' properties return to them, and unused keywords go."""
    db.transact(Transaction.reattach)
    sweep(db)
