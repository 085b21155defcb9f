"""Compares stored tags with gold labels."""

from collections.abc import Sequence
from pathlib import Path

from graphcat.documents import Columns
from graphcat.documents.labels import Labelled
from graphcat.errors import InputError
from graphcat.evaluation.measures import Evaluation, Outcome, measure
from graphcat.progress import counted
from graphcat.steps.labelling import Labels, matched_labels
from graphcat.steps.selecting import selected, stored_column
from graphcat.store import tags, taxonomies
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy


def evaluate(
    db: Database,
    taxonomy: Taxonomy,
    gold: str | Path | None,
    label_column: str | None,
    columns: Columns,
    where: Sequence[str] = (),
) -> Evaluation:
    """With no file, the labels are in a column that was ingested with the documents."""
    if gold:
        labels = matched_labels(db, taxonomy, gold, label_column, columns)
    elif label_column:
        column = stored_column(db, label_column)
        stored = tags.results(db, taxonomy.name)
        labels = Labels(taxonomy).add(
            Labelled(r.id, r.id, r.fields.get(column), {}) for r in stored
        )
    else:
        raise InputError("Give a file of gold labels, or a stored column with --label-column.")
    corrected = tags.corrections(db, taxonomy.name).keys() & labels.by_document.keys()
    results = list(selected(db, taxonomy.name, where, labels.by_document.keys() - corrected))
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
