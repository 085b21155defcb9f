"""Makes proposals into categories."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from graphcat.discovery.proposals import Proposal
from graphcat.errors import InputError, NotFound
from graphcat.progress import Progress, some
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy, editing
from graphcat.taxonomy.editing import Edited
from graphcat.taxonomy.graph import fold
from graphcat.workspace.discovering import keep, last_found
from graphcat.workspace.editing import Editor
from graphcat.workspace.taxonomies import add_taxonomy

if TYPE_CHECKING:
    from graphcat.workspace.taggers import Taggers

_FIRST_LIST = "topics"  # the name of a taxonomy that begins with a proposal


def accept(
    db: Database,
    taggers: "Callable[[], Taggers]",
    taxonomy: str | None,
    wanted: Sequence[int | str],
    name: str | None,
    parent: str | None,
    progress: Progress,
) -> list[str]:
    """All of them or none."""
    if not (found := last_found(db, taxonomy)):
        raise InputError(
            "There are no proposals for this list as it is. Run `graphcat discover` first."
        )
    named = {one.number: one for word in wanted for one in _matching(found.proposals, str(word))}
    chosen, paths = list(named.values()), list[str]()
    if not chosen:
        raise InputError("No proposal is left to accept.")
    if name and chosen[1:]:
        raise InputError("A name goes with one proposal at a time.")

    def added(old: Taxonomy) -> Edited:
        new, targets = old, {id: id for id in old.matching.ids}
        for one in chosen:
            above = one.parent if parent is None else parent
            step = editing.add(new, name or one.name, new.find(above) if above else None)
            assert step.id
            new = editing.describe(
                step.taxonomy, step.id, ", ".join(one.keywords), None, one.quotes
            ).taxonomy
            targets = {id: step.targets[target] for id, target in targets.items()}
            paths.append(new.path[step.id])
        return Edited(new, targets)

    if found.taxonomy:
        Editor(db, taggers, progress, found.taxonomy).apply(added)
    else:
        first = added(Taxonomy(_FIRST_LIST, ())).taxonomy
        add_taxonomy(
            db, taggers, first, None, (), progress, replace=False, force=False, revert=False
        )
        found.taxonomy = _FIRST_LIST
    for one, path in zip(chosen, paths, strict=True):
        one.accepted = path
    keep(db, found)
    return paths


def _matching(proposals: Sequence[Proposal], word: str) -> list[Proposal]:
    for one in proposals:
        if fold(word) in (str(one.number), fold(one.name)):
            if one.accepted:
                raise InputError(f"Proposal {one.number} was added already, as '{one.accepted}'.")
            return [one]
    if word == "all":
        return [one for one in proposals if not one.accepted]
    known = some([f"{one.number} ({one.name})" for one in proposals]) or "none"
    raise NotFound(f"There is no proposal '{word}'. The last that were found: {known}.")
