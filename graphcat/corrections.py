"""A person's decisions about one document, and how they overrule computed tags."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graphcat.taxonomy import Taxonomy

USER = "user"


class StoredTag(NamedTuple):
    id: str
    confidence: float
    method: str


@dataclass(frozen=True)
class Edit:
    """One instruction about one document, in category ids."""

    replace: Sequence[str] = ()
    add: Sequence[str] = ()
    refuse: Sequence[str] = ()
    undo: bool = False


@dataclass(frozen=True)
class Given:
    """A correction as it was before a merge. It teaches in this form, so that no tag moves."""

    about: tuple[str, ...]
    not_about: tuple[str, ...]
    only: bool
    merged: tuple[str, ...]  # the categories that had been merged into others by then


@dataclass(frozen=True)
class Correction:
    about: tuple[str, ...] = ()
    not_about: tuple[str, ...] = ()
    only: bool = False  # `about` replaces the computed tags, instead of adding to them
    given: Given | None = None

    def __bool__(self) -> bool:
        return bool(self.about or self.not_about or self.given)

    @property
    def stated(self) -> tuple[tuple[str, ...], tuple[str, ...], bool]:
        """What the person said, which no merge changes."""
        said = self.given or self
        return said.about, said.not_about, said.only

    def as_given(self, taxonomy: Taxonomy) -> tuple["Correction", Taxonomy]:
        """What the person said, and the taxonomy with only the merges of that time."""
        if not self.given:
            return self, taxonomy
        return Correction(*self.stated), taxonomy.with_merges_of(self.given.merged)

    def refused(self, taxonomy: Taxonomy) -> set[str]:
        """All that it rules out, among the categories that do the matching."""
        answer, then = self.as_given(taxonomy)
        return then.parts(then.with_descendants(then.path.keys() & answer.not_about))

    def is_whole(self, taxonomy: Taxonomy) -> bool:
        """Whether it settles all of the document's tags, even if there are none."""
        return self.only or (not self.about and set(taxonomy.children[None]) <= set(self.not_about))

    def edited(self, edit: Edit, taxonomy: Taxonomy) -> "Correction":
        """Where the new instruction contradicts an old one, the new one wins."""
        old = Correction() if edit.undo else self
        affirmed = [*edit.replace, *edit.add]
        refused = taxonomy.with_descendants(edit.refuse)
        about = sorted({*(() if edit.replace else old.about), *affirmed} - refused)
        not_about = sorted({*old.not_about} - taxonomy.with_ancestors(affirmed) | {*edit.refuse})
        only = bool(about) and (old.only or bool(edit.replace))
        new = Correction(tuple(about), tuple(not_about), only)
        return old if replace(old, given=None) == new else new

    def moved(self, targets: Mapping[str, str], taxonomy: Taxonomy) -> "Correction":
        """The same decisions in an edited taxonomy. Where they now clash, ABOUT wins."""
        about, not_about = (
            {targets[id] for id in ids if id in targets} for ids in (self.about, self.not_about)
        )
        not_about -= taxonomy.with_ancestors(about)
        return Correction(tuple(sorted(about)), tuple(sorted(not_about)), self.only and bool(about))

    def overrule(
        self, guess: str | None, computed: Iterable[StoredTag], taxonomy: Taxonomy
    ) -> tuple[str | None, list[StoredTag]]:
        """The guess and tags that stand."""
        refused = taxonomy.with_descendants(self.not_about)
        answer, then = self.as_given(taxonomy)
        implied = taxonomy.with_ancestors(self.about).union(
            map(taxonomy.shown_as, then.with_ancestors(answer.about))
        )
        tags = [StoredTag(id, 1.0, USER) for id in self.about]
        if self.only:
            return guess if guess in self.about else self.about[0], tags
        tags += [t for t in computed if t.method != USER and t.id not in refused | implied]
        return next(iter(self.about), None) if guess is None or guess in refused else guess, tags
