"""Records people's decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from graphcat.corrections import Edit
from graphcat.documents import Columns
from graphcat.documents.columns import cell_text
from graphcat.documents.labels import Labelled, read_labels
from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.steps.labelling import Labels
from graphcat.store import documents, tags
from graphcat.store.database import Database, Transaction
from graphcat.store.models import classifier_slot
from graphcat.taxonomy import Taxonomy

_YES = ("ok", "yes", "y", "x", "true", "1")
_NO = ("no", "n", "none", "wrong")


@dataclass
class Corrected:
    changed: int
    skipped: list[str] = field(default_factory=list)


def correct(
    db: Database, taxonomy: Taxonomy, edits: Sequence[tuple[str, Edit]], progress: Progress
) -> int:
    documents.require(db, [id for id, _ in edits])
    changed = tags.edit_corrections(db, taxonomy, edits)
    # A replaced document's tags are settled. The others get what the stored model now says.
    open_ids = {id for id, correction in changed.items() if not correction.only}
    about = classifier_slot(db, taxonomy.name).about()
    if open_ids and about.get("taxonomy") == taxonomy.fingerprint and not about["counts"]:
        from graphcat.steps.collection import Collection
        from graphcat.steps.scoring import Scorer

        collection = Collection(db, progress)
        entries = [entry for entry in collection.entries if entry.id in open_ids]
        Scorer(db, taxonomy, progress).tag(collection, entries, embed=True)
        db.transact(Transaction.reattach)
    return len(changed)


def correct_from(
    db: Database,
    taxonomy: Taxonomy,
    path: str | Path,
    label_column: str | None,
    columns: Columns,
    action: str,
    progress: Progress,
) -> Corrected:
    """`action` is what the label column means: replace, add, refuse or undo."""
    labels = Labels(taxonomy)
    rows = labels.known(
        db, read_labels(path, label_column, columns, optional=action == "undo", actions=True)
    )
    replaced: dict[str, list[str]] = {}
    edits = []
    for row in rows:
        problems = len(labels.skipped)
        edit = Edit(undo=True) if action == "undo" else _edit(row, labels, action)
        if len(labels.skipped) > problems or edit == Edit():
            continue  # half of a row's labels would be a decision that nobody made
        if edit.replace:  # a document may have a row for each of its labels
            replaced.setdefault(row.id, []).extend(edit.replace)
            edit = replace(edit, replace=replaced[row.id])
        edits.append((row.id, edit))
    if labels.skipped and not edits:
        raise InputError(f"No correction could be used. {labels.skipped[0]}")
    return Corrected(correct(db, taxonomy, edits, progress), labels.skipped)


def _edit(row: Labelled, labels: Labels, action: str) -> Edit:
    cells = {"replace": None, "add": row.record.get("add"), "refuse": row.record.get("not")}
    answer = cell_text(row.cell).lower()
    if "guess" in row.record and answer in _YES + _NO and not labels.taxonomy.matches(answer):
        cells[action if answer in _YES else "refuse"] = row.record["guess"]  # a filled-in review
    else:
        cells[action] = row.cell or cells[action]
    found = {name: labels.categories(row.place, cell) for name, cell in cells.items()}
    return Edit(**found, undo=cell_text(row.record.get("undo")).lower() in _YES)
