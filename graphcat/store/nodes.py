"""The user's own nodes: reading them, and linking each to the document that holds its text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from neo4j.graph import Node

from graphcat.batches import batched
from graphcat.digests import digest
from graphcat.errors import InputError
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marker import marker_of, note
from graphcat.store.statements import is_cypher
from graphcat.store.values import plain

PLACE = "graph"  # stands where a document from a file has that file's place
_READ_ONLY = "graphcat only reads your graph, so leave that out."


def rows_of(db: Database, query: str) -> Iterator[Row]:
    return map(plain, db.stream(query, {}, write=False, if_it_writes=_READ_ONLY))


def source_of(chosen: str) -> str:
    """What stands for a label or a query where a document from a file has that file's name."""
    return f"query {digest(chosen.split())[:8]}" if is_cypher(chosen) else f"(:{_label(chosen)})"


def _label(chosen: str) -> str:
    label = chosen.removeprefix(":").strip("`")
    if not label or {"`", "\\"} & set(label) or re.match(r"(?i)\s*match\s*\(", label):
        raise InputError(
            f"'{chosen}' is no label. Give one such as Product, or a query with RETURN."
        )
    return label


def remembered(db: Database | None) -> dict[str, Row]:
    """For each source, the properties that gave the id, title and text, and the ids' prefix."""
    return dict(json.loads(marker_of(db).nodes or "{}"))


def remember(db: Database, source: str, roles: Row) -> None:
    note(db, nodes=json.dumps(remembered(db) | {source: roles}))


def read(db: Database, chosen: str) -> Iterator[tuple[str, Row]]:
    """Each node's element id, and its properties with the query's other columns.

    `chosen` is a label, or a query whose first column of nodes holds them.
    """
    if not is_cypher(chosen):
        chosen = f"MATCH (node:`{_label(chosen)}`) RETURN node"
    column = None
    for row in db.stream(chosen, {}, write=False, if_it_writes=_READ_ONLY):
        column = column or next((c for c, value in row.items() if isinstance(value, Node)), None)
        node = row.pop(column) if column else None
        if not isinstance(node, Node):
            raise InputError(
                "Every row must hold one of the nodes themselves, in the same column, as in "
                "MATCH (p:Product) RETURN p, p.sku AS id, p.description AS text."
            )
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
        tx.run("forget_tallies")
        tx.revise("tags")

    for batch in batched(nodes):
        db.transact(partial(work, ids=batch))
