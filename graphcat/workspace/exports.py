"""What `export` writes: graphcat's own list of the documents, or the user's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from graphcat import limits
from graphcat.errors import InputError
from graphcat.files.output import TABULAR, Sheet, Target, write
from graphcat.progress import Progress, some
from graphcat.records import Cells, Result, flat_columns, flat_rows, record_of
from graphcat.store import checks, documents, model_answers, tags
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.workspace.counts import Counts
from graphcat.workspace.original_sheets import free_names, original_sheet, question_names
from graphcat.workspace.originals import OriginalRow, OriginalTable, original_rows, original_tables
from graphcat.workspace.results import conditions, estimate_among, selected_ids
from graphcat.workspace.snapshot import snapshot

if TYPE_CHECKING:
    from graphcat.workspace.quoting import Quoter
    from graphcat.workspace.searching import Found

_SHEETS = 20  # more tables than this share one sheet


@dataclass(frozen=True)
class Shape:
    original: bool = False
    wide: bool = False
    long: bool = False

    def __post_init__(self) -> None:
        if self.long and (self.original or self.wide):
            raise ValueError("`long` gives a row a tag, so it takes no `original` or `wide`.")


class Export:
    def __init__(
        self,
        db: Database,
        taxonomy: Taxonomy,
        shape: Shape,
        where: Sequence[str],
        progress: Progress,
        found: "Found | None" = None,
    ) -> None:
        self._db, self._taxonomy, self._shape, self._progress = db, taxonomy, shape, progress
        self._where, self._conditions = where, conditions(db, taxonomy, where)
        self._found = found
        self._ids = set(selected_ids(db, taxonomy, where)) if where or found else None
        if found and self._ids:
            self._ids.intersection_update(found.ids)
        self._counts = Counts(taxonomy)
        self._categories = taxonomy.path if shape.wide else {}
        # Until a language model has answered, a table has no column for who decided.
        self._deciders = bool(model_answers.read(db, taxonomy.name))

    def rows(self) -> Iterator[Cells]:
        for sheet in self._sheets("rows"):
            yield from map(dict, sheet.records)

    def write(self, target: Target, format: str) -> None:
        if format == "xlsx":
            self._check_size()
        write(target, self._sheets(format), format, "export")

    def _check_size(self) -> None:
        chosen = documents.count(self._db) if self._ids is None else len(self._ids)
        if len(self._categories) * chosen > limits.SHEET_CELLS:
            raise InputError(
                f"--wide would give a workbook of more than {limits.SHEET_CELLS:,} cells. "
                "Write a .csv or .parquet file, or narrow it with --where."
            )

    def _results(self) -> Iterator[Result]:
        ids = None if self._ids is None else sorted(self._ids)
        return tags.results(self._db, self._taxonomy.name, ids)

    def _sheets(self, format: str) -> Iterator[Sheet]:
        if self._shape.original:
            yield from self._original_sheets(format)
        elif format in (*TABULAR, "rows") or self._shape != Shape():
            yield self._flat_sheet()
        else:
            yield Sheet("Tags", (record_of(result, self._taxonomy) for result in self._results()))
        if format == "xlsx":
            db, taxonomy = self._db, self._taxonomy
            estimate = None if self._found else checks.estimate(db, taxonomy.name)
            if estimate and self._where:
                estimate = estimate_among(snapshot(db, taxonomy), self._where)
            words = [f"the words {self._found.typed}"] if self._found else []
            yield self._counts.sheet(estimate, [*self._where, *words])

    def _flat_sheet(self) -> Sheet:
        theirs, long = tags.columns(self._db), self._shape.long
        columns = flat_columns(theirs, long=long, deciders=self._deciders)
        wide = free_names(self._categories.values(), columns)

        def records() -> Iterator[Cells]:
            for result in self._results():
                self._counts.add(result)
                flags = dict(zip(wide, self._indicators(result), strict=True))
                rows = flat_rows(
                    [record_of(result, self._taxonomy)], theirs, long=long, deciders=self._deciders
                )
                yield from (row | flags for row in rows)

        ours = {*columns[2 + len(theirs) :], *wide}
        return Sheet("Tags", records(), columns + wide, added=ours)

    def _indicators(self, result: Result) -> list[int | None]:
        """A document that is not classified yet has no 0, as that would be an answer."""
        ids, is_known = self._taxonomy.with_ancestors(result.confidences), result.scored
        return [int(id in ids) if is_known or ids else None for id in self._categories]

    def _original_sheets(self, format: str) -> Iterator[Sheet]:
        tables = original_tables(self._db)
        if files := list(dict.fromkeys(table.file for table in tables if table.is_unordered)):
            self._progress.note(
                f"The order, headers and blank rows of {some(files)} are not stored, so the rows "
                "are sorted by id. Ingesting again restores them."
            )
        if files := list(dict.fromkeys(table.file for table in tables if table.partial)):
            self._progress.note(f"What could not be read of {some(files)} is left out.")
        is_apart = format == "xlsx" and 0 < len(tables) <= _SHEETS
        for group in [[table] for table in tables] if is_apart else [tables]:
            yield from original_sheet(
                group,
                self._chosen(group),
                self._added,
                [*["decided_by"] * self._deciders, *self._categories.values()],
                as_written=format == "csv",
            )

    def _chosen(self, tables: Sequence[OriginalTable]) -> Iterator[OriginalRow]:
        """A row stays if any of its documents meets the conditions."""
        hold, ids, names = self._conditions.hold, self._ids, question_names(tables)
        self._counts.ask(names.values())
        with self._progress.step("Exporting") as advance:
            for row in original_rows(self._db, self._taxonomy.name, tables, ids):
                advance(1)
                met = {q: r for q, r in row.results.items() if ids is None or r.id in ids}
                for question, result in met.items():
                    self._counts.add(result, names[question])
                is_blank = not (row.results or self._found) and hold(row.fields, {})
                self._counts.blank_rows += is_blank
                if met or is_blank:
                    yield row

    @cached_property
    def _quoter(self) -> "Quoter":
        from graphcat.workspace.quoting import Quoter

        return Quoter(self._db, self._taxonomy)

    def _added(self, result: Result) -> list[Any]:
        paths = [self._taxonomy.path[tag.id] for tag in result.tags]
        more = [*[result.decided_by] * self._deciders, *self._indicators(result)]
        if not paths:
            return [None, None, None, *more]
        quote = self._quoter.quote(result.title, result.opening, result.tags[0].id)
        return [paths, result.tags[0].confidence, quote, *more]
