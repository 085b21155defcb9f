"""Taxonomy and Category nodes."""

from collections.abc import Callable
from graphlib import CycleError

from graphcat.corrections import Correction
from graphcat.errors import InputError
from graphcat.store import tags
from graphcat.store.database import Database, Row, Transaction
from graphcat.taxonomy import Category, Taxonomy

Corrections = dict[str, Correction]


def listed(db: Database) -> dict[str, Row]:
    return {row["name"]: row for row in db.read("list_taxonomies")}


def choose(db: Database, name: str | None) -> str:
    names = list(listed(db))
    if not names:
        raise InputError("There is no taxonomy yet. Add one with `graphcat taxonomy add FILE`.")
    if name in names or (name is None and len(names) == 1):
        return name or names[0]
    cause = f"There is no taxonomy '{name}'" if name else "There are several taxonomies"
    raise InputError(f"{cause}. Give --taxonomy one of: {', '.join(names)}.")


def load(db: Database, name: str) -> Taxonomy:
    categories = (
        Category(
            row["id"],
            row["name"],
            tuple(sorted(set(row["parents"]))),
            row["description"] or "",
            tuple(row["synonyms"] or ()),
        )
        for row in db.read("read_categories", taxonomy=name)
    )
    try:
        return Taxonomy(name, categories)
    except CycleError as error:
        cycle = " > ".join(error.args[1])
        raise InputError(f"CHILD_OF edges form a cycle: {cycle}. Delete one in Cypher.") from error


def note(db: Database, name: str, **properties: object) -> None:
    db.write("set_taxonomy", taxonomy=name, properties=properties)


def save(
    db: Database,
    old: Taxonomy,
    new: Taxonomy,
    file: str,
    carry: Callable[[Corrections], Corrections],
) -> None:
    """Write what differs, in one transaction. `carry` gives the corrections that must change."""
    name = new.name
    removed = [id for id in old.ids if id not in new.categories]
    rows = [_row(new, id) for id in new.ids]
    rows = [row for row in rows if row["id"] not in old.categories or row != _row(old, row["id"])]
    relinked = [
        id for id in new.ids if id not in old.categories or old[id].parents != new[id].parents
    ]

    def work(tx: Transaction) -> None:
        moved = carry(tags.as_corrections(tx.run("read_corrections", taxonomy=name)))
        tx.run("create_taxonomy", taxonomy=name, file=file)
        if old.ids:
            tx.drop("parent_edges", taxonomy=name, ids=relinked)
        if removed:
            _remove_categories(tx, name, removed)
        tx.run("write_categories", taxonomy=name, rows=rows)
        links = [{"id": id, "parents": list(new[id].parents)} for id in relinked]
        tx.run("link_categories", taxonomy=name, rows=links)
        if moved:
            tags.set_corrections(tx, new, moved)
        tx.reattach()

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
    }


def _remove_categories(tx: Transaction, name: str, ids: list[str]) -> None:
    for edges in ("parent_edges", "feature_edges", "tag_edges_of_categories"):
        tx.drop(edges, taxonomy=name, ids=ids)
    tx.run("remove_categories", taxonomy=name, ids=ids)


def remove(db: Database, taxonomy: Taxonomy) -> None:
    def work(tx: Transaction) -> None:
        _remove_categories(tx, taxonomy.name, taxonomy.ids)
        tx.run("remove_taxonomy", taxonomy=taxonomy.name, prefix=tags.mark_prefix(taxonomy.name))

    db.transact(work)
