"""Remembers how each file of a taxonomy is to be read."""

import shlex
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from graphcat.errors import InputError
from graphcat.files.file import File, encoding_beside_documents
from graphcat.store import taxonomies
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.layout import Layout
from graphcat.taxonomy.reading import read_taxonomy

_HIERARCHY = {"parent_column", "level_columns", "depth_column", "by_code", "flat"}  # one at most


@dataclass
class Reading:
    """The fields of a Layout, and `encoding`, where they are not the usual."""

    path: Path
    given: dict[str, Any]
    remembered: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, path: Path, layout: Layout | None, encoding: str | None) -> "Reading":
        stated = asdict(layout or Layout()) | {"encoding": encoding}
        return cls(path, {k: v for k, v in stated.items() if v or (k, v) == ("header_row", 0)})

    def recall(self, db: Database, name: str | None, source: tuple[str, str]) -> None:
        stored = taxonomies.listed(db)
        names = [n for n, row in stored.items() if (row.place, row.file) == source]
        stem = File.at(self.path).stem
        name = name or (stem if stem in stored else next(iter(names), ""))
        known = taxonomies.readings(db, name).get(self.path.name, {})
        overruled = self.given.keys() | (_HIERARCHY if _HIERARCHY & self.given.keys() else set())
        self.remembered = {k: v for k, v in known.items() if k not in overruled}
        # The file may have been saved as UTF-8 since.
        if not encoding_beside_documents(self.path, self.remembered.get("encoding")):
            self.remembered.pop("encoding", None)

    def read(self, name: str | None, language: str) -> Taxonomy:
        choices = self.remembered | self.given
        file = File.at(self.path, choices.pop("encoding", None))
        used = f"{self._flags()}, as before. Forget that with --reset."
        try:
            taxonomy = read_taxonomy(file, name, language, Layout(**choices))
        except InputError as error:
            if not self.remembered:
                raise
            raise InputError(f"{error} It was read with {used}") from error
        taxonomy.notes += [f"Using {used}"] * bool(self.remembered)
        return taxonomy

    def remember(self, db: Database, name: str) -> None:
        known = taxonomies.readings(db, name)
        if known.get(self.path.name, {}) != (choices := self.remembered | self.given):
            taxonomies.note_readings(db, name, known | {self.path.name: choices})

    def _flags(self) -> str:
        words = []
        for key, value in self.remembered.items():
            flag = "--" + key.replace("_", "-").removesuffix("s")
            if (key, value) == ("header_row", 0):
                words.append("--no-header")
            elif value is True:
                words.append(flag)
            else:
                values = value if isinstance(value, list) else [value]
                words += [word for one in values for word in (flag, str(one))]
        return shlex.join(words)
