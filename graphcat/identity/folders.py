"""Follows folders that were moved, or that are seen from another folder or machine."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from graphcat.identity.catalog import Catalog
from graphcat.identity.pairing import likeness_of
from graphcat.identity.records import Incoming, Slot

_COPIES = 3  # of one text are enough to say where it was


def follow_places(catalog: Catalog, root: str, rows: Sequence[Incoming]) -> None:
    """A path from another place is this one only if most of its documents are these."""
    matched: dict[str, dict[Incoming, Slot]] = defaultdict(dict)
    foreign = {place for place, _ in catalog.by_source} - {catalog.place}
    for place in foreign:
        namesakes = {}
        for row in rows:
            copies = (s for s in catalog.by_body[row.sketch.body] if s.now.place == place)
            if copy := next(copies, None):
                matched[place][row] = copy
            elif not row.layout and (found := catalog.by_source.get((place, row.sketch.file))):
                namesakes[row] = next(iter(found))
        old = catalog.openings(list(namesakes.values()))
        likeness = likeness_of(catalog, old, rows)
        for (row, slot), before in zip(namesakes.items(), old, strict=True):
            if likeness.is_edit(before.text, catalog.opening(row).text):
                matched[place][row] = slot
    for place, pairs in matched.items():
        under = catalog.under(root, place)
        if 2 * len(pairs) > min(len(rows), len(under) or catalog.stored.count(place, None)):
            for slot in {*pairs.values(), *(under if 2 * len(pairs) > len(under) else ())}:
                catalog.change(slot, place=catalog.place)


def follow_folders(catalog: Catalog, rows: Sequence[Incoming]) -> None:
    """Where most of a folder that is gone has turned up elsewhere, all of it has moved there."""
    files = Counter[tuple[str, str]]()
    for row in rows:
        copies = islice(catalog.by_body[row.sketch.body], _COPIES)
        sources = {slot.now.source for slot in copies}
        if row.sketch.source not in sources:
            files.update(
                (file, row.sketch.file) for place, file in sources if place == catalog.place
            )
    moves = Counter[tuple[str, str]]()
    for (old, new), count in files.items():
        if move := _moved_folder(catalog, old, new):
            moves[move] += count
    for (old, new), count in moves.most_common(20):
        slots = catalog.under(old, catalog.place)
        if 2 * count > len(slots):
            targets = {s: (new + s.now.file.removeprefix(old)).removeprefix("./") for s in slots}
            catalog.fetch("files", targets.values())
            free = {file for file in targets.values() if not catalog.by_source[catalog.place, file]}
            for slot, file in targets.items():
                if file in free:
                    catalog.change(slot, file=file)


def _moved_folder(catalog: Catalog, old: str, new: str) -> tuple[str, str] | None:
    """The outermost folder that is gone, and below which the two paths are the same."""
    before, after, found = old.split("/")[:-1], new.split("/")[:-1], None
    while before and catalog.is_gone((catalog.place, "/".join(before))):
        found = "/".join(before), "/".join(after) or "."
        if not after or before.pop() != after.pop():
            break
    return found
