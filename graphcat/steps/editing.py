"""Adds, updates and removes taxonomies without losing corrections."""

from collections.abc import Mapping, Sequence

from graphcat.corrections import Correction
from graphcat.errors import InputError, WouldLoseWork
from graphcat.progress import Progress, counted, some
from graphcat.store import keywords, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.lease import lease
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.changes import Changes, are_related, compare


def add_taxonomy(
    db: Database,
    new: Taxonomy,
    file: str,
    moves: Sequence[str],
    progress: Progress,
    *,
    replace: bool,
    force: bool,
) -> Changes:
    with lease(db, "taxonomy add", progress):
        stored = taxonomies.listed(db).get(new.name)
        old = taxonomies.load(db, new.name)
        if stored and stored["file"] != file and not replace and not are_related(old, new):
            raise InputError(
                f"{file} has little in common with the taxonomy '{new.name}' from "
                f"{stored['file']}. Keep both with --name, or overwrite it with --replace."
            )
        targets = _targets(old, new, moves)

        def carry(before: dict[str, Correction]) -> dict[str, Correction]:
            if not force:
                _refuse_losses(before, targets, old, new)
            after = {id: correction.moved(targets, new) for id, correction in before.items()}
            return {id: correction for id, correction in after.items() if correction != before[id]}

        changes = compare(old, new)
        if changes.any or moves or not stored or stored["file"] != file:
            taxonomies.save(db, old, new, file, carry)
        if changes.removed:
            keywords.sweep(db)
        return changes


def _targets(old: Taxonomy, new: Taxonomy, moves: Sequence[str]) -> dict[str, str]:
    """Where each old category's corrections go. One that is missing has nowhere."""
    by_path = {new.path[id]: id for id in new.ids}
    targets = {}
    for id in old.ids:
        if id in new.categories and new[id].name == old[id].name:
            targets[id] = id
        elif old.path[id] in by_path:  # the rows were numbered anew
            targets[id] = by_path[old.path[id]]
        elif id in new.categories and not old.matches(new.path[id]):
            targets[id] = id
    pairs = [pair for move in moves if (pair := _move(old, new, move))]
    for source, target in pairs:
        # A renamed branch takes its subcategories along.
        for id in old.with_descendants([source]) - targets.keys():
            below = old.path[id].removeprefix(old.path[source])
            if new.path[target] + below in by_path:
                targets[id] = by_path[new.path[target] + below]
    return targets | dict(pairs)


def _move(old: Taxonomy, new: Taxonomy, move: str) -> tuple[str, str] | None:
    splits = [(move[:i].strip(), move[i + 1 :]) for i, mark in enumerate(move) if mark == "="]
    if not splits:
        raise InputError(f"--move takes OLD=NEW, not '{move}'.")
    source, target = next((split for split in splits if old.matches(split[0])), splits[0])
    if not old.matches(source) and old.fingerprint == new.fingerprint:
        return None  # the same command again, after the move was made
    return old.find(source), new.find(target)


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
        taxonomy = taxonomies.load(db, taxonomies.choose(db, name))
        if not force and (corrected := list(tags.corrections(db, name))):
            raise WouldLoseWork(
                f"Taxonomy '{name}' holds corrections of {some(corrected)}. "
                "Add --force to remove it all the same."
            )
        taxonomies.remove(db, taxonomy)
        keywords.sweep(db)
