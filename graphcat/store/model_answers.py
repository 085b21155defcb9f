"""What language models have answered. It was paid for, so it is kept like corrections."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from graphcat.batches import batched
from graphcat.corrections import Correction
from graphcat.digests import digest
from graphcat.model_answers import ModelAnswer
from graphcat.records import ModelAnswerRecord
from graphcat.store import documents, tags
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marker import marker_of
from graphcat.taxonomy import Taxonomy


class Stored(NamedTuple):
    id: str  # the document's
    model: str
    about: tuple[str, ...]
    is_test: bool
    failure: str | None  # why the reply was no answer; it is kept so as not to ask again
    categories: int  # how many there were to choose from


def read(db: Database, taxonomy: str) -> Sequence[Stored]:
    marker = marker_of(db)
    return _read(db, taxonomy, marker.gc_asked + marker.gc_documents) if marker.gc_asked else ()


@lru_cache(8)
def _read(db: Database, taxonomy: str, revision: str) -> Sequence[Stored]:
    return _stored(db.read("read_model_answers", taxonomy=taxonomy))


def read_in(tx: Transaction, taxonomy: str) -> Sequence[Stored]:
    return _stored(tx.run("read_model_answers", taxonomy=taxonomy))


def _stored(rows: list[Row]) -> Sequence[Stored]:
    return [
        Stored(id, model, tuple(about), *rest) for id, model, about, *rest in rows[0]["answers"]
    ]


def by_document(db: Database, taxonomy: Taxonomy) -> dict[str, list[ModelAnswer]]:
    """Those that bear on this taxonomy. "None fits" says nothing of a list that has grown since."""
    found, matching = dict[str, list[ModelAnswer]](), taxonomy.matching
    for one in read(db, taxonomy.name):
        about = tuple(id for id in one.about if id in matching.categories)
        if about or not (one.about or one.failure or one.categories < len(matching)):
            found.setdefault(one.id, []).append(ModelAnswer(one.model, about, one.is_test))
    return found


def fingerprint(db: Database, taxonomy: str, corrections: Mapping[str, Correction]) -> str:
    """Of all that teaches: these corrections, and the models' answers."""
    answers = [answer for answer in read(db, taxonomy) if not answer.failure]
    return (
        digest(tags.fingerprint(corrections), answers) if answers else tags.fingerprint(corrections)
    )


def add(db: Database, taxonomy: Taxonomy, answer: Stored, text_hash: str) -> None:
    """Unless the document no longer has the text that the model read."""

    def work(tx: Transaction) -> None:
        if documents.unchanged(tx, {answer.id: text_hash}):
            drop(tx, taxonomy.name, [answer])
            write(tx, taxonomy, [answer])

    db.transact(work)


def write(tx: Transaction, taxonomy: Taxonomy, answers: Iterable[Stored]) -> None:
    rows = [
        {
            "id": one.id,
            "category": part and taxonomy.shown_as(part),
            "properties": {"model": one.model, "failure": one.failure, "gc_part": part}
            | {"gc_test": one.is_test, "gc_categories": one.categories},
        }
        for one in answers
        for part in one.about or (None,)
    ]
    tx.run("write_model_answers", taxonomy=taxonomy.name, rows=rows)
    tx.revise("asked")
    tx.revise("answers")


def drop(tx: Transaction, taxonomy: str, answers: Iterable[Stored]) -> None:
    tx.drop("model_answer_edges", taxonomy=taxonomy, pairs=[[a.id, a.model] for a in answers])
    tx.revise("asked")


def remove(db: Database, taxonomy: str, answers: Iterable[Stored]) -> None:
    for batch in batched(answers, 5000):
        db.transact(partial(drop, taxonomy=taxonomy, answers=batch))


def moved(answer: Stored, targets: Mapping[str, str]) -> Stored | None:
    """The same answer in an edited taxonomy, unless all that it chose has gone."""
    about = tuple(sorted({targets[id] for id in answer.about if id in targets}))
    return answer._replace(about=about) if about or not answer.about else None


def listed(db: Database, taxonomy: Taxonomy) -> list[ModelAnswerRecord]:
    return [
        {
            "id": answer.id,
            "model": answer.model,
            "categories": sorted({taxonomy.path[taxonomy.shown_as(id)] for id in answer.about}),
            "failure": answer.failure,
        }
        for answer in read(db, taxonomy.name)
    ]
