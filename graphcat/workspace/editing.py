"""Edits a stored taxonomy, without losing corrections unasked."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphcat.corrections import Correction
from graphcat.errors import InputError, WouldLoseWork
from graphcat.progress import Progress, counted, some
from graphcat.store import tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.lease import lease
from graphcat.store.saving import Update
from graphcat.taxonomy import Taxonomy, editing
from graphcat.taxonomy.editing import Edited
from graphcat.taxonomy.versions import after_edit
from graphcat.workspace.taxonomies import answered_by_models, store_update

if TYPE_CHECKING:
    from graphcat.workspace.taggers import Taggers


@dataclass
class Effect:
    """What an edit does, or with `dry_run` would do."""

    id: str | None  # of the category, unless it is removed
    path: str | None
    tags_stand: bool  # otherwise they are out of date until the next classify
    removed: list[str]  # paths, as they were
    merged: list[str]
    answers: int  # documents whose corrections pass to a merged category
    lost_answers: int  # documents that lose a correction; the edit then needs `force`


@dataclass
class Editor:
    """Categories are named by id, path or name. With `dry_run`, nothing is stored."""

    db: Database
    taggers: "Callable[[], Taggers]"
    progress: Progress
    name: str | None
    force: bool = False
    dry_run: bool = False

    def add(self, name: str, parent: str | None = None, description: str = "") -> Effect:
        def change(old: Taxonomy) -> Edited:
            added = editing.add(old, name, old.find(parent) if parent else None)
            assert added.id
            described = editing.describe(added.taxonomy, added.id, description or None, None, None)
            return Edited(described.taxonomy, added.targets, added.id)

        return self.apply(change)

    def describe(
        self,
        category: str,
        description: str | None = None,
        *,
        synonyms: list[str] | None = None,
        examples: list[str] | None = None,
    ) -> Effect:
        """What is not given stays as it is."""
        return self.apply(
            lambda old: editing.describe(old, old.find(category), description, synonyms, examples)
        )

    def rename(self, category: str, name: str, *, rematch: bool = False) -> Effect:
        """The old name goes on doing the matching, so that no tag moves, unless `rematch`."""
        return self.apply(lambda old: editing.rename(old, old.find(category), name, rematch))

    def move(self, category: str, parent: str | None) -> Effect:
        """None is the top."""
        return self.apply(
            lambda old: editing.move(old, old.find(category), old.find(parent) if parent else None)
        )

    def merge(self, category: str, into: str) -> Effect:
        """Unites the two categories' tags and corrections, and moves no other."""
        return self.apply(lambda old: editing.merge(old, old.find(category), old.find(into)))

    def remove(self, category: str) -> Effect:
        """With what lies below it."""
        return self.apply(lambda old: editing.remove(old, old.find(category)))

    def apply(self, change: Callable[[Taxonomy], Edited]) -> Effect:
        """Any edit, given as a function of the stored taxonomy."""
        db = self.db
        with nullcontext() if self.dry_run else lease(db, "taxonomy edit", self.progress):
            stored = taxonomies.choose(db, self.name)
            old = taxonomies.load(db, stored.name)
            edited = change(old)
            new, update = edited.taxonomy, Update(old, edited.taxonomy, edited.targets)
            merged = [id for id in old.ids if edited.targets.get(id) in new.merges]
            excluded = old.with_descendants(old.path.keys() & stored.options.exclude)
            if barred := excluded.intersection([*merged, *map(new.shown_as, merged)]):
                raise InputError(
                    f"'{old.path[min(barred)]}' is excluded from tagging, so it cannot be merged."
                )

            by_models = answered_by_models(db, old)

            def check(corrections: Mapping[str, Correction]) -> None:
                if not self.force and (lost := _lost(corrections, by_models, update)):
                    raise WouldLoseWork(
                        f"This would drop the answers about {counted(len(lost), 'document')}: "
                        f"{some(lost)}. Nothing was changed."
                    )

            corrections = tags.corrections(db, old.name)
            if not self.dry_run and new.fingerprint != old.fingerprint:
                update.versions = after_edit(taxonomies.versions(db, old.name), old, edited)
                store_update(db, self.taggers, update, check, self.progress)
        return Effect(
            edited.id,
            edited.id and new.path[edited.id],
            update.tags_stand,
            removed=[old.path[id] for id in old.ids if id not in edited.targets],
            merged=[old.path[id] for id in merged],
            answers=sum(
                bool({*c.about, *c.not_about}.intersection(merged)) for c in corrections.values()
            ),
            lost_answers=len(_lost(corrections, by_models, update)),
        )


def _lost(
    corrections: Mapping[str, Correction], by_models: list[tuple[str, str]], update: Update
) -> list[str]:
    targets = update.shown_targets
    lost = [document for document, id in by_models if id not in targets]
    for document, correction in corrections.items():
        # "Nothing fits" is as true of a shorter list.
        is_none = not correction.about and correction.is_whole(update.old)
        named = (*correction.about, *(() if is_none else correction.not_about))
        if not all(id in targets for id in named):
            lost.append(document)
        elif not update.tags_stand:  # a move may put what was chosen below what was refused
            chosen = update.new.with_ancestors(targets[id] for id in correction.about)
            if chosen.intersection(targets.get(id) for id in correction.not_about):
                lost.append(document)
    return list(dict.fromkeys(lost))
