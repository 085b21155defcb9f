"""Finds the documents that hold some words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from graphcat.store import documents
from graphcat.store.database import Database
from graphcat.store.marker import marker_of
from graphcat.store.searching import matching_ids
from graphcat.text.searches import Search

CLOSEST = 100  # documents that a list shows of a search by meaning


class Found(NamedTuple):
    typed: str
    ids: Sequence[str]  # the best first
    pattern: re.Pattern[str]  # finds the words in a text


def search(db: Database, typed: str) -> Found | None:
    """None where nothing was typed."""
    if not typed.strip():
        return None
    marker = marker_of(db)
    return _search(db, typed, marker.language or marker.detected or "en", marker.gc_documents)


@lru_cache(8)
def _search(db: Database, typed: str, language: str, revision: str) -> Found:
    """If nothing has these very words, the last may not be typed in full. An id finds its own."""
    asked = Search.of(typed, language)
    ids = matching_ids(db, asked.lucene)
    named = list(documents.existing(db, [typed.strip()]))
    if not (ids or named) and (longer := Search.of(typed, language, unfinished=True)) != asked:
        asked, ids = longer, matching_ids(db, longer.lucene)
    return Found(typed.strip(), list(dict.fromkeys(named + ids)), asked.pattern)
