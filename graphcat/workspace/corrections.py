"""Records people's decisions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from graphcat.corrections import Edit
from graphcat.documents import Columns
from graphcat.documents.columns import cell_text
from graphcat.documents.labels import Labelled, read_labels
from graphcat.errors import InputError
from graphcat.files.formulas import unguard
from graphcat.files.ownership import REVIEW_COLUMNS, note_applied
from graphcat.identity.likeness import Likeness
from graphcat.store import checks, taxonomies
from graphcat.store.database import Database
from graphcat.store.ingests import StoredDocuments
from graphcat.taxonomy import Taxonomy
from graphcat.text.html import readable
from graphcat.workspace.answers import can_tag, record
from graphcat.workspace.ingest import stored_choices
from graphcat.workspace.labels import Labels
from graphcat.workspace.recall import Recall

if TYPE_CHECKING:
    from graphcat.workspace.taggers import Taggers

_YES = ("ok", "yes", "y", "true", "1")
_CROSSES = ("x", "×", "✗", "✘")
_NO = ("no", "n", "wrong")
_NONE = ("none", "nothing")


@dataclass
class Corrected:
    changed: int
    skipped: list[str] = field(default_factory=list)


def means_none(answer: str, taxonomy: Taxonomy) -> bool:
    """A category that is named "None" keeps its name."""
    return answer.lower() in _NONE and not taxonomy.matches(answer)


def correct(
    db: Database,
    taggers: "Callable[[], Taggers]",
    taxonomy: Taxonomy,
    edits: Sequence[tuple[str, Edit]],
    hashes: dict[str, str],
) -> int:
    """Records the edits, and measures the stored tags again if there is a random sample."""
    changed, name = record(db, taggers, Recall(), taxonomy, edits, hashes).changed, taxonomy.name
    stored = taxonomies.choose(db, name)
    is_as_learnt = can_tag(stored) and stored.fingerprint == taxonomy.fingerprint
    if changed and is_as_learnt and checks.drawn(db, name):
        from graphcat.workspace.checking import measure
        from graphcat.workspace.collection import Collection

        tagger = taggers().get(db, name)
        measure(Collection(db, tagger.progress), taxonomy, lambda: tagger)
    return len(changed)


def correct_from(
    db: Database,
    taggers: "Callable[[], Taggers]",
    taxonomy: Taxonomy,
    path: str | Path,
    label_column: str | None,
    columns: Columns,
    action: str,
) -> Corrected:
    """`action` is what the label column means: replace, add, refuse or undo."""
    labels = Labels(taxonomy)
    choices = stored_choices(db, columns)
    found = read_labels(
        path, label_column, choices, taxonomy, optional=action == "undo", actions=True
    )
    rows = labels.known(db, found)
    others = _about_other_texts(db, rows)
    replaced: dict[str, list[str]] = {}
    edits = []
    for row in rows:
        problems = len(labels.skipped)
        edit = Edit(undo=True) if action == "undo" else _edit(row, labels, action)
        if edit != Edit() and row.place in others:
            labels.skipped.append(
                f"{row.place}: '{row.id}' no longer has this row's text. Review it again."
            )
        if len(labels.skipped) > problems or edit == Edit():
            continue  # half of a row's labels would be a decision that nobody made
        if edit.replace:  # a document may have a row for each of its labels
            replaced.setdefault(row.id, []).extend(edit.replace)
            edit = replace(edit, replace=replaced[row.id])
        edits.append((row.id, edit))
    if labels.skipped and not edits:
        raise InputError(f"No correction could be used. {labels.skipped[0]}")
    changed = correct(db, taggers, taxonomy, edits, {id: labels.hashes[id] for id, _ in edits})
    # A sheet that an earlier version wrote has no alternatives.
    if not labels.skipped and rows and {*rows[0].record, "alternatives"} == set(REVIEW_COLUMNS):
        note_applied(Path(path))  # its answers are stored, so the next review may take its place
    return Corrected(changed, labels.skipped)


def _about_other_texts(db: Database, rows: Sequence[Labelled]) -> set[str]:
    """The places of the rows that show another text than the document of that id now has."""
    shown = [row for row in rows if cell_text(row.record.get("text")) and not row.document]
    stored = StoredDocuments(db).openings([row.id for row in shown], 20_000)
    new = [readable(unguard(cell_text(row.record["text"])))[:500] for row in shown]
    old = [" ".join(readable(stored.get(row.id, "")).split())[:500] for row in shown]
    likeness = Likeness(old, new)
    pairs = zip(shown, old, new, strict=True)
    return {
        row.place for row, before, after in pairs if before and not likeness.is_edit(before, after)
    }


def _edit(row: Labelled, labels: Labels, action: str) -> Edit:
    cells = {"replace": None, "add": row.record.get("add"), "refuse": row.record.get("not")}
    answer = cell_text(row.cell).lower()
    is_verdict = "guess" in row.record and not labels.taxonomy.matches(answer)
    if is_verdict and answer in _CROSSES:
        labels.skipped.append(f"{row.place}: '{answer}' may mean right or wrong. Write ok or no.")
    elif action == "replace" and (
        means_none(answer, labels.taxonomy)
        or (is_verdict and answer in _YES and not row.record["guess"])
    ):
        return Edit(refuse=labels.taxonomy.children[None])
    elif is_verdict and answer in _YES + _NO:
        cells[action if answer in _YES else "refuse"] = row.record["guess"]  # a filled-in review
    else:
        cells[action] = row.cell or cells[action]
    found = {name: labels.categories(row.place, cell) for name, cell in cells.items()}
    return Edit(**found, undo=cell_text(row.record.get("undo")).lower() in _YES + _CROSSES)
