"""The full-text index."""

from graphcat.store.database import Database
from graphcat.text.searches import Search


def matching_ids(db: Database, search: Search) -> list[str]:
    """All of them, the best first, so that no filter can miss one."""
    return db.read("search_documents", query=search.lucene)[0]["ids"]
