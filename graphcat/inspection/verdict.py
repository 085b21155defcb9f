"""Whether a file that reads as a taxonomy is one. Almost any list of lines or rows does."""

import re
from collections.abc import Iterable, Sequence

from graphcat.documents import Document
from graphcat.documents.headings import TEXT, rank
from graphcat.files.profiles import kind_of, word_count
from graphcat.inspection.documents import DocumentsRead
from graphcat.taxonomy import Taxonomy

_DOCUMENTS, _TAXONOMY = "documents", "taxonomy"
_NAME_WORDS = 4  # categories' names are seldom longer, and documents' titles seldom shorter
_OPENING = 20_000  # characters of each document that are looked at


def plausible_readings(documents: DocumentsRead, taxonomy: Taxonomy) -> list[str]:
    """The likelier first."""
    if _share(kind_of(category.name) != "prose" for category in taxonomy.categories.values()) < 0.7:
        return [_DOCUMENTS]
    if _names_recur(taxonomy):
        return [_DOCUMENTS]
    is_tree, rows = max(taxonomy.level.values()) > 1, documents.sample
    leaves_out = any(note.startswith("Left out") for note in taxonomy.notes)
    if not rows:
        causes = " ".join(problem.cause for problem in documents.skipped)
        if "--question-column" in causes or "--records" in causes:  # it has prose in two places
            return [_DOCUMENTS, _TAXONOMY]
        has_more = leaves_out or not is_tree
        return [_TAXONOMY, _DOCUMENTS] if "--" in causes and has_more else [_TAXONOMY]
    if not rows[0].layout:
        return _of_lines(rows[0].text[:_OPENING].split("\n"), taxonomy, is_tree)
    texts, held = [row.text or row.title for row in rows], _held(_cells(rows), taxonomy)
    if documents.parts[0].sheet and held < 0.1:  # the two readings are of different sheets
        is_remark = len(documents.parts[0].columns) == 1 and len(taxonomy) > documents.count
        return [_TAXONOMY, _DOCUMENTS] if is_remark else [_DOCUMENTS, _TAXONOMY]
    columns = (column for part in documents.parts for column in part.columns)
    is_text = any(column.role == "text" and rank(column.name, TEXT) == 0 for column in columns)
    if _share(word_count(text) > _NAME_WORDS or kind_of(text) == "prose" for text in texts) < 0.3:
        if is_tree:
            return [_TAXONOMY]
        # The bare strings of a JSON file are called "text" by its reader, not by its author.
        is_likelier = held > 0.7 and (not is_text or documents.parts[0].header is None)
    elif is_tree and held > 0.9 and not any(map(_has_prose, rows)):
        is_likelier = True  # long paths, or lists of names
    else:
        # Rows of prose are categories only if each has a name, and the prose describes it.
        described = {(c.name, c.description[:50]) for c in taxonomy.categories.values()}
        if is_text or held < 0.7 or _share(_is_among(row, described) for row in rows) < 0.5:
            return [_DOCUMENTS]
        # Any column of repeated values, such as an author's, can pass for a level above the rows.
        is_likelier = is_tree and (len(taxonomy) <= documents.count or not leaves_out)
    return [_TAXONOMY, _DOCUMENTS] if is_likelier else [_DOCUMENTS, _TAXONOMY]


def _names_recur(taxonomy: Taxonomy) -> bool:
    """Among siblings, as the choices of a closed question do when rows are taken for categories."""
    distinct = {(c.name, *c.parents) for c in taxonomy.categories.values()}
    return 2 * len(distinct) < len(taxonomy)


def _of_lines(lines: Sequence[str], taxonomy: Taxonomy, is_tree: bool) -> list[str]:
    """For a file that is one text as a document. A name with its description is no sentence."""
    sentences = [line for line in lines if kind_of(line) == "prose"]
    prose = sum(word_count(line) for line in sentences if not re.search(r": | [-–—>] |\t", line))
    if _held((line for line in lines if not line.startswith("#")), taxonomy) < 0.6:
        return [_DOCUMENTS]
    if len(taxonomy) < 2 or 3 * prose > sum(map(word_count, lines)):
        is_described = _share(bool(c.description) for c in taxonomy.categories.values()) > 0.5
        return [_DOCUMENTS, _TAXONOMY] if is_described and len(taxonomy) > 2 else [_DOCUMENTS]
    return [_TAXONOMY] if is_tree else [_TAXONOMY, _DOCUMENTS]


def _has_prose(row: Document) -> bool:
    return any(kind_of(part) == "prose" for part in re.split(r"[>/|\n]", row.text[:_OPENING]))


def _cells(rows: Sequence[Document]) -> Iterable[object]:
    return (cell for row in rows for cell in (row.title, row.text, *row.fields.values()))


def _held(cells: Iterable[object], taxonomy: Taxonomy) -> float:
    """The share of the cells' different words that the taxonomy has too."""

    def words(values: Iterable[object]) -> set[str]:
        return {
            w for value in values for w in re.findall(r"[^\W\d]+", str(value)[:_OPENING].lower())
        }

    held = words(value for c in taxonomy.categories.values() for value in vars(c).values())
    return _share(word in held for word in words(cells))


def _is_among(row: Document, described: set[tuple[str, str]]) -> bool:
    opening = " ".join(row.text[:200].split())[:50]
    cells = (row.title, row.id, *(v for v in row.fields.values() if isinstance(v, str)))
    return any((cell.rpartition(">")[2].strip(), opening) in described for cell in cells)


def _share(truths: Iterable[bool]) -> float:
    found = list(truths)
    return sum(found) / max(1, len(found))
