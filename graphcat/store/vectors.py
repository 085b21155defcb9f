"""The vector index, and the documents that are nearest to a vector."""

from collections.abc import Sequence

from graphcat.store.database import Database, Row
from graphcat.store.statements import statement

_NAME = "graphcat_meaning"


def _index(db: Database) -> Row | None:
    """graphcat's own, or one that a user made on the same property before there was one."""
    wanted = "VECTOR", [db.prefix + "Document"], ["embedding"]
    return next(
        (i for i in db.read("list_indexes") if (i["type"], i["on"], i["properties"]) == wanted),
        None,
    )


def ready_index(db: Database) -> str | None:
    index = _index(db)
    return index["name"] if index and index["state"] == "ONLINE" else None


def build_index(db: Database) -> None:
    """Neo4j fills it in the background. Until then, searches compare every document."""
    if not _index(db):
        db.change_schema(statement("create_vector_index"))


def drop_index(db: Database) -> None:
    db.drop_index(db.prefix + _NAME)


def embedders(db: Database) -> dict[str | None, int]:
    """How many documents each has embedded. Under None are those with no vector."""
    return {row["embedder"]: row["documents"] for row in db.read("embedders")}


def nearest_by_index(
    db: Database, index: str, embedder: str, vector: list[float], limit: int
) -> dict[str, float]:
    """Cosines by document id, the nearest first. The index may miss a few."""
    return dict(
        db.read("nearest_by_index", index=index, embedder=embedder, vector=vector, limit=limit)[0][
            "nearest"
        ]
    )


def nearest_exactly(
    db: Database, ids: Sequence[str] | None, embedder: str, vector: list[float], limit: int
) -> dict[str, float]:
    return dict(
        db.read("nearest_exactly", ids=ids, embedder=embedder, vector=vector, limit=limit)[0][
            "nearest"
        ]
    )
