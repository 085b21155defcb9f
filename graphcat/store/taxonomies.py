"""Taxonomy and Category nodes."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from graphlib import CycleError

from graphcat.batches import batched
from graphcat.errors import InputError, NotFound
from graphcat.options import Options, is_remote
from graphcat.store import checks, documents, model_answers
from graphcat.store.categories import from_rows
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marker import marker_of
from graphcat.store.marks import mark_prefix
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.shown import Definition
from graphcat.taxonomy.versions import Version

_EDGES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Run:
    """What the stored tags were last computed from."""

    stamp: str
    taxonomy: str  # its fingerprint
    corrections: str  # theirs


@dataclass(frozen=True)
class Stored:
    """A taxonomy without its categories."""

    name: str
    file: str
    place: str
    fingerprint: str | None
    features: str | None  # the stamp of its FEATURE edges
    classifying: bool | None  # a classify has begun, and not ended
    options: Options  # of the last full run
    run: Run | None
    keywords: str | None  # the stamp of its categories' keywords
    models: dict[str, str]  # the stamp of each kind of model that it has


def listed(db: Database) -> dict[str, Stored]:
    found = {}
    for row in db.read("list_taxonomies"):
        row["options"] = Options.from_json(row["options"]) if row["options"] else Options()
        row["run"] = row["run"] and Run(*row["run"])
        row["models"] = dict(row["models"])
        found[row["name"]] = Stored(**row)
    return found


def choose(db: Database, name: str | None) -> Stored:
    found = listed(db)
    if not found:
        raise InputError("There is no taxonomy yet. Add one with `graphcat taxonomy add FILE`.")
    if name in found or (name is None and len(found) == 1):
        return found[name or min(found)]
    cause = f"There is no taxonomy '{name}'" if name else "There are several taxonomies"
    raise (NotFound if name else InputError)(
        f"{cause}. Give --taxonomy one of: {', '.join(found)}."
    )


def load(db: Database, name: str) -> Taxonomy:
    known = marker_of(db)
    rows = db.read("read_categories", taxonomy=name)
    try:
        return from_rows(name, rows, known.language or known.detected or "en")
    except CycleError as error:
        cycle = " > ".join(error.args[1])
        raise InputError(f"CHILD_OF edges form a cycle: {cycle}. Delete one in Cypher.") from error


def note(db: Database, name: str, **properties: object) -> None:
    db.write("set_taxonomy", taxonomy=name, properties=properties)


def remember(db: Database, name: str, options: Options, run: Run) -> None:
    note(db, name, gc_options=options.as_json(), gc_run=list(astuple(run)))


def classify_command(db: Database, name: str, *more: str) -> str:
    """What to suggest to the user, so that no option of the last run is dropped."""
    words = ["graphcat", "classify", *more, *["--taxonomy", name] * (len(listed(db)) > 1)]
    options = listed(db)[name].options
    flags = options.as_flags(remembered=False)
    if options.source and is_remote(options.source):
        flags = ["--send-document-words" if flag == "--source-counts" else flag for flag in flags]
    return shlex.join(words + flags)


def versions(db: Database, name: str) -> list[Version]:
    """What files may hold. There are none until the taxonomy is edited without a file."""
    saved = next((row["versions"] for row in db.read("read_versions", taxonomy=name)), None)
    return [
        Version(kind, {id: d and Definition.from_json(d) for id, d in differences.items()})
        for kind, differences in json.loads(saved or "[]")
    ]


def readings(db: Database, name: str) -> dict[str, Row]:
    """How each of its files is read, by the file's name."""
    saved = next((row["readings"] for row in db.read("read_readings", taxonomy=name)), None)
    return dict(json.loads(saved or "{}"))


def note_readings(db: Database, name: str, found: Mapping[str, Row]) -> None:
    note(db, name, gc_readings=json.dumps(found))


def drop_computed(db: Database, name: str, ids: list[str]) -> None:
    """Tags and profiles go first, in batches, as one transaction may not hold them all."""
    note(db, name, features=None, classifying=True, gc_tally=None)
    edges = {"taxonomy": name, "ids": ids, "all": False, "limit": _EDGES_AT_ONCE}
    while db.transact(lambda tx: tx.drop("edges_of_categories", **edges)) == _EDGES_AT_ONCE:
        pass


def remove_categories(tx: Transaction, name: str, ids: list[str]) -> dict[str, str]:
    """Returns the nodes that remain, because users added to them, by category id."""
    tx.drop("edges_of_categories", taxonomy=name, ids=ids, all=True, limit=2**31)
    return {row["id"]: row["node"] for row in tx.run("remove_categories", taxonomy=name, ids=ids)}


def remove(db: Database, taxonomy: Taxonomy) -> None:
    name = taxonomy.name

    def work(tx: Transaction) -> None:
        remove_categories(tx, name, taxonomy.ids)
        tx.run("remove_taxonomy", taxonomy=name)
        tx.revise("answers")
        tx.revise("tags")

    note(db, name, gc_tally=None)
    for ids in batched(documents.ids(db), 5000):
        db.write("unmark", prefix=mark_prefix(name), ids=ids)
    checks.forget_drawn(db, name)
    model_answers.remove(db, name, model_answers.read(db, name))
    drop_computed(db, name, taxonomy.ids)
    db.transact(work)
