"""Counts the documents of a snapshot, and gathers what the Overview and the report show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphcat.documents.conditions import column_among
from graphcat.evaluation.estimates import FEWEST
from graphcat.evaluation.measures import Evaluation
from graphcat.overview import CategoryCount, Count, Counts, Unchecked
from graphcat.store import checks
from graphcat.web.report import page
from graphcat.workspace.results import estimate_among
from graphcat.workspace.snapshot import Snapshot, Tags
from graphcat.workspace.splits import Splitter, date_columns, telling_column

Names = str | Sequence[str] | None


def count(found: Snapshot, where: Sequence[str], by: Names = ()) -> Counts:
    chosen, taxonomy = found.chosen(where), found.taxonomy

    def narrowed(*more: str) -> Count:
        return Count(int((chosen & found.chosen(more)).sum()), [*where, *more])

    def by_category(tags: Tags) -> list[int]:
        return np.bincount(tags.categories[chosen[tags.rows]], minlength=len(taxonomy)).tolist()

    categories = {}
    sizes = zip(taxonomy.ids, by_category(found.rolled_up), by_category(found.tags), strict=True)
    for id, documents, exactly in sizes:
        if documents:
            own, itself = found.tag_condition(id), None
            if exactly and taxonomy.children[id]:
                itself = Count(exactly, [*where, found.tag_condition(id, exact=True)])
            categories[id] = CategoryCount(documents, [*where, own], taxonomy.path[id], own, itself)
    classified, no_tag = _classified(found, chosen), found.condition("tag", "")
    splitter = _splitter(found, where, chosen)
    counts = Counts(
        int(chosen.sum()),
        list(where),
        tagged=narrowed(found.condition("tag", "", "!=")),
        untagged=narrowed(no_tag, *classified),
        unclassified=narrowed(found.condition("classified", "no")),
        categories=categories,
        splits=[splitter.split(name) for name in _columns(found, by)],
        estimate=estimate_among(found, where),
        unchecked=None,
    )
    if counts.estimate:
        stored = checks.estimate(found.db, taxonomy.name)
        counts.estimate = replace(counts.estimate, unanswered=stored.unanswered if stored else 0)
    else:
        counts.unchecked = _why_unchecked(found, counts)
    return counts


def _why_unchecked(found: Snapshot, counts: Counts) -> Unchecked:
    db, name, answers = found.db, found.taxonomy.name, found.corrections.keys()
    if len(answers) < FEWEST or len(answers & checks.drawn(db, name)) < FEWEST:
        return "sample"
    if counts.unclassified.documents:
        return "unclassified"
    if not counts.where or len(checks.sample(db, name)) < FEWEST:
        return "unmeasured"
    return "tags" if found.conditions(counts.where).ask_about_tags else "filter"


def _columns(found: Snapshot, by: Names) -> list[str]:
    names = [by] if by and isinstance(by, str) else by or ()
    return list(dict.fromkeys(column_among(found.columns, name) for name in names))


def _classified(found: Snapshot, chosen: np.ndarray) -> list[str]:
    """The condition that leaves out unclassified documents, if there are any."""
    return [] if found.classified[chosen].all() else [found.condition("classified", "yes")]


def _splitter(found: Snapshot, where: Sequence[str], chosen: np.ndarray) -> Splitter:
    return Splitter(found, [*where, *_classified(found, chosen)], chosen & found.classified)


def _with_usual(found: Snapshot, by: Names) -> list[str]:
    """There are always trends if there are dates, and with no choice at all, one other split."""
    names, dated = _columns(found, by), date_columns(found)
    telling = None if by else telling_column(found)
    return [*(dated[:1] if set(dated).isdisjoint(names) else ()), *names, *filter(None, [telling])]


def fragment(found: Snapshot, where: Sequence[str], by: Names, under: str | None) -> str:
    counts = count(found, where, _with_usual(found, by))
    under = found.taxonomy.find(under) if under else None
    return page.overview(counts, found.taxonomy, under, found.columns, date_columns(found))


def portrait(found: Snapshot, where: Sequence[str], category: str | None) -> str:
    from graphcat.workspace.portraits import portraits

    id = found.taxonomy.find(category) if category else None
    return page.portrait(portraits(found, where, [id])[id], id)


def report(found: Snapshot, where: Sequence[str], by: Names, evaluation: Evaluation | None) -> str:
    from graphcat.workspace.portraits import portraits

    counts = count(found, where, _with_usual(found, by))
    splitter = _splitter(found, where, found.chosen(where))
    months = {
        split.column: splitter.split(split.column, monthly=True)
        for split in counts.splits
        if split.is_dated
    }
    drawn = portraits(found, where, [*counts.categories, None], quoted=True)
    return page.report(counts, found.taxonomy, drawn, months, evaluation)
