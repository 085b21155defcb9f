"""Matches a file's ids and labels with stored documents and categories."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from graphcat.documents import Columns
from graphcat.documents.columns import cell_text
from graphcat.documents.label_cells import references
from graphcat.documents.labels import ACTIONS, Labelled, read_labels
from graphcat.documents.record import ANSWER_MARK, QUESTION_PROPERTY
from graphcat.errors import InputError
from graphcat.files.file import Problem
from graphcat.files.tables import column_key
from graphcat.identity.catalog import Catalog
from graphcat.identity.pairing import Pairing
from graphcat.identity.records import Content, Incoming, Sketch, Spool
from graphcat.progress import some
from graphcat.store import documents
from graphcat.store.database import Database
from graphcat.store.ingests import StoredDocuments
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.ingest import stored_choices


@dataclass
class Labels:
    taxonomy: Taxonomy
    by_document: dict[str, list[str]] = field(default_factory=dict)
    blank: int = 0
    skipped: list[str] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)  # of the texts of the known documents

    def known(self, db: Database, items: Iterable[Labelled | Problem]) -> list[Labelled]:
        """The rows that name a stored document."""
        rows = []
        for item in items:
            if isinstance(item, Problem):
                self.skipped.append(str(item))
            else:
                rows.append(item)
        self.hashes |= documents.existing(db, {row.id for row in rows})
        answers = documents.answers_of(db, {r.id for r in rows if r.id and r.id not in self.hashes})
        rows = [found for row in rows if (found := self._answer(row, answers.get(row.id, [])))]
        rows = [replace(row, document=None) if row.id in self.hashes else row for row in rows]
        by_text = _by_text(db, [row for row in rows if row.document])
        self.skipped += [
            f"{row.place}: no document has this text."
            for row in rows
            if row.document and row.place not in by_text
        ]
        rows = [
            replace(r, id=by_text.get(r.place, r.id))
            for r in rows
            if not r.document or r.place in by_text
        ]
        self.hashes |= documents.existing(db, {row.id for row in rows})
        self.skipped += [
            f"{r.place}: no document has the id '{r.id}'." for r in rows if r.id not in self.hashes
        ]
        return [row for row in rows if row.id in self.hashes]

    def _answer(self, row: Labelled, answers: list[str]) -> Labelled | None:
        """A survey row's id stands for its only answer, or for the one that `question` names."""
        if not answers:
            return row
        by_question = {column_key(id.removeprefix(row.id + ANSWER_MARK)): id for id in answers}
        question = cell_text(row.record.get(QUESTION_PROPERTY))
        if question and column_key(question) in by_question:
            return replace(row, id=by_question[column_key(question)], document=None)
        if not question and len(answers) == 1:
            return replace(row, id=answers[0], document=None)
        if question or row.cell not in (None, "", []) or any(map(row.record.get, ACTIONS)):
            self.skipped.append(
                f"{row.place}: row '{row.id}' has the answers {some(sorted(answers))}. Give one "
                f"of those ids, or its question in a column named {QUESTION_PROPERTY}."
            )
        return None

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


def _by_text(db: Database, rows: list[Labelled]) -> dict[str, str]:
    """The ids of rows that have none, by their places. They are known as an ingest knows them."""
    with closing(Spool()) as spool:
        catalog = Catalog(StoredDocuments(db), spool, Path(), "")
        places = {
            Incoming(
                Sketch.of(d, ""), d.layout, spool.put(Content(d.title, d.text, d.fields))
            ): row.place
            for row in rows
            if (d := row.document)
        }
        catalog.fetch("bodies", (row.sketch.body for row in places))
        pairing = Pairing(catalog, places, catalog.slots)
        pairing.by_equal_text(lambda sketch: sketch.body)
        return {places[pair.row]: pair.slot.now.id for pair in pairing.pairs}


def matched_labels(
    db: Database, taxonomy: Taxonomy, path: str | Path, label_column: str | None, columns: Columns
) -> Labels:
    labels = Labels(taxonomy)
    rows = read_labels(path, label_column, stored_choices(db, columns), taxonomy)
    return labels.add(labels.known(db, rows))
