"""Tags texts without storing them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graphcat.documents import Columns, Document
from graphcat.files.file import Problem
from graphcat.steps.exporting import Record, record_of
from graphcat.steps.scoring import Scorer
from graphcat.store.documents import batched
from graphcat.store.tags import Result


@dataclass
class Suggested:
    records: list[Record]  # as `export` gives them, less keywords
    skipped: list[Problem] = field(default_factory=list)


def suggest(scorer: Scorer, texts: Iterable[Document]) -> list[Record]:
    records = []
    for batch in batched(texts, 250, lambda document: len(document.text)):
        for d, (guess, tags) in zip(batch, scorer.answers(scorer.unstored(batch)), strict=True):
            result = Result(d.id, d.title, "", d.fields, True, guess, tags, [])
            records.append(record_of(result, scorer.taxonomy))
    return records


def suggest_for_files(
    scorer: Scorer, paths: Sequence[str | Path], columns: Columns, base: Path
) -> Suggested:
    from graphcat.documents.finding import find_files
    from graphcat.documents.reading import read_documents
    from graphcat.steps.ingesting import nothing_read

    skipped: list[Problem] = []

    def texts() -> Iterator[Document]:
        with find_files(paths, columns) as files, scorer.progress.step("Tagging") as advance:
            for file in files:
                items = [file] if isinstance(file, Problem) else read_documents(file, columns, base)
                for item in items:
                    if isinstance(item, Problem):
                        skipped.append(item)
                    else:
                        yield item
                        advance(1)

    if records := suggest(scorer, texts()):
        return Suggested(records, skipped)
    raise nothing_read(paths, skipped)
