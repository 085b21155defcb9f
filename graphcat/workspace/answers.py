"""Stores people's answers, in a time that does not grow with the collection."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from graphcat.corrections import Correction, Edit
from graphcat.errors import InputError
from graphcat.records import CategoryReference, CorrectionRecord
from graphcat.store import documents, tags, taxonomies
from graphcat.store.database import Database, Transaction
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.recall import Recall

if TYPE_CHECKING:
    from graphcat.workspace.taggers import Taggers


def edit_of(
    taxonomy: Taxonomy,
    replace: Sequence[str] = (),
    add: Sequence[str] = (),
    refuse: Sequence[str] = (),
    *,
    none: bool = False,
    undo: bool = False,
) -> Edit:
    """Categories are given by id, path or name."""
    if none and (replace or add):
        raise InputError("Either no category fits, or some do. Give `none` or categories.")
    replace, add, refuse = (list(map(taxonomy.find, names)) for names in (replace, add, refuse))
    return Edit(replace, add, [*refuse, *(taxonomy.children[None] if none else ())], undo)


def record(
    db: Database,
    taggers: Callable[[], Taggers],
    recall: Recall,
    taxonomy: Taxonomy,
    edits: Sequence[tuple[str, Edit]],
    hashes: dict[str, str] | None = None,
) -> tags.Edited:
    """`hashes` are those of the texts that the person has read, if not the present ones."""
    if hashes is None:
        hashes = documents.existing(db, {id for id, _ in edits})
        documents.require(db, [id for id, _ in edits if id not in hashes])
    edited = tags.apply_edits(db, taxonomy, edits, hashes)
    recall.note_edits(taxonomy.name, edited)
    # A whole answer settles a document's tags. The others get what the stored model now says.
    open_ids = [id for id, answer in edited.changed.items() if not answer.is_whole(taxonomy)]
    if open_ids and can_tag(taxonomies.choose(db, taxonomy.name)):
        from graphcat.workspace.collection import Collection

        try:
            tagger = taggers().get(db, taxonomy.name)
        except InputError:  # the model is outdated, and the classify that this needs will tag them
            return edited
        tagger.store_tags(Collection(db, tagger.progress), documents.entries_by_id(db, open_ids))
        db.transact(Transaction.reattach)
    return edited


def can_tag(stored: taxonomies.Stored) -> bool:
    """Whether the stored model is for the taxonomy as it is, and needs no remote source."""
    is_learnt = bool(stored.run and stored.run.taxonomy == stored.fingerprint)
    return is_learnt and not stored.options.counts_to_tag


def listed(corrections: Mapping[str, Correction], taxonomy: Taxonomy) -> list[CorrectionRecord]:
    def references(ids: Sequence[str]) -> list[CategoryReference]:
        return [{"id": id, "path": taxonomy.path[id]} for id in ids if id in taxonomy.path]

    return [
        {
            "id": id,
            "about": references(correction.about),
            "not_about": references(correction.not_about),
            "only": correction.only,
            "none": not correction.about and correction.is_whole(taxonomy),
        }
        for id, correction in sorted(corrections.items())
    ]
