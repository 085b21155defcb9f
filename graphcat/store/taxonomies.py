"""Taxonomy and Category nodes."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass, replace
from graphlib import CycleError

from graphcat.batches import batched
from graphcat.corrections import Correction
from graphcat.errors import InputError, NotFound
from graphcat.options import Options, is_remote
from graphcat.store import checks, documents, tags
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marker import marker_of
from graphcat.taxonomy import Category, Taxonomy

Corrections = dict[str, Correction]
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
    categories = (
        Category(
            row["id"],
            row["name"],
            tuple(sorted(set(row["parents"]))),
            row["description"] or "",
            tuple(row["synonyms"] or ()),
            tuple(row["examples"] or ()),
        )
        for row in db.read("read_categories", taxonomy=name)
    )
    try:
        return Taxonomy(name, categories, known.language or known.detected or "en")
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


def save(
    db: Database,
    old: Taxonomy,
    new: Taxonomy,
    source: tuple[str, str],
    targets: Mapping[str, str],
    check: Callable[[Corrections], None],
) -> None:
    """Write what differs, in one transaction.

    `targets` says which new category each old one has become. Corrections, exclusions and what
    users added in Cypher follow it. `check` may refuse the edit, given the corrections.
    """
    name, (place, file) = new.name, source
    leaving = [id for id in old.ids if targets.get(id) != id]
    staying = set(old.ids).difference(leaving)
    rows = [_row(new, id) for id in new.ids]
    rows = [row for row in rows if row["id"] not in staying or row != _row(old, row["id"])]
    relinked = [
        id
        for id in new.ids
        if id not in staying
        or old[id].parents != new[id].parents
        or not staying.issuperset(old[id].parents)
    ]

    unmeasured = (
        {"gc_checked": None, "gc_estimate": None} if old.fingerprint != new.fingerprint else {}
    )

    def work(tx: Transaction) -> None:
        before = tags.as_corrections(tx.run("read_corrections", taxonomy=name))
        check(before)
        after = {id: correction.moved(targets, new) for id, correction in before.items()}
        moved = {
            id: after[id]
            for id, c in before.items()
            if after[id] != c or not staying.issuperset((*c.about, *c.not_about))
        }
        tx.run("create_taxonomy", taxonomy=name, file=file, place=place)
        tx.run(
            "set_taxonomy",
            taxonomy=name,
            properties={"classifying": None, "gc_fingerprint": new.fingerprint} | unmeasured,
        )
        if old.ids:
            tx.drop("parent_edges", taxonomy=name, ids=relinked)
        remains = _remove_categories(tx, name, leaving) if leaving else {}
        tx.run("write_categories", taxonomy=name, rows=rows)
        links = [{"id": id, "parents": list(new[id].parents)} for id in relinked]
        tx.run("link_categories", taxonomy=name, rows=links)
        for id in remains.keys() & targets.keys():
            tx.run("move_additions", taxonomy=name, node=remains[id], id=targets[id])
        if moved:
            tags.set_corrections(tx, new, moved)
        if options and options.exclude:
            excluded = sorted({targets[id] for id in options.exclude if id in targets})
            saved = replace(options, exclude=excluded).as_json()
            tx.run("set_taxonomy", taxonomy=name, properties={"gc_options": saved})
        tx.reattach()
        tx.revise("tags")

    options = listed(db)[name].options if old.ids else None
    if leaving:
        check(tags.corrections(db, name))
        _drop_computed(db, name, leaving)
    db.transact(work)


def _row(taxonomy: Taxonomy, id: str) -> Row:
    category = taxonomy[id]
    return {
        "id": id,
        "name": category.name,
        "path": taxonomy.path[id],
        "level": taxonomy.level[id],
        "description": category.description,
        "synonyms": list(category.synonyms),
        "examples": list(category.examples) or None,
    }


def _drop_computed(db: Database, name: str, ids: list[str]) -> None:
    """Tags and profiles go first, in batches, as one transaction may not hold them all."""
    note(db, name, features=None, classifying=True)
    edges = {"taxonomy": name, "ids": ids, "all": False, "limit": _EDGES_AT_ONCE}
    while db.transact(lambda tx: tx.drop("edges_of_categories", **edges)) == _EDGES_AT_ONCE:
        pass


def _remove_categories(tx: Transaction, name: str, ids: list[str]) -> dict[str, str]:
    """Returns the nodes that remain, because users added to them, by category id."""
    tx.drop("edges_of_categories", taxonomy=name, ids=ids, all=True, limit=2**31)
    return {row["id"]: row["node"] for row in tx.run("remove_categories", taxonomy=name, ids=ids)}


def remove(db: Database, taxonomy: Taxonomy) -> None:
    name = taxonomy.name

    def work(tx: Transaction) -> None:
        _remove_categories(tx, name, taxonomy.ids)
        tx.run("remove_taxonomy", taxonomy=name)
        tx.revise("answers")
        tx.revise("tags")

    for ids in batched(documents.ids(db), 5000):
        rows = [{"id": id, "marks": []} for id in ids]
        db.write("mark_scored", prefix=tags.mark_prefix(name), rows=rows)
    checks.forget_drawn(db, name)
    _drop_computed(db, name, taxonomy.ids)
    db.transact(work)
