"""Keyword nodes, and each document's network."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from graphcat.batches import batched
from graphcat.store import documents
from graphcat.store.database import Database, Row, Transaction

Keyword = tuple[str, str, int]  # key, name, hits
Edge = tuple[str, str, float, float]
Ranks = dict[str, tuple[float, int | None]]  # each key's PageRank, and its place in the sequence


@dataclass(frozen=True)
class Network:
    id: str
    hash: str
    weights: dict[str, float]
    edges: list[Edge]


def write_networks(
    db: Database,
    stamp: str,
    keywords: Iterable[Keyword],
    networks: Sequence[Network],
    rank: Callable[[Iterable[str], Sequence[Edge]], Ranks],
) -> None:
    """Store the networks, extract each again as a subgraph, and store what `rank` makes of it."""
    words = sorted(keywords)

    def work(tx: Transaction) -> None:
        ids = documents.unchanged(tx, {network.id: network.hash for network in networks})
        kept = set(ids)
        current = [network for network in networks if network.id in kept]
        tx.drop("network_edges", ids=ids)
        tx.run("merge_keywords", keywords=words, mentioned=True)
        tx.run("write_networks", stamp=stamp, rows=list(map(_row, current)))
        edges = dict(tx.run("read_networks", ids=ids)[0]["networks"])
        rows = [{"id": n.id, "ranks": rank(n.weights, edges.get(n.id, []))} for n in current]
        tx.run("write_sequences", rows=rows)

    db.transact(work)


def _row(network: Network) -> dict[str, Any]:
    place = {key: i for i, key in enumerate(network.weights)}
    return {
        "id": network.id,
        "keys": list(network.weights),
        "weights": list(network.weights.values()),
        "edges": [(place[m], place[n], gcd, bb) for m, n, gcd, bb in network.edges],
    }


def read(db: Database, ids: Iterable[str]) -> Iterator[Row]:
    for batch in batched(ids):
        yield from db.read("read_keywords", ids=batch)


def sweep(db: Database) -> None:
    """Delete the keywords that nothing refers to."""
    limit = 20_000
    while db.write("sweep_keywords", limit=limit)[0]["deleted"] == limit:
        pass
