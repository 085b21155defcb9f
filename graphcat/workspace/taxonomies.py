"""Adds, updates and removes taxonomies without losing corrections."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from graphcat.corrections import Correction
from graphcat.errors import InputError, WouldLoseWork
from graphcat.progress import Progress, counted, some
from graphcat.store import keywords, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.lease import lease
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.changes import Changes, are_related, compare
from graphcat.taxonomy.succession import successors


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
        if (is_gone or tags.corrections(db, name)) and are_related(taxonomies.load(db, name), new):
            raise WouldLoseWork(
                f"{source[1]} looks like an edit of the taxonomy '{name}' from "
                f"{row.file or 'the page'}. If it is, add --name {shlex.quote(name)}. "
                f"To keep both, add --name {shlex.quote(new.name)}."
            )
    return new.name


def add_taxonomy(
    db: Database,
    new: Taxonomy,
    source: tuple[str, str] | None,
    moves: Sequence[str],
    progress: Progress,
    *,
    replace: bool,
    force: bool,
    dry_run: bool = False,
) -> Changes:
    """`source` is the place that the file is named from, and its name. A text has none."""
    with nullcontext() if dry_run else lease(db, "taxonomy add", progress):
        stored = taxonomies.listed(db).get(new.name)
        old = taxonomies.load(db, new.name)
        is_elsewhere = bool(stored and (stored.place, stored.file) != source)
        if stored and is_elsewhere and not replace and not are_related(old, new):
            if not source:
                raise WouldLoseWork(
                    f"There is a list '{new.name}' already, which has little in common with this "
                    "one. Give this one another name, or replace that one."
                )
            where = " in another folder" * (stored.file == source[1])
            raise InputError(
                f"{source[1]} has little in common with the taxonomy '{new.name}' from "
                f"{stored.file or 'the page'}{where}. "
                "Keep both with --name, or overwrite it with --replace."
            )
        targets, changes = successors(old, new, moves), compare(old, new)

        def check(corrections: dict[str, Correction]) -> None:
            if not force:
                _refuse_losses(corrections, targets, old, new)

        if dry_run:
            check(tags.corrections(db, new.name))
        elif changes.any or moves or not stored or is_elsewhere:
            source = source or ((stored.place, stored.file) if stored else ("", ""))
            taxonomies.save(db, old, new, source, targets, check)
            keywords.sweep(db)
        return changes


def _refuse_losses(
    corrections: Mapping[str, Correction], targets: Mapping[str, str], old: Taxonomy, new: Taxonomy
) -> None:
    lost = [
        (document, id)
        for document, correction in corrections.items()
        for id in (*correction.about, *correction.not_about)
        if id not in targets
    ]
    if lost:
        first = lost[0][1]
        likely = next((new.path[id] for id in new.matches(old[first].name)), "NEW")
        named = some([f"{document} ({old.path[id]})" for document, id in lost])
        raise WouldLoseWork(
            f"This edit would drop {counted(len(lost), 'correction')}: {named}. Carry them over, "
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
        taxonomies.remove(db, taxonomy)
        keywords.sweep(db)
