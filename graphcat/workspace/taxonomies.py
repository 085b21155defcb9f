"""Adds, updates and removes taxonomies without losing corrections."""

import dataclasses
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from graphcat.corrections import Correction
from graphcat.errors import GraphcatError, InputError, WouldLoseWork
from graphcat.progress import Progress, counted, some
from graphcat.store import checks, keywords, model_answers, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.lease import lease
from graphcat.store.saving import Update, save
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.changes import Changes, are_related, compare
from graphcat.taxonomy.editing import following
from graphcat.taxonomy.shown import definitions_of
from graphcat.taxonomy.succession import aligned
from graphcat.taxonomy.versions import Version, file_version, reconcile

if TYPE_CHECKING:
    from graphcat.workspace.taggers import Taggers


def name_for(db: Database | None, new: Taxonomy, source: tuple[str, str], base: Path) -> str:
    """The name of a taxonomy that the user has not named: its file's, or what that file had."""
    stored = taxonomies.listed(db) if db else {}
    if db is None or new.name in stored:
        return new.name
    for name, row in stored.items():
        if (row.place, row.file) == source:
            return name
    for name, row in stored.items():
        is_gone = not (base / row.file).is_file()
        versions = taxonomies.versions(db, name)
        is_at_stake = (
            is_gone or versions or tags.corrections(db, name) or model_answers.read(db, name)
        )
        if is_at_stake and _is_related(taxonomies.load(db, name), versions, new):
            raise WouldLoseWork(
                f"{source[1]} looks like an edit of the taxonomy '{name}' from "
                f"{row.file or 'the page'}. If it is, add --name {shlex.quote(name)}. "
                f"To keep both, add --name {shlex.quote(new.name)}."
            )
    return new.name


def add_taxonomy(
    db: Database,
    taggers: "Callable[[], Taggers]",
    read: Taxonomy,
    source: tuple[str, str] | None,
    moves: Sequence[str],
    progress: Progress,
    *,
    replace: bool,
    force: bool,
    revert: bool,
    dry_run: bool = False,
) -> Changes:
    """`source` is the place that the file is named from, and its name. A text has none."""
    with nullcontext() if dry_run else lease(db, "taxonomy add", progress):
        stored = taxonomies.listed(db).get(read.name)
        old, versions = taxonomies.load(db, read.name), taxonomies.versions(db, read.name)
        is_edited = bool(versions) or old.matching is not old
        is_elsewhere = bool(stored and (stored.place, stored.file) != source)
        if stored and is_elsewhere and not _is_related(old, versions, read):
            if not replace:
                raise _unrelated(stored, source)
            revert = True
        if is_edited and not revert:
            new, targets, versions, kept = reconcile(old, versions, read, moves)
        else:
            new, targets, versions, kept = read, aligned(old, read, moves), [], []
            if is_edited or old.former:
                new = following(old, definitions_of(read), targets)
                new.notes = read.notes
        here = source or ((stored.place, stored.file) if stored else ("", ""))
        update = Update(old, new, targets, versions, here)
        changes = dataclasses.replace(compare(old, new), kept=kept)
        paid_for = answered_by_models(db, old)

        def check(corrections: dict[str, Correction]) -> None:
            if not force:
                _refuse_losses(corrections, paid_for, update.shown_targets, old, new)

        if dry_run:
            check(tags.corrections(db, new.name))
        elif (
            old.fingerprint != new.fingerprint
            or versions != taxonomies.versions(db, new.name)
            or moves
            or is_elsewhere
        ):
            store_update(db, taggers, update, check, progress)
        return changes


def store_update(
    db: Database,
    taggers: "Callable[[], Taggers]",
    update: Update,
    check: Callable[[dict[str, Correction]], None],
    progress: Progress,
) -> None:
    """The caller holds the lease."""
    name = update.new.name
    is_measured = bool(update.passing and update.tags_stand and checks.sample(db, name))
    save(db, update, check)
    if update.leaving:
        keywords.sweep(db)
    if is_measured:  # a guess that was wrong only between the merged two is right now
        from graphcat.workspace.checking import measure
        from graphcat.workspace.collection import Collection

        measure(Collection(db, progress), update.new, lambda: taggers().get(db, name))


def _is_related(stored: Taxonomy, versions: Sequence[Version], read: Taxonomy) -> bool:
    return are_related(stored, read) or are_related(file_version(versions, stored), read)


def _unrelated(stored: taxonomies.Stored, source: tuple[str, str] | None) -> GraphcatError:
    if not source:
        return WouldLoseWork(
            f"There is a list '{stored.name}' already, which has little in common with this one. "
            "Give this one another name, or replace that one."
        )
    where = (stored.file or "the page") + " in another folder" * (stored.file == source[1])
    return InputError(
        f"{source[1]} has little in common with the taxonomy '{stored.name}' from {where}. "
        "Keep both with --name, or overwrite it with --replace."
    )


def answered_by_models(db: Database, taxonomy: Taxonomy) -> list[tuple[str, str]]:
    """Each document, with each category that a language model chose for it."""
    answers = model_answers.read(db, taxonomy.name)
    return [(answer.id, taxonomy.shown_as(id)) for answer in answers for id in answer.about]


def _refuse_losses(
    corrections: Mapping[str, Correction],
    by_models: Sequence[tuple[str, str]],
    targets: Mapping[str, str],
    old: Taxonomy,
    new: Taxonomy,
) -> None:
    by_people = [(d, id) for d, c in corrections.items() for id in (*c.about, *c.not_about)]
    for what, pairs in (("correction", by_people), ("language model's answer", by_models)):
        if not (lost := [(document, id) for document, id in pairs if id not in targets]):
            continue
        first = lost[0][1]
        likely = next((new.path[id] for id in new.matches(old[first].name)), "NEW")
        named = some([f"{document} ({old.path[id]})" for document, id in lost])
        raise WouldLoseWork(
            f"This edit would drop {counted(len(lost), what)}: {named}. Carry them over, "
            f'as with --move "{old.path[first]}={likely}", or drop them with --force.'
        )


def remove_taxonomy(db: Database, name: str, progress: Progress, *, force: bool) -> None:
    with lease(db, "taxonomy remove", progress):
        taxonomy = taxonomies.load(db, taxonomies.choose(db, name).name)
        if not force and (corrected := list(tags.corrections(db, name))):
            raise WouldLoseWork(
                f"Taxonomy '{name}' holds corrections of {some(corrected)}. "
                "Add --force to remove it all the same."
            )
        if not force and (paid_for := model_answers.read(db, name)):
            raise WouldLoseWork(
                f"Taxonomy '{name}' holds {counted(len(paid_for), 'reply')} of language models. "
                "Add --force to remove it all the same."
            )
        taxonomies.remove(db, taxonomy)
        keywords.sweep(db)
