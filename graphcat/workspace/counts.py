"""The sheet of counts that goes with an exported workbook."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from graphcat.evaluation.estimates import Estimate
from graphcat.files.output import Sheet
from graphcat.files.ownership import COUNT_COLUMNS
from graphcat.progress import counted
from graphcat.records import Cells, Result
from graphcat.taxonomy import Taxonomy

_ESTIMATED = ("estimated share", "95% interval, from", "95% interval, to")
# No category's id is a number.
_UNTAGGED, _UNSCORED, _ALL = 0, 1, 2
_TOTALS = {_UNTAGGED: "(untagged)", _UNSCORED: "(not classified yet)", _ALL: "All documents"}


class Counts:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy, self._all = taxonomy, Counter[str | int]()
        self._by_question = dict[str, Counter[str | int]]()
        self.blank_rows = 0

    def ask(self, questions: Iterable[str]) -> None:
        """Each gets a column, in this order."""
        for question in filter(None, questions):
            self._by_question.setdefault(question, Counter())

    def add(self, result: Result, question: str = "") -> None:
        ids = self._taxonomy.with_ancestors(result.confidences)
        keys: list[str | int] = [_ALL, *(ids or [_UNTAGGED if result.scored else _UNSCORED])]
        self._all.update(keys)
        if question:
            self._by_question[question].update(keys)

    def sheet(self, estimate: Estimate | None, where: Sequence[str]) -> Sheet:
        shares = [COUNT_COLUMNS[2], *_ESTIMATED]
        notes = list(self._notes(estimate, where))
        return Sheet("Counts", self._rows(estimate), shares=shares, notes=notes)

    def _rows(self, estimate: Estimate | None) -> Iterator[Cells]:
        names: list[tuple[str | int, str]] = [*self._taxonomy.path.items(), *_TOTALS.items()]
        for key, name in names:
            documents = self._all[key]
            if key == _UNSCORED and not documents:
                continue
            values = name, documents, documents / max(1, self._all[_ALL])
            row: Cells = dict(zip(COUNT_COLUMNS, values, strict=True))
            if estimate:
                share = estimate.shares.get(name) if isinstance(key, str) else None
                row |= zip(_ESTIMATED, map(float, share) if share else [None] * 3, strict=True)
            yield row | {f"{q}: documents": n[key] for q, n in self._by_question.items()}

    def _notes(self, estimate: Estimate | None, where: Sequence[str]) -> Iterator[str]:
        if estimate:
            yield "The counts are of tags. The estimates correct them by a random sample."
            yield (
                f"From {estimate.answers:,} random answers, the guess is right for "
                f"{estimate.accuracy} of the unchecked documents."
            )
            if 10 * estimate.unanswered > estimate.answers:
                yield f"The sample may be unfair, as it lacks {estimate.unanswered:,} answers."
        else:
            yield "These counts are unchecked, and can be far from the true ones."
            if not where:
                yield "'graphcat review --random 100' measures them."
        yield "A category includes its subcategories, and a document can be in several."
        if where:
            yield f"Only documents with {' and '.join(where)}."
        if self.blank_rows:
            yield f"Not counted: {counted(self.blank_rows, 'row')} with no text."
