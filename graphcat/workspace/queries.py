"""Ready queries, free Cypher, and links into Neo4j Browser."""

import re
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from graphcat.errors import InputError
from graphcat.store import documents, taxonomies, vectors
from graphcat.store.database import Database, Row
from graphcat.store.marker import read_marker
from graphcat.store.names import prefixed
from graphcat.store.statements import ReadyQuery, ready_queries, view
from graphcat.store.values import plain


class Login(NamedTuple):
    link: str
    user: str
    password: str | None  # known only for graphcat's own server


def query(db: Database, text: str, parameters: Row, taxonomy: str | None, write: bool) -> list[Row]:
    if ready := ready_queries().get(text.replace("-", "_")):
        text, parameters = (
            prefixed(ready.cypher, db.prefix),
            _completed(db, ready, parameters, taxonomy),
        )
    elif re.fullmatch(r"[\w-]*", text.strip()):
        raise InputError(f"There is no ready query '{text}'. `graphcat query` lists them.")
    rows = plain(db.query(text, parameters, write=write))
    if write and read_marker(db):  # it may have changed anything that a process keeps a copy of
        db.transact(lambda tx: tx.revise("documents"))
        db.write("forget_tallies")
    return rows


def _completed(db: Database, ready: ReadyQuery, given: Row, name: str | None) -> Row:
    if unknown := given.keys() - ready.parameters.keys():
        known = ", ".join(ready.parameters)
        raise InputError(f"Query {ready.name} has no parameter '{min(unknown)}'. It takes {known}.")
    for key, example in ready.parameters.items():
        if isinstance(example, str) and key not in given:
            raise InputError(f'Query {ready.name} needs {key}, as in --param {key}="{example}".')
    values: dict[str, Any] = ready.parameters | given
    if not str(values["limit"]).isdecimal():
        raise InputError(f"The limit must be a whole number, not '{values['limit']}'.")
    values["limit"] = int(values["limit"])
    if "id" in values:
        documents.require(db, [values["id"]])
    if "index" in values:
        values["index"] = values["index"] or vectors.ready_index(db)
    if "taxonomy" in values:
        values["taxonomy"] = taxonomies.choose(db, values["taxonomy"] or name).name
    if references := values.keys() & {"category", "other"}:
        taxonomy = taxonomies.load(db, values["taxonomy"])
        values |= {key: taxonomy.find(values[key]) for key in references}
    return values


def text_of(db: Database | None, name: str) -> str:
    if not is_ready_query(name):
        raise InputError(f"There is no ready query '{name}'. `graphcat query` lists them.")
    return prefixed(ready_queries()[name.replace("-", "_")].cypher, db.prefix if db else "")


def is_ready_query(text: str) -> bool:
    return text.replace("-", "_") in ready_queries()


def browser_link(db: Database, page: str, user: str, target: str | None, name: str | None) -> str:
    """Browser with the address filled in, and a view of the target in its editor."""
    if not (target or name or taxonomies.listed(db)):
        cypher = view("anything", db.prefix)
    elif target and documents.existing(db, [target]):
        cypher = view("document", db.prefix, id=target)
    else:
        taxonomy = taxonomies.load(db, taxonomies.choose(db, name).name)
        if target:
            cypher = view("category", db.prefix, taxonomy=taxonomy.name, id=taxonomy.find(target))
        else:
            cypher = view("taxonomy", db.prefix, taxonomy=taxonomy.name)
    address = db.uri.replace("://", f"://{quote(user)}@")
    return f"{page}/browser/?" + urlencode(
        {"dbms": address, "cmd": "edit", "arg": cypher}, quote_via=quote
    )
