"""What a command did, in words."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from graphcat.cli.terminal import in_this_workspace, say, show
from graphcat.progress import counted, some

if TYPE_CHECKING:
    from graphcat.evaluation.estimates import Estimate
    from graphcat.taxonomy import Taxonomy
    from graphcat.taxonomy.changes import Changes
    from graphcat.workspace.ingest import Ingested
    from graphcat.workspace.tagging import Classified

_TREE_LINES = 80
_KEPT_LINES = 12


def size_of(taxonomy: Taxonomy) -> str:
    tops, depth = len(taxonomy.children[None]), max(taxonomy.level.values())
    return f"{counted(len(taxonomy), 'category')}, {tops:,} at the top, {counted(depth, 'level')}"


def tell_changes(changes: Changes) -> None:
    taxonomy = changes.taxonomy
    say(f"Taxonomy '{taxonomy.name}': {size_of(taxonomy)}{'' if changes.any else '; unchanged'}.")
    for note in taxonomy.notes:
        say(f"  {note}")
    if changes.removed or len(changes.added) < len(taxonomy):
        for verb in ("added", "removed", "changed"):
            if paths := getattr(changes, verb):
                say(f"  {len(paths):,} {verb}: {some(paths)}")
    if changes.kept:
        say(
            f"  The file lacks {counted(len(changes.kept), 'later edit')}, which graphcat has kept:"
        )
        for edit in changes.kept[:_KEPT_LINES]:
            say(f"    {edit}")
        if more := changes.kept[_KEPT_LINES:]:
            say(f"    and {len(more):,} more")
        say(
            "  Save the list as it is with `graphcat taxonomy show --format csv`, "
            "or go back to the file with --revert."
        )


def tell_ingested(done: Ingested, *, dry_run: bool = False) -> None:
    for action, id, before in done.actions if dry_run else ():
        show(f"{action:<7}{f'{before} -> ' * bool(before)}{id}")
    rare = {"moved": done.moved, "removed": done.removed, "blank and not tagged": done.blank}
    counts = {"new": done.new, "changed": done.changed, "unchanged": done.unchanged}
    counts |= {name: count for name, count in rare.items() if count}
    say(f"Documents: {', '.join(f'{count:,} {name}' for name, count in counts.items())}.")
    if dry_run:
        say("This was a dry run, so nothing was changed.")


def tell_classified(done: Classified, *, tree: bool = True) -> None:
    from graphcat.keywords.purity import PURE

    for base in done.bases:
        impure = "; none reached 4, so this is the purest" * (base["purity"] < PURE)
        say(
            f"Base for {done.taxonomy.path[base['category']]}: {', '.join(base['keywords'])} "
            f"(from {base['document']}; purity {base['purity']:.1f} of 5{impure})"
        )
    if done.without_pages:
        these = counted(len(done.without_pages), "category")
        if done.method == "adaptive":  # it needs no pages, so this is no fault
            names = some(done.without_pages, 3)
            say(f"Found no text with the names of {these}, so meaning alone decides: {names}.")
        else:
            say(f"No page found for {these}: {some(done.without_pages, 12)}.")
    if done.scored:
        say(f"Scored {counted(done.scored, 'document')} by the {done.method} method.")
    else:
        say("Nothing has changed, so the tags stand.")
    if done.moves:
        say(f"{counted(done.moves.total(), 'document')} moved, chiefly:")
        for (before, after), count in done.moves.most_common(5):
            say(f"  {count:,} from {before} to {after}")
    if tree:
        _show_counts(done)
    if done.topics_hardly_fit:
        say(
            "These topics hardly fit the collection: most documents are no closer to them than to "
            "topics picked at random. Add the missing ones, or describe those that you have."
        )
    say(checked_or_not(done.estimate))


def checked_or_not(found: Estimate | None, taxonomy: str = "") -> str:
    which = f" --taxonomy {shlex.quote(taxonomy)}" * bool(taxonomy)
    if not found:
        line = f"These counts are unchecked. `graphcat review --random 100{which}` measures them."
        return in_this_workspace(line)
    line = (
        f"From {found.answers:,} random answers, the guess is right for {found.accuracy} of the "
        "unchecked documents. Ranges are 95% intervals."
    )
    if 10 * found.unanswered > found.answers:
        line += (
            f" The sample may be unfair, as {found.unanswered:,} skipped or newer documents belong "
            f"in it: answer `graphcat review --random {found.unanswered}{which}`."
        )
    elif found.more_answers:
        line += f" {found.advice}: `graphcat review --random {found.more_answers}{which}`."
    return in_this_workspace(line)


def show_shares(found: Estimate, limit: int | None) -> None:
    """The largest first."""
    rows = sorted(found.shares.items(), key=lambda row: -row[1].value)[:limit]
    width = min(70, max(len(path) for path, _ in rows))
    show("Estimated shares of all documents:")
    for path, share in rows:
        show(f"  {path:<{width}}  {share}")
    if len(rows) < len(found.shares):
        show(in_this_workspace("  `graphcat evaluate` lists the rest."))


def _show_counts(done: Classified) -> None:
    taxonomy = done.taxonomy
    shown = taxonomy.ids
    if len(shown) > _TREE_LINES:
        used = sorted(
            filter(done.counts.get, shown), key=lambda id: (-done.counts[id], taxonomy.level[id])
        )
        shown = used[:_TREE_LINES]
    show(f"{taxonomy.name}: {counted(done.documents, 'document')}, {done.untagged:,} untagged")
    shares = done.estimate.shares if done.estimate else {}
    notes = {id: f"estimated share {shares[taxonomy.path[id]]}" for id in shown if shares}
    show_tree(taxonomy, {id: done.counts[id] for id in shown}, notes, largest_first=True)
    if len(shown) < len(taxonomy):
        show(
            f"{len(taxonomy) - len(shown):,} smaller or empty categories: "
            "see `graphcat taxonomy show`."
        )


def show_tree(
    taxonomy: Taxonomy,
    counts: Mapping[str, int | None],
    notes: Mapping[str, str],
    details: Mapping[str, list[str]] | None = None,
    *,
    largest_first: bool = False,
) -> None:
    """The categories in `counts`, each once. A note follows a count, and details go below it."""

    def lines(parent: str | None, indent: str) -> Iterator[tuple[str, str, str]]:
        ids = [
            id for id in taxonomy.children[parent] if id in counts and taxonomy.parent[id] == parent
        ]
        if largest_first:
            ids.sort(key=lambda id: -(counts[id] or 0))
        for id in ids:
            branch, below = ("└── ", "    ") if id == ids[-1] else ("├── ", "│   ")
            yield id, indent + branch + taxonomy[id].name, indent + below
            yield from lines(id, indent + below)

    rows = list(lines(None, ""))
    width = min(70, max((len(label) for _, label, _ in rows), default=0))
    for id, label, indent in rows:
        count = "" if counts[id] is None else f" {counts[id]:>7,}"
        show(f"{label:<{width}}{count}  {notes.get(id, '')}".rstrip())
        for detail in (details or {}).get(id, ()):
            show(f"{indent}  · {detail}")
