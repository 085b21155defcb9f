"""Recognises an ingest that only adds rows, which can then be stored a part at a time.

Any other ingest is planned as a whole, with a sketch of every row in memory.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from graphcat.identity.catalog import Source, Stored
from graphcat.identity.records import Incoming


def new_rows(stored: Stored, parts: Iterable[Sequence[Incoming]]) -> list[bool] | None:
    """Whether each row is new. The others are stored just as they are.

    None if a row might be an edit, a copy or a move of a document from another row.
    """
    is_new: list[bool] = []
    settled, numbers = Counter[Source](), dict[Source, int]()
    ids, bodies, sources = array("q"), array("q"), array("q")  # hashes take less room than texts
    for rows in parts:
        if any(r.incomplete or not (r.layout and r.layout.has_text) for r in rows):
            return None
        known = {sketch.id: sketch for sketch in stored.find("ids", [r.sketch.id for r in rows])}
        fresh: dict[str, Source] = {}
        for row in rows:
            sketch, old = row.sketch, known.get(row.sketch.id)
            if old and old._replace(bytes=sketch.bytes, corrected=False) != sketch:
                return None
            is_new.append(not old)
            settled[sketch.source] += bool(old)
            if not row.is_blank or sketch.naming == "column":
                ids.append(hash(sketch.id))
            if not row.is_blank:
                bodies.append(hash(sketch.body))
                sources.append(numbers.setdefault(sketch.source, len(numbers)))
                fresh |= {} if old else {sketch.body: sketch.source}
        if any(copy.source != fresh[copy.body] for copy in stored.find("bodies", list(fresh))):
            return None
    are_apart = np.diff(np.sort(ids)).all() and _each_in_one_source(bodies, sources)
    all_stay = all(stored.count(*source) == count for source, count in settled.items())
    return is_new if are_apart and all_stay else None


def _each_in_one_source(bodies: "array[int]", sources: "array[int]") -> bool:
    order = np.argsort(bodies)
    is_repeated = np.diff(np.asarray(bodies)[order]) == 0
    return not np.diff(np.asarray(sources)[order])[is_repeated].any()
