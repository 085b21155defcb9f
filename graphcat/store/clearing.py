"""Removes all that one workspace holds. After a kill, running it again finishes the job."""

from dataclasses import dataclass

from graphcat.progress import Progress
from graphcat.store import documents, keywords, model_answers, tags, taxonomies, vectors
from graphcat.store.database import Database
from graphcat.store.lease import INGESTING, lease
from graphcat.store.marker import note
from graphcat.store.prefixes import own_schema

_AT_ONCE = 2000


@dataclass
class Contents:
    prefix: str
    corrections: int  # documents that have one, in each taxonomy
    model_answers: int
    documents: int
    taxonomies: list[str]
    tags: int
    keywords: int
    indexes: int  # and constraints


def contents(db: Database) -> Contents:
    (row,), names = db.read("what_is_stored"), list(taxonomies.listed(db))
    return Contents(
        db.prefix,
        sum(len(tags.corrections(db, name)) for name in names),
        sum(len(model_answers.read(db, name)) for name in names),
        row["documents"],
        names,
        row["tags"],
        row["keywords"],
        len(own_schema(db)[0]),
    )


def clear(db: Database, progress: Progress) -> None:
    with (
        lease(db, "db clear", progress),
        lease(db, "db clear", progress, INGESTING),
        progress.step("Clearing"),
    ):
        vectors.drop_index(db)
        documents.remove(db, [(entry.id, entry.length) for entry in documents.entries(db)])
        for name in taxonomies.listed(db):
            taxonomies.remove(db, taxonomies.load(db, name))
        db.write("remove_blank_rows", keys=db.read("what_is_stored")[0]["blank_rows"])
        db.write("remove_empty_tables")
        keywords.sweep(db)
        while db.write("remove_replies", limit=_AT_ONCE)[0]["deleted"] == _AT_ONCE:
            pass
        note(db, schema=None)  # any command that finds the workspace makes the indexes again
        for index in own_schema(db)[0]:
            db.drop_index(index["name"], is_constraint=index["constrains"])
    db.write("remove_marker")
