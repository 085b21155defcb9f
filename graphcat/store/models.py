"""What was learnt, and what remote sources answered."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graphcat.batches import batched
from graphcat.store.database import Database

_PART_BYTES = 8_000_000


@dataclass(frozen=True)
class Slot:
    """Holds one packed model, in parts, for a taxonomy or (with no owner) for the workspace."""

    db: Database
    kind: str
    owner: str = ""

    def about(self) -> dict[str, Any]:
        """The notes saved with the model, its `stamp` among them; empty if there is none."""
        rows = self.db.read("read_model", kind=self.kind, owner=self.owner, data=False)
        return json.loads(rows[0]["about"]) if rows else {}

    def load(self) -> tuple[dict[str, Any], bytes]:
        rows = self.db.read("read_model", kind=self.kind, owner=self.owner, data=True)
        return json.loads(rows[0]["about"]), b"".join(row["data"] for row in rows)

    def save(self, data: bytes, stamp: str, **about: Any) -> None:
        where = {"kind": self.kind, "owner": self.owner, "stamp": stamp}
        starts = range(0, len(data), _PART_BYTES)
        for part, start in enumerate(starts):
            self.db.write(
                "write_model_part", part=part, data=data[start : start + _PART_BYTES], **where
            )
        notes = json.dumps(about | {"stamp": stamp})
        self.db.write("switch_model", parts=len(starts), about=notes, **where)


def classifier_slot(db: Database, taxonomy: str) -> Slot:
    return Slot(db, "classifier", taxonomy)


@dataclass(frozen=True)
class StoredAnswers:
    db: Database

    def forget(self, source: str) -> None:
        limit = 2000
        while self.db.write("forget_answers", source=source, limit=limit)[0]["deleted"] == limit:
            pass

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        rows = (
            row for some in batched(keys, 5000) for row in self.db.read("read_answers", keys=some)
        )
        return {row["key"]: json.loads(row["value"]) for row in rows}

    def put(self, source: str, answers: dict[str, Any]) -> None:
        rows = [{"key": key, "value": json.dumps(value)} for key, value in answers.items()]
        for batch in batched(rows, weight=lambda row: len(row["value"])):
            self.db.write("write_answers", source=source, rows=batch)
