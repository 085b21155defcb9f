"""The store as an ingest would leave it. Only the documents that matter are fetched."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from graphcat.batches import batched
from graphcat.documents.archives import is_present
from graphcat.documents.finding import STANDARD_INPUT
from graphcat.identity.likeness import OPENING
from graphcat.identity.records import Content, Incoming, Sketch, Slot, Spool

Source = tuple[str, str]  # a place, and a file as it is named from there


class Stored(Protocol):
    def find(self, by: str, values: Sequence[str]) -> Iterable[Sketch]:
        """Documents by their `ids`, `bodies`, `files`, or the `folders` that their files are in."""

    def contents(self, ids: Sequence[str]) -> dict[str, Content]: ...

    def count(self, place: str, file: str | None) -> int: ...

    def size(self) -> int:
        """The documents from all places."""


class Catalog:
    def __init__(self, stored: Stored, spool: Spool, base: Path, place: str) -> None:
        self.stored, self.spool, self.base, self.place = stored, spool, base, place
        self.slots: list[Slot] = []
        self.by_id: dict[str, Slot] = {}
        # Dictionaries serve as sets that keep their order.
        self.by_body: dict[str, dict[Slot, None]] = defaultdict(dict)
        self.by_source: dict[Source, dict[Slot, None]] = defaultdict(dict)
        self._asked: dict[str, set[str]] = defaultdict(set)
        self._fetched: set[str] = set()
        self._counts: dict[Source, int] = {}
        self._numbers = Counter[str]()
        self._ahead: dict[str, Content] = {}

    def fetch(self, by: str, values: Iterable[str]) -> None:
        fresh = sorted(set(values) - self._asked[by])
        self._asked[by].update(fresh)
        for sketch in sorted(self.stored.find(by, fresh) if fresh else ()):
            if sketch.id not in self._fetched:
                self._fetched.add(sketch.id)
                self._add(Slot(sketch, sketch))

    def _add(self, slot: Slot) -> None:
        self.slots.append(slot)
        self._index(slot)

    def _index(self, slot: Slot) -> None:
        self.by_id.setdefault(slot.now.id, slot)
        self.by_body[slot.now.body][slot] = self.by_source[slot.now.source][slot] = None

    def change(self, slot: Slot, **changes: Any) -> None:
        old = slot.now
        if self.by_id.get(old.id) is slot:
            del self.by_id[old.id]
        del self.by_body[old.body][slot], self.by_source[old.source][slot]
        slot.now = old._replace(**changes)
        self._index(slot)

    def create(self, row: Incoming, id: str) -> None:
        self._add(Slot(None, row.sketch._replace(id=id), [row]))

    def update(self, slot: Slot, row: Incoming) -> None:
        """Takes all but the id. A row without text leaves the document with the file it had."""
        slot.updates.append(row)
        if row.has_text or not slot.now.length:
            kept = {"id": slot.now.id, "naming": slot.now.naming}
            self.change(slot, **row.sketch._asdict() | kept)

    def free_id(self, wanted: str) -> str:
        """The wanted id, or else the same with a number."""
        id = wanted
        while id in self.by_id:
            self._numbers[wanted] += 1
            id = f"{wanted}-{self._numbers[wanted] + 1}"
        return id

    def in_source(self, source: Source) -> list[Slot]:
        self.fetch("files", [source[1]])
        return list(self.by_source[source])

    def size(self, source: Source) -> int:
        known = len(self.by_source[source])
        if source[1] in self._asked["files"]:
            return known
        if source not in self._counts:
            self._counts[source] = self.stored.count(*source)
        return max(known, self._counts[source])

    def under(self, root: str, place: str) -> list[Slot]:
        """The documents from this file, or from any file in this folder."""
        self.fetch("files", [root])
        self.fetch("folders", ["" if is_above(root) else f"{root}/"])
        return [
            slot
            for (where, file), slots in self.by_source.items()
            if where == place and is_under(file, root)
            for slot in slots
        ]

    def is_gone(self, source: Source) -> bool:
        place, file = source
        return place == self.place and file != STANDARD_INPUT and not is_present(self.base / file)

    def read_ahead(self, slots: Iterable[Slot]) -> None:
        """Fetches in one go what many small tables would each ask for."""
        ids = [slot.stored.id for slot in slots if slot.stored]
        self._ahead = self.stored.contents(ids) if ids else {}

    def contents(self, slots: Sequence[Slot]) -> Iterator[tuple[Slot, Content | None, Content]]:
        """Each document as it is stored, and as planned."""
        for batch in batched(slots, weight=lambda s: s.stored.bytes if s.stored else 0):
            ids = [s.stored.id for s in batch if s.stored and s.stored.id not in self._ahead]
            found = ChainMap(self.stored.contents(ids) if ids else {}, self._ahead)
            for slot in batch:
                before = after = found[slot.stored.id] if slot.stored else None
                for row in slot.updates:
                    after = row.over(after, self.spool.get(row.offset))
                assert after
                yield slot, before, after

    def openings(self, slots: Sequence[Slot]) -> list[Content]:
        return [_opening(content) for _, _, content in self.contents(slots)]

    def opening(self, row: Incoming) -> Content:
        return _opening(self.spool.get(row.offset))


def _opening(content: Content) -> Content:
    fields = {name: str(value)[:100] for name, value in content.fields.items()}
    return Content(content.title[:200], content.text[:OPENING], fields)


def is_above(root: str) -> bool:
    """Whether this folder holds the one that files are named from."""
    return set(root.split("/")) <= {".", ".."}


def is_under(file: str, root: str) -> bool:
    if file == STANDARD_INPUT:
        return False
    if is_above(root):
        return not file.startswith("../" * (root.count("..") + 1))
    return file == root or file.startswith(f"{root}/")
