"""What was learnt, and what remote sources replied."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from graphcat.batches import batched
from graphcat.options import MODEL_VERSION
from graphcat.store.database import Database

_PART_BYTES = 8_000_000


@dataclass(frozen=True)
class Note:
    """Describes a stored model, and can be read without it."""

    stamp: str  # a hash of all that it was computed from


_Note = TypeVar("_Note", bound=Note)


@dataclass(frozen=True)
class Slot(Generic[_Note]):
    """Holds one packed model, in parts, for a taxonomy or (with no owner) for the workspace."""

    db: Database
    note_type: type[_Note]
    kind: str
    owner: str = ""

    def note(self) -> _Note | None:
        """None if there is no model, or only one that another version of graphcat stored."""
        return self._note(self._read(data=False))

    def load(self) -> tuple[_Note, bytes] | None:
        rows = self._read(data=True)
        note = self._note(rows)
        return (note, b"".join(row["data"] for row in rows)) if note else None

    def holds(self, stamp: str) -> bool:
        note = self.note()
        return bool(note and note.stamp == stamp)

    def save(self, note: _Note, data: bytes) -> None:
        where = {"kind": self.kind, "owner": self.owner, "stamp": f"{note.stamp} {MODEL_VERSION}"}
        starts = range(0, len(data), _PART_BYTES)
        for part, start in enumerate(starts):
            self.db.write(
                "write_model_part", part=part, data=data[start : start + _PART_BYTES], **where
            )
        about = json.dumps(asdict(note) | {"version": MODEL_VERSION})
        self.db.write("switch_model", parts=len(starts), about=about, **where)

    def clear(self) -> None:
        if self._read(data=False):
            where = {"kind": self.kind, "owner": self.owner, "stamp": ""}
            self.db.write("switch_model", parts=0, about=None, **where)

    def _read(self, *, data: bool) -> list[dict[str, Any]]:
        return self.db.read("read_model", kind=self.kind, owner=self.owner, data=data)

    def _note(self, rows: list[dict[str, Any]]) -> _Note | None:
        about = json.loads(rows[0]["about"]) if rows else {}
        return self.note_type(**about) if about.pop("version", 1) == MODEL_VERSION else None


@dataclass(frozen=True)
class StoredReplies:
    db: Database

    def forget(self, source: str) -> None:
        limit = 2000
        while self.db.write("forget_replies", source=source, limit=limit)[0]["deleted"] == limit:
            pass

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        rows = (
            row for some in batched(keys, 5000) for row in self.db.read("read_replies", keys=some)
        )
        return {row["key"]: json.loads(row["value"]) for row in rows}

    def put(self, source: str, replies: dict[str, Any]) -> None:
        rows = [{"key": key, "value": json.dumps(value)} for key, value in replies.items()]
        for batch in batched(rows, weight=lambda row: len(row["value"])):
            self.db.write("write_replies", source=source, rows=batch)
