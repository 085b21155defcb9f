"""Reads stored tags: to list them, or to measure them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from graphcat.documents import Columns
from graphcat.documents.conditions import Conditions, column_among
from graphcat.errors import InputError
from graphcat.evaluation.estimates import Estimate, estimate, known_labels
from graphcat.evaluation.measures import Evaluation, Outcome, measure
from graphcat.progress import counted
from graphcat.records import Result
from graphcat.store import checks, tags, taxonomies
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.snapshot import Snapshot, snapshot


def conditions(db: Database, taxonomy: Taxonomy, where: Sequence[str]) -> Conditions:
    return Conditions(where, tags.columns(db) if where else [], taxonomy)


def selected_ids(db: Database, taxonomy: Taxonomy, where: Sequence[str]) -> list[str]:
    found = snapshot(db, taxonomy)
    return [found.ids[row] for row in found.select(where).tolist()]


def selected(
    db: Database, taxonomy: Taxonomy, where: Sequence[str], ids: Iterable[str] | None = None
) -> Iterator[Result]:
    """The documents that meet every condition."""
    if where:
        chosen = selected_ids(db, taxonomy, where)
        ids = chosen if ids is None else filter(set(chosen).__contains__, ids)
    return tags.results(db, taxonomy.name, ids)


def estimate_among(found: Snapshot, where: Sequence[str]) -> Estimate | None:
    """What the random answers about these documents say of all their tags."""
    chosen, taxonomy = found.chosen(where), found.taxonomy
    # An answered document's tags are its answer, so a choice by tags would keep no wrong ones.
    if found.conditions(where).ask_about_tags or not found.classified[chosen].all():
        return None
    sample = [c for c in checks.sample(found.db, taxonomy.name) if c.id in found.corrections]
    known = known_labels(sample, found.corrections, taxonomy)
    known = {id: known[id] for id in known if id in found.row and chosen[found.row[id]]}
    chosen[[found.row[id] for id in known]] = False
    rest = found.rolled_up.categories[chosen[found.rolled_up.rows]]
    tagged = dict(zip(taxonomy.ids, np.bincount(rest).tolist(), strict=False))
    sample = [checked for checked in sample if checked.id in known]
    return estimate(sample, list(known.values()), tagged, int(chosen.sum()), taxonomy)


def evaluate(
    db: Database,
    taxonomy: Taxonomy,
    gold: str | Path | None,
    label_column: str | None,
    columns: Columns,
    where: Sequence[str] = (),
) -> Evaluation:
    """With no file, the labels are in a column that was ingested with the documents."""
    from graphcat.documents.labels import Labelled
    from graphcat.workspace.labels import Labels, matched_labels

    if gold:
        labels = matched_labels(db, taxonomy, gold, label_column, columns)
    elif label_column:
        column = column_among(tags.columns(db), label_column)
        stored = tags.results(db, taxonomy.name)
        labels = Labels(taxonomy).add(
            Labelled(r.id, r.id, r.fields.get(column), {}) for r in stored
        )
    else:
        raise InputError("Give a file of gold labels, or a stored column with --label-column.")
    corrected = tags.corrections(db, taxonomy.name).keys() & labels.by_document.keys()
    results = list(selected(db, taxonomy, where, labels.by_document.keys() - corrected))
    if not results:
        cause = labels.skipped[0] if labels.skipped else "Those that it labels are all corrected."
        raise InputError(f"No document can be evaluated. {cause}")
    if unscored := sum(not result.scored for result in results):
        command = taxonomies.classify_command(db, taxonomy.name)
        raise InputError(f"Not tagged yet: {counted(unscored, 'document')}. Run `{command}`.")
    outcomes = [Outcome(labels.by_document[r.id], [t.id for t in r.tags], r.guess) for r in results]
    evaluation = measure(outcomes, taxonomy)
    evaluation.corrected, evaluation.unlabelled = len(corrected), labels.blank
    evaluation.skipped = labels.skipped
    return evaluation
