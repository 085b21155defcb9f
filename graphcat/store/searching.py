"""The full-text index."""

from graphcat.store.database import Database


def matching_ids(db: Database, lucene: str) -> list[str]:
    """All of them, the best first, so that no filter can miss one."""
    return db.read("search_documents", query=lucene)[0]["ids"]
