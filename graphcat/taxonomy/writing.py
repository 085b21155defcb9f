"""A taxonomy as rows that read back the same."""

from graphcat.taxonomy.graph import Taxonomy
from graphcat.taxonomy.table import joined_examples


def parent_rows(taxonomy: Taxonomy) -> list[dict[str, str]]:
    """One row for each category and parent."""
    return [
        {
            "id": category.id,
            "name": category.name,
            "parent": parent,
            "path": taxonomy.path[category.id],
            "description": category.description,
            "synonyms": _joined(category.synonyms),
            "examples": joined_examples(category.examples),
        }
        for category in taxonomy.categories.values()
        for parent in category.parents or ("",)
    ]


def _joined(synonyms: tuple[str, ...]) -> str:
    # Without any bar in the cell, a lone synonym's comma would be read as a separator.
    alone = len(synonyms) == 1 and any(mark in synonyms[0] for mark in ",;")
    return "|".join(synonyms) + "|" * alone
