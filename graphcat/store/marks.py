"""The mark that a document has for each taxonomy that has scored it."""

from graphcat.store import documents


def mark_prefix(taxonomy: str, stamp: str = "") -> str:
    """Each entry of `gc_scored` is a taxonomy, a model's stamp and the first tag, between tabs."""
    return f"{taxonomy}\t{stamp}"


def last_scoring(entry: documents.Entry, taxonomy: str) -> tuple[str | None, str | None]:
    """Which model last scored the document, and the path of the first tag that it got."""
    for mark in entry.scored or ():
        if mark.startswith(mark_prefix(taxonomy)):
            _, stamp, path = mark.split("\t", 2)
            return stamp, path
    return None, None
