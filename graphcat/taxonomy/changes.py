"""What an edit did to a taxonomy."""

from dataclasses import dataclass, field

from graphcat.taxonomy.graph import Taxonomy


@dataclass(frozen=True)
class Changes:
    """Paths of the categories that differ from the stored taxonomy."""

    taxonomy: Taxonomy
    added: list[str]
    removed: list[str]
    changed: list[str]  # renamed, moved or described anew, under the same id
    kept: list[str] = field(default_factory=list)  # edits that stand though the file lacks them

    @property
    def any(self) -> bool:
        return bool(self.added or self.removed or self.changed)


def compare(old: Taxonomy, new: Taxonomy) -> Changes:
    return Changes(
        new,
        added=[new.path[id] for id in new.ids if id not in old.categories],
        removed=[old.path[id] for id in old.ids if id not in new.categories],
        changed=[new.path[id] for id in new.ids if old.categories.get(id, new[id]) != new[id]],
    )


def are_related(old: Taxonomy, new: Taxonomy) -> bool:
    """Whether one could be an edit of the other: most of the smaller one's names are shared."""
    before, after = ({c.name.casefold() for c in t.categories.values()} for t in (old, new))
    return 2 * len(before & after) > min(len(before), len(after))
