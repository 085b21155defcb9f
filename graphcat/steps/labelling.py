"""Matches a file's ids and labels with stored documents and categories."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphcat.documents import Columns
from graphcat.documents.labels import Labelled, read_labels, references
from graphcat.errors import InputError
from graphcat.files.file import Problem
from graphcat.store import documents
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy


@dataclass
class Labels:
    taxonomy: Taxonomy
    by_document: dict[str, list[str]] = field(default_factory=dict)
    blank: int = 0
    skipped: list[str] = field(default_factory=list)

    def known(self, db: Database, items: Iterable[Labelled | Problem]) -> list[Labelled]:
        """The rows that name a stored document."""
        rows = []
        for item in items:
            if isinstance(item, Problem):
                self.skipped.append(str(item))
            else:
                rows.append(item)
        stored = documents.existing(db, {row.id for row in rows})
        self.skipped += [
            f"{r.place}: no document has the id '{r.id}'." for r in rows if r.id not in stored
        ]
        return [row for row in rows if row.id in stored]

    def categories(self, place: str, cell: Any) -> list[str]:
        found = []
        for reference in references(cell, self.taxonomy):
            if reference not in self._meanings:
                try:
                    self._meanings[reference] = self.taxonomy.find(reference)
                except InputError as error:
                    self._meanings[reference] = error
            meaning = self._meanings[reference]
            if isinstance(meaning, str):
                found.append(meaning)
            else:
                self.skipped.append(f"{place}: {meaning}")
        return found

    def add(self, rows: Iterable[Labelled]) -> "Labels":
        for row in rows:
            self.blank += row.cell in (None, "", [])
            if found := self.categories(row.place, row.cell):
                self.by_document.setdefault(row.id, []).extend(found)
        return self

    def __post_init__(self) -> None:
        self._meanings: dict[str, str | InputError] = {}


def matched_labels(
    db: Database, taxonomy: Taxonomy, path: str | Path, label_column: str | None, columns: Columns
) -> Labels:
    labels = Labels(taxonomy)
    return labels.add(labels.known(db, read_labels(path, label_column, columns)))
