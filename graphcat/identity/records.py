"""Documents without their texts: those that are stored, and those that are being read."""

import pickle
import tempfile
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from graphcat.digests import digest
from graphcat.documents.record import Document, Layout, Naming


class Sketch(NamedTuple):
    id: str
    naming: Naming
    place: str  # where `file` is seen from; empty for the folder that holds the workspace
    file: str
    hash: str  # of the title and text
    body: str  # of the text alone
    row: str  # of the other columns
    cells: str | None  # of the row as it was read
    title: str  # its opening
    length: int  # of the text
    bytes: int
    corrected: bool = False

    @classmethod
    def of(cls, d: Document, place: str) -> "Sketch":
        hashes = d.text_hash, d.body_hash, digest(d.fields), d.cells or None
        return cls(d.id, d.naming, place, d.file, *hashes, d.title[:200], len(d.text), d.weight)

    @property
    def source(self) -> tuple[str, str]:
        return self.place, self.file


@dataclass
class Content:
    title: str
    text: str
    fields: dict[str, Any]
    additions: dict[str, Any] = field(default_factory=dict)  # properties set in Cypher


class Spool:
    """Keeps texts on disk while an ingest is planned."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(50_000_000)  # noqa: SIM115 (see `close`)

    def put(self, content: Content) -> int:
        offset = self._file.seek(0, 2)
        pickle.dump(content, self._file)
        return offset

    def get(self, offset: int) -> Content:
        self._file.seek(offset)
        return pickle.load(self._file)

    def close(self) -> None:
        self._file.close()


@dataclass(eq=False, slots=True)
class Incoming:
    sketch: Sketch
    layout: Layout | None
    offset: int  # in the spool
    incomplete: bool = False
    replaces: bool = False  # nothing of the earlier document is carried over

    @property
    def has_text(self) -> bool:
        return bool(self.sketch.length) and not self.incomplete

    @property
    def is_blank(self) -> bool:
        return not (self.sketch.length or self.sketch.title)

    def over(self, old: Content | None, new: Content) -> Content:
        """The document after this update. A text is never replaced by none, nor by a part."""
        if old is None:
            return new
        if self.replaces:
            return replace(new, additions=old.additions)
        restated = self.layout.columns if self.layout else ()
        fields = {name: value for name, value in old.fields.items() if name not in restated}
        text = new.text if self.has_text else old.text or new.text
        title = new.title or (old.title if old.title != text else "")
        return Content(title, text, fields | new.fields, old.additions)


@dataclass(eq=False, slots=True)
class Slot:
    """One document: as it is stored, if it is, and as the plan leaves it."""

    stored: Sketch | None
    now: Sketch
    updates: list[Incoming] = field(default_factory=list)
    rewritten: bool = False  # its text is not the one that its corrections were made for
