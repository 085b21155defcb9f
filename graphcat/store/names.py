"""graphcat's labels, relationship types and index names, and the prefix that they may take."""

import re
from functools import cache

from graphcat.errors import InputError

LABELS = (
    "Graphcat",
    "Taxonomy",
    "Category",
    "Document",
    "Keyword",
    "BlankRow",
    "SourceTable",
    "SourceAnswer",
    "Model",
)
# graphcat's own properties on each of its edges. Any other was set by a user.
OWN_PROPERTIES = {
    "TAGGED": ["rank", "confidence", "method", "gc_copy"],
    "TEXT_TAGGED": ["rank", "confidence", "method"],
    "MENTIONS": ["weight", "pagerank", "position"],
    "NEAR": ["document", "gcd", "bb"],
    "FEATURE": ["own", "propagated"],
    "ABOUT": ["only"],
    "ANSWERED": ["gc_given"],
    "MODEL_ANSWER": ["model", "failure", "gc_part", "gc_test", "gc_categories"],
    **{
        kind: list[str]() for kind in ("GUESS", "NOT_ABOUT", "CHILD_OF", "TOP", "TEXT_OF", "LEARNT")
    },
}
# These hold what users added to things that are gone, so they outlast a workspace.
REMAINS = ("RemovedDocument", "RemovedCategory", "RemovedTaxonomy", "KEPT")
INDEX_START, TEXT_INDEX = "graphcat_", "document_text"

_ANY = "|".join([*LABELS, *OWN_PROPERTIES, *REMAINS])
_NAME = re.compile(rf"(?<=[:|'])(?:{_ANY})\b|\b(?:{INDEX_START}|{TEXT_INDEX}\b)")


def is_prefix(text: str) -> bool:
    """A prefix is written into statements, so it holds nothing that would need quoting."""
    return bool(re.fullmatch(r"(?:[A-Za-z][A-Za-z0-9_]{0,39})?", text))


def checked_prefix(prefix: str) -> str:
    if not is_prefix(prefix):
        raise InputError(
            "A label prefix is up to 40 ASCII letters, digits and underscores, and starts with a "
            "letter."
        )
    return prefix


@cache
def prefixed(cypher: str, prefix: str) -> str:
    """For graphcat's own statements, which hold no text of a user's."""
    return _NAME.sub(lambda name: prefix + name[0], cypher) if prefix else cypher


@cache
def own_properties(prefix: str) -> dict[str, list[str]]:
    return {prefix + kind: properties for kind, properties in OWN_PROPERTIES.items()}
