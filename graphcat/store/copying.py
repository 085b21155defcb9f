"""Copies a whole graph into an empty database, value by value.

Neo4j's files keep what was deleted until the room is used again. Such a copy holds only what a
query can see. Nothing is written to match old nodes with new ones, as even a removed property
leaves its name behind; the pairs are held in memory.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import neo4j
import numpy as np

from graphcat.errors import ServerError
from graphcat.progress import Advance, Progress
from graphcat.store.database import Database
from graphcat.store.prefixes import workspaces
from graphcat.store.statements import statement

BATCH_BYTES = 8_000_000  # larger batches are no faster, and the server's heap is 1 GB
_VALUE_BYTES = 40  # about what the server spends on holding any value
_MOST_DIMENSIONS = 4096  # Neo4j's limit for a vector

Row = dict[str, Any]


def copy_graph(source: str, target: str, auth: tuple[str, str], progress: Progress) -> None:
    """Nobody may write to either server meanwhile."""
    with closing(Database(source, auth, "neo4j")) as db:
        prefixes = list(workspaces(db))
        stale = [db.under(prefix).read("stale_elements")[0] for prefix in prefixes]
    options: Row = {"auth": auth, "notifications_min_severity": "OFF", "telemetry_disabled": True}
    try:
        with (
            neo4j.GraphDatabase.driver(source, **options) as reader,
            neo4j.GraphDatabase.driver(target, **options) as writer,
            reader.session(database="neo4j", default_access_mode=neo4j.READ_ACCESS) as old,
            writer.session(database="neo4j") as new,
        ):
            total = sum(_run(old, "size").single(strict=True).values())
            with progress.step("Copying the graph", total) as advance:
                _copy_elements(
                    old, new, stale, {prefix + "Graphcat" for prefix in prefixes}, advance
                )
            with progress.step("Building indexes"):
                _copy_schema(old, new)
    except (neo4j.exceptions.Neo4jError, neo4j.exceptions.DriverError) as error:
        cause = str(getattr(error, "message", None) or error).split("\n")[0][:400].rstrip(".")
        raise ServerError(
            f"Copying the graph failed: {cause}. Nothing changed; put that right and run again."
        ) from error


def _run(session: neo4j.Session, name: str, /, **given: Any) -> neo4j.Result:
    return session.run("CYPHER 5\n" + statement(name, "copy"), given)


def _copy_elements(
    old: neo4j.Session, new: neo4j.Session, stale: list[Row], markers: set[str], advance: Advance
) -> None:
    stale_nodes = {id for found in stale for id in found["nodes"]}
    stale_relationships = {id for found in stale for id in found["relationships"]}
    ids: dict[str, str] = {}

    def nodes() -> Iterator[Row]:
        for id, labels, properties in _run(old, "read_nodes"):
            if markers.intersection(labels):
                properties = [entry for entry in properties if entry[0] != "residue"]
            if id not in stale_nodes:
                yield {"id": id, "labels": labels} | _by_kind(properties)

    def relationships() -> Iterator[Row]:
        for id, type, start, end, properties in _run(old, "read_relationships"):
            if not (id in stale_relationships or start in stale_nodes or end in stale_nodes):
                yield {"type": type, "start": ids[start], "end": ids[end]} | _by_kind(properties)

    sent = {"nodes": 0, "relationships": 0}
    for rows in _batches(nodes()):
        ids.update((row["old"], row["new"]) for row in _run(new, "write_nodes", rows=rows))
        sent["nodes"] += len(rows)
        advance(len(rows))
    for rows in _batches(relationships()):
        _run(new, "write_relationships", rows=rows).consume()
        sent["relationships"] += len(rows)
        advance(len(rows))
    if (made := _run(new, "size").data()[0]) != sent:
        raise ServerError(f"The copy holds {made}, not {sent}. Nothing changed; run again.")


def _copy_schema(old: neo4j.Session, new: neo4j.Session) -> None:
    wanted = [cypher for name in ("constraints", "indexes") for _, cypher in _run(old, name)]
    # A new database comes with two look-up indexes, which a user may have dropped or renamed.
    for name, cypher in list(_run(new, "indexes")):
        if cypher in wanted:
            wanted.remove(cypher)
        else:
            _run(new, "drop_index", name=name).consume()
    for cypher in wanted:
        new.run(cypher).consume()
    _run(new, "await_indexes").consume()


def _by_kind(properties: list[list[Any]]) -> Row:
    """Properties, grouped by how they must be written to keep their types."""
    plain, dates, vectors = {}, [], []
    for key, value, date_type in properties:
        if date_type:
            texts = value if isinstance(value, list) else [value]
            dates.append({"key": key, "type": date_type, "texts": texts})
        elif _is_float32_vector(value):
            vectors.append({"key": key, "value": value})
        else:
            plain[key] = value
    return {"plain": plain, "dates": dates, "vectors": vectors}


def _is_float32_vector(value: Any) -> bool:
    """Cypher shows all floats as 64-bit, so a list is narrowed wherever that changes no value."""
    if not (isinstance(value, list) and 0 < len(value) <= _MOST_DIMENSIONS):
        return False
    if not isinstance(value[0], float):
        return False
    wide = np.array(value)
    with np.errstate(over="ignore", under="ignore"):
        return bool(np.isfinite(wide).all() and (wide.astype(np.float32) == wide).all())


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    filled = 0
    for row in rows:
        size = _size(row)
        if batch and filled + size > BATCH_BYTES:
            yield batch
            batch, filled = [], 0
        batch.append(row)
        filled += size
    if batch:
        yield batch


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return sum(len(key) + _size(item) for key, item in value.items()) + _VALUE_BYTES
    if isinstance(value, list):
        if value and isinstance(value[0], int | float):
            return _VALUE_BYTES * len(value)
        return sum(map(_size, value)) + _VALUE_BYTES
    if isinstance(value, str):
        return len(value) * (1 if value.isascii() else 4) + _VALUE_BYTES
    return (len(value) if isinstance(value, bytes | bytearray) else 0) + _VALUE_BYTES
