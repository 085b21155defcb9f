"""A taxonomy as rows that read back the same."""

from graphcat.taxonomy.graph import Taxonomy
from graphcat.taxonomy.shown import definitions_of
from graphcat.taxonomy.table import joined_examples


def parent_rows(taxonomy: Taxonomy) -> list[dict[str, str]]:
    """One row for each category and parent. A merged category keeps its rows, as it matches on."""
    rows = []
    for id, found in definitions_of(taxonomy).items():
        edits = {
            "matched_as": found.matched_as * (id in taxonomy.labels),
            "merged_into": found.merged_into,
        }
        rows += [
            {
                "id": id,
                "name": found.name,
                "parent": parent,
                "path": taxonomy.path[taxonomy.shown_as(id)],
                "description": found.description,
                "synonyms": _joined(found.synonyms),
                "examples": joined_examples(found.examples),
            }
            | (edits if taxonomy.labels or taxonomy.merges else {})
            for parent in found.parents or ("",)
        ]
    return rows


def plain_rows(taxonomy: Taxonomy) -> list[dict[str, str]]:
    """The same for a person to edit: only paths and texts, wherever those say it all."""
    rows = parent_rows(taxonomy)
    is_plain = len(rows) == len(taxonomy) and all(row["id"] == row["path"] for row in rows)
    if not is_plain or taxonomy.matching is not taxonomy:
        return rows
    has_synonyms = any(row["synonyms"] for row in rows)
    columns = ["path", "description", *["synonyms"] * has_synonyms, "examples"]
    return [{column: row[column] for column in columns} for row in rows]


def _joined(synonyms: tuple[str, ...]) -> str:
    # Without any bar in the cell, a lone synonym's comma would be read as a separator.
    alone = len(synonyms) == 1 and any(mark in synonyms[0] for mark in ",;")
    return "|".join(synonyms) + "|" * alone
