"""Asks a loaded Tagger about texts: for their tags, or for its reasons."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from graphcat.batches import batched
from graphcat.corrections import Correction
from graphcat.documents import Document
from graphcat.errors import InputError
from graphcat.explanation import Explanation, highest
from graphcat.files.file import Problem, in_encoding
from graphcat.model_answers import METHOD_PREFIX
from graphcat.records import DocumentRecord, Result, record_of
from graphcat.store import documents, features, model_answers, tags, taxonomies
from graphcat.store.database import Database
from graphcat.taxonomy import Taxonomy
from graphcat.text.language import load_identifier
from graphcat.workspace.taggers import StoredTagger, Taggers

if TYPE_CHECKING:
    from graphcat.documents.choices import Choices

_WARMING = "Rivers carry mountain sediment toward distant coastal plains"


@dataclass
class Suggested:
    records: list[DocumentRecord]  # as `export` gives them, less keywords
    skipped: list[Problem] = field(default_factory=list)


@dataclass
class Ranking:
    taxonomy: Taxonomy
    scores: dict[str, float]  # by category id, best first


def _batches(texts: Iterable[Document]) -> Iterator[list[Document]]:
    return batched(texts, 250, lambda document: len(document.text))


def rank(tagger: StoredTagger, texts: Iterable[Document]) -> list[Ranking]:
    rankings = []
    for batch in _batches(texts):
        for decision in tagger.tagger.decide(tagger.batch(batch)):
            others = {id: p for id, p in decision.chances.items() if id not in decision.tags}
            best = sorted((decision.tags | others).items(), key=lambda pair: -pair[1])
            scores = {id: round(score, 4) for id, score in best if round(score, 4) > 0}
            rankings.append(Ranking(tagger.taxonomy, scores))
    return rankings


def suggest(tagger: StoredTagger, texts: Iterable[Document]) -> list[DocumentRecord]:
    records = []
    for batch in _batches(texts):
        for d, (guess, found) in zip(batch, tagger.taggings(tagger.batch(batch)), strict=True):
            result = Result(d.id, d.title, "", d.fields, True, guess, found, [])
            records.append(record_of(result, tagger.taxonomy))
    return records


def warm(db: Database, taggers: Taggers) -> None:
    load_identifier()
    for name, stored in taxonomies.listed(db).items():
        if "classifier" in stored.models:  # else it would have to be learnt, which may take long
            with suppress(InputError):  # whoever asks for it is told why it cannot be used
                suggest(taggers.get(db, name), [Document.of_text(_WARMING)])


def suggest_for_files(
    tagger: StoredTagger, paths: Sequence[str | Path], choices: "Choices", base: Path
) -> Suggested:
    from graphcat.documents.finding import find_files
    from graphcat.documents.many import read_texts
    from graphcat.documents.reading import nothing_read

    skipped: list[Problem] = []
    with find_files(paths, choices.given) as files, tagger.progress.step("Tagging"):
        files = in_encoding(files, choices.given.encoding)
        if records := suggest(tagger, read_texts(files, choices, base, skipped)):
            return Suggested(records, skipped)
    raise nothing_read(paths, skipped)


def explain(tagger: StoredTagger, id: str) -> Explanation:
    """The Tagger's explanation, with what is stored about the document."""
    db, taxonomy, path = tagger.db, tagger.taxonomy, tagger.taxonomy.path
    documents.require(db, [id])
    (document,), (result,) = documents.by_id(db, [id]), tags.results(db, taxonomy.name, [id])
    correction = tags.corrections(db, taxonomy.name).get(id, Correction())
    found, neighbours = tagger.tagger.explain_batch(
        document, tagger.batch([document], correction, whole=True)
    )
    reasons = [f"A person tagged it {path[id]}." for id in correction.about]
    reasons += [f"A person ruled out {path[id]}." for id in correction.not_about]
    for answer in model_answers.by_document(db, taxonomy).get(id, ()):
        if result.decided_by != METHOD_PREFIX + answer.model:
            said = "; ".join(path[taxonomy.shown_as(part)] for part in answer.about) or "none"
            reasons.append(
                f"The language model {answer.model} answered {said}, but does not decide."
            )
    if not result.scored and not correction:
        command = taxonomies.classify_command(db, taxonomy.name, "--new")
        reasons.append(f"It is not scored yet: run `{command}`. This is a preview.")
    found.title, found.reasons = result.caption, reasons + found.reasons * (not correction.only)
    found.decided_by = result.decided_by
    found.tags = [(path[tag.id], tag.confidence, tag.method) for tag in result.tags]
    nearest = dict(highest(neighbours, 5))
    ids = documents.ids_by_hash(db, list(nearest))
    similarity = {ids[key]: value for key, value in nearest.items() if key in ids}
    found.similar = [
        (r.id, r.caption, path[r.tags[0].id] if r.tags else tags.NO_TAG, similarity[r.id])
        for r in tags.results(db, taxonomy.name, similarity)
    ]
    pages = features.pages(db, taxonomy.name)
    found.pages = next((pages[id] for id in pages if path[id] == found.guess), [])
    return found
