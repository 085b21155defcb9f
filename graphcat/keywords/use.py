"""How much a category uses a keyword."""

from typing import NamedTuple


class Used(NamedTuple):
    key: str
    name: str
    documents: float  # of a category, that have it as a keyword
    hits: int  # all documents that hold it
