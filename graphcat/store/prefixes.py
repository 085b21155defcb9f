"""Which workspaces a database holds, and which names are free for a new one."""

from itertools import count

from graphcat.errors import InputError
from graphcat.progress import some
from graphcat.store.database import Database, Row
from graphcat.store.marker import Marker, read_marker
from graphcat.store.names import (
    INDEX_START,
    LABELS,
    OWN_PROPERTIES,
    REMAINS,
    TEXT_INDEX,
    is_prefix,
    prefixed,
)
from graphcat.store.statements import statement

_NAMES = (*LABELS, *OWN_PROPERTIES)


def workspaces(db: Database) -> dict[str, Marker]:
    """By their prefixes."""
    labels = db.read("names_in_use")[0]["labels"]
    prefixes = sorted(
        label.removesuffix("Graphcat") for label in labels if label.endswith("Graphcat")
    )
    markers = {prefix: read_marker(db.under(prefix)) for prefix in prefixes if is_prefix(prefix)}
    return {prefix: marker for prefix, marker in markers.items() if marker}


def remembered(found: dict[str, Marker]) -> str | None:
    """The workspace that a command means if it names none.

    One that was named beside another is never meant, even once that other has been cleared.
    """
    for prefix, marker in found.items():
        if not prefix or marker.prefix_origin == "taken":
            return prefix
    if all(marker.prefix_origin == "later" for marker in found.values()):
        return None
    if len(found) > 1:
        raise InputError(
            "The database holds several workspaces. Give --label-prefix one of: "
            f"{some(list(found))}."
        )
    return min(found)


def own_schema(db: Database) -> tuple[list[Row], list[Row]]:
    """This workspace's indexes and constraints, and those of others that stand in its way."""
    prefix, rows = db.prefix, db.read("list_indexes")
    listed = {row["name"] for row in rows}
    rows += (
        r | {"constrains": True} for r in db.read("list_constraints") if r["name"] not in listed
    )
    names = {prefix + name for name in _NAMES}
    on_ours = [row for row in rows if names.intersection(row["on"] or ())]
    own = [row for row in on_ours if row["name"].startswith(prefix + INDEX_START)]
    # Anyone might choose this one's name, so it is graphcat's only beside the others.
    own = [row for row in on_ours if own and row["name"] == prefix + TEXT_INDEX] + own
    named = [
        row
        for row in rows
        if row["name"] == prefix + TEXT_INDEX or row["name"].startswith(prefix + INDEX_START)
    ]
    return own, [row for row in on_ours + named if row not in own]


def clashes(db: Database, others: dict[str, Marker]) -> list[str]:
    """What a new workspace with this prefix would share with someone else."""
    (listed,) = db.read("names_in_use")  # also those that only an index uses
    named = {*listed["labels"], *listed["types"]}
    taken = {
        db.prefix + name for name in _NAMES if db.prefix + name in named and _is_used(db, name)
    }
    taken.update(other + name for other in others for name in (*_NAMES, *REMAINS))
    found = [db.prefix + name for name in _NAMES if db.prefix + name in taken]
    return found + sorted({f"the index {row['name']}" for row in own_schema(db)[1]})


def free_prefix(db: Database, others: dict[str, Marker]) -> str:
    candidates = (f"Gc{number if number > 1 else ''}_" for number in count(1))
    return next(prefix for prefix in candidates if not clashes(db.under(prefix), others))


def _is_used(db: Database, name: str) -> bool:
    """A label or type that came as a parameter would have every node or edge looked at."""
    if name == "Keyword":
        cypher = statement("has_other_keywords")
    elif name in LABELS:
        cypher = statement("has_label").replace("Document", name)
    else:
        cypher = statement("has_type").replace("TAGGED", name)
    return bool(db.query(prefixed(cypher, db.prefix), {}, write=False)[0]["found"])
