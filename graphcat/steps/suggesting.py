"""Tags texts without storing them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graphcat.batches import batched
from graphcat.documents import Document
from graphcat.documents.choices import Choices
from graphcat.files.file import Problem
from graphcat.steps.exporting import Record, record_of
from graphcat.steps.scoring import Scorer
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
    scorer: Scorer, paths: Sequence[str | Path], choices: Choices, base: Path
) -> Suggested:
    from graphcat.documents.finding import find_files
    from graphcat.documents.reading import nothing_read, read_texts

    skipped: list[Problem] = []
    with find_files(paths, choices.given) as files, scorer.progress.step("Tagging"):
        if records := suggest(scorer, read_texts(files, choices, base, skipped)):
            return Suggested(records, skipped)
    raise nothing_read(paths, skipped)
