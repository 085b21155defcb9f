"""The user's own nodes: reading them, and linking each to the document that holds its text."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from neo4j.graph import Node

from graphcat.batches import batched
from graphcat.errors import InputError
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.statements import is_cypher
from graphcat.store.values import plain

PLACE = "graph"  # stands where a document from a file has that file's place
_READ_ONLY = "graphcat only reads your graph, so leave that out."


def rows_of(db: Database, query: str) -> Iterator[Row]:
    return map(plain, db.stream(query, {}, write=False, if_it_writes=_READ_ONLY))


def read(db: Database, chosen: str) -> Iterator[tuple[str, Row]]:
    """Each node's element id, and its properties with the query's other columns.

    `chosen` is a label, or a query whose first column of nodes holds them.
    """
    if not is_cypher(chosen):
        label = chosen.removeprefix(":").strip("`")
        if not label or {"`", "\\"} & set(label):
            raise InputError(
                f"'{chosen}' is no label. Give one such as Product, or a query with RETURN."
            )
        chosen = f"MATCH (node:`{label}`) RETURN node"
    for row in db.stream(chosen, {}, write=False, if_it_writes=_READ_ONLY):
        column = next((name for name, value in row.items() if isinstance(value, Node)), None)
        if column is None:
            raise InputError(
                "The query must return the nodes themselves, as in "
                "MATCH (p:Product) RETURN p, p.sku AS id, p.description AS text."
            )
        node: Any = row.pop(column)
        if not ({"gc_id", "gc_key", "gc_taxonomy", "gc_name"} & node.keys()):  # graphcat's own
            yield node.element_id, plain(dict(node.items()) | row)


def links(db: Database) -> dict[str, str | None]:
    """The node of each document that came from one, or None if it has been deleted."""
    return dict(db.read("read_node_links", place=PLACE)[0]["pairs"])


def link(db: Database, nodes: Mapping[str, str]) -> None:
    """Takes each document's node. Its tags leave any earlier one."""

    def work(tx: Transaction, ids: Sequence[str]) -> None:
        tx.drop("tag_edges", taxonomy=None, ids=ids)
        tx.drop("node_links", ids=ids)
        tx.run("write_node_links", pairs=[(id, nodes[id]) for id in ids])
        tx.revise("tags")

    for batch in batched(nodes):
        db.transact(partial(work, ids=batch))
