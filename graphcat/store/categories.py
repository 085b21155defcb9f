"""A taxonomy as the properties of its Category nodes, and back."""

import json
from collections.abc import Sequence

from graphcat.store.database import Row
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.shown import Definition, definitions_of, taxonomy_of


def rows_of(taxonomy: Taxonomy) -> dict[str, Row]:
    """A category that was merged has no node. The one that it is part of holds its definition."""
    definitions, rows = definitions_of(taxonomy), {}
    for id, category in taxonomy.categories.items():
        own, parts = definitions[id], sorted(taxonomy.parts([id]))
        edits = {
            "merged": {part: definitions[part] for part in parts if part != id},
            "parents": own.parents != category.parents and own.parents,
            "former": {part: taxonomy.former[part] for part in parts if part in taxonomy.former},
        }
        rows[id] = {
            "id": id,
            "name": category.name,
            "path": taxonomy.path[id],
            "level": taxonomy.level[id],
            "description": category.description,
            "synonyms": list(category.synonyms),
            "examples": list(category.examples) or None,
            "matched_as": own.matched_as if own.matched_as != own.name else None,
            "gc_edits": json.dumps(edits) if any(edits.values()) else None,
        }
    return rows


def from_rows(name: str, rows: Sequence[Row], language: str) -> Taxonomy:
    definitions, former = {}, dict[str, list[str]]()
    for row in rows:
        edits = json.loads(row["edits"] or "{}")
        definitions[row["id"]] = Definition(
            row["name"],
            row["matched_as"] or row["name"],
            tuple(sorted(set(edits.get("parents") or row["parents"]))),
            row["description"] or "",
            tuple(row["synonyms"] or ()),
            tuple(row["examples"] or ()),
        )
        definitions |= {id: Definition.from_json(d) for id, d in edits.get("merged", {}).items()}
        former |= edits.get("former", {})
    for id, found in definitions.items():  # someone may have deleted a parent in Cypher
        definitions[id] = found._replace(parents=tuple(filter(definitions.get, found.parents)))
    return taxonomy_of(name, definitions, language, former)
