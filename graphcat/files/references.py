"""Bibliographies as tables: RIS and the tagged exports like it, and BibTeX."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, ClassVar

from rispy import RisParser, WokParser

from graphcat import limits
from graphcat.files.file import File, Problem, one_line

_Records = Iterator[tuple[int, dict[str, Any]] | Problem]

# With no handler at all, Python would print their warnings.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


class _MedlineParser(RisParser):
    START_TAG = "PMID"
    DEFAULT_LIST_TAGS: ClassVar = ["AU", "FAU", "AD", "MH", "OT", "PT"]
    DEFAULT_MAPPING: ClassVar = {
        "PMID": "id",
        "TI": "title",
        "BTI": "book_title",
        "AB": "abstract",
        "AU": "authors",
        "FAU": "author_full_name",
        "AD": "author_address",
        "DP": "date",
        "JT": "journal_name",
        "LA": "language",
        "MH": "mesh_terms",
        "OT": "keywords",
        "PT": "publication_type",
    }

    def parse_line(self, line: str) -> tuple[str | None, str]:
        tagged = re.match(r"[A-Z][A-Z\d ]{3}-", line)
        return (line[:4].strip(), line[5:].strip()) if tagged else (None, line.strip())


_TAGGED = {".ris": RisParser, ".ciw": WokParser, ".nbib": _MedlineParser}
SUFFIXES = (*_TAGGED, ".bib")
TEXT_COLUMN = "abstract"  # every record has it, if only blank
_OPENINGS = {
    # Databases put a few lines about themselves above the first record.
    ".ris": r"(?:.{0,200}\n){0,10}?TY  - .*\n+[A-Z][A-Z\d]  -",
    ".ciw": r"(?:FN .*\n+VR .*\n+)?PT [A-Z]\n+[A-Z][A-Z\d] ",
    ".nbib": r"PMID- \d+\s*\n[A-Z][A-Z ]{3}-",
    ".bib": r"(?:%.*\n|\n)*+(?:.{1,40}\n+){0,2}?@[a-zA-Z]+ ?\{\s*[^\s,=]*(?:,\s*[\w-]+)?\s*=",
}
# Each format has several tags for these. The first that a record has takes the name.
_USUAL = {
    "title": ("title", "primary_title", "document_title", "book_title"),
    "abstract": ("abstract", "notes_abstract"),
    "authors": ("authors", "first_authors"),
}
_RENAMED = {"UT": "id", "IS": "issue", "TY": "entry_type"}
_VERBATIM = ("url", "doi", "file", "eprint")  # BibTeX fields that are not LaTeX


def reference_kind(opening: str) -> str | None:
    return next((kind for kind, pattern in _OPENINGS.items() if re.match(pattern, opening)), None)


def read_references(file: File) -> _Records:
    return _bibtex(file) if file.suffix == ".bib" else _tagged(file)


def _tagged(file: File) -> _Records:
    """rispy reads the lines. Its own loop would lose a record that lacks its end, in silence."""
    parser = _TAGGED[file.suffix]()
    has_ends = not isinstance(parser, _MedlineParser)
    unfinished = "the record is cut short: it has no ER line. Export it again."
    start, last = 0, ""
    tags: dict[str, list[str]] = {}
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        tag, value = parser.parse_line(line.lstrip("\ufeff").rstrip())
        if tag == parser.START_TAG:
            if tags:
                yield start, _named(parser, tags)
            start, last, tags = number, tag, {tag: [value]}
        elif not tags:
            continue
        elif tag == parser.END_TAG:
            yield start, _named(parser, tags)
            tags = {}
        elif tag:
            tags.setdefault(last := tag, []).append(value)
        elif has_ends and last in parser.list_tags:
            tags[last].append(value)
        else:
            tags[last][-1] += f" {value}"
    if tags:
        yield Problem(file.place(start), unfinished) if has_ends else (start, _named(parser, tags))
    if not start:
        raise file.error(f"no record begins with {parser.START_TAG}. Export it again.")


def _named(parser: RisParser, tags: dict[str, list[str]]) -> dict[str, Any]:
    record: dict[str, Any] = {TEXT_COLUMN: ""}
    for tag, values in tags.items():
        name = _RENAMED.get(tag) or parser.mapping.get(tag, tag)
        cells = list(filter(None, map(one_line, values)))
        joint = " " if name in (*_USUAL["title"], *_USUAL["abstract"]) else "; "
        record[name] = cells if tag in parser.list_tags else joint.join(cells)
    for usual, names in _USUAL.items():
        if found := next((name for name in names if record.get(name)), None):
            record[usual] = record.pop(found)
    return record


def _bibtex(file: File) -> _Records:
    import bibtexparser
    from bibtexparser.model import Entry, ParsingFailedBlock

    found = False
    for block in bibtexparser.parse_string(file.text()).blocks:
        line = (block.start_line or 0) + 1
        if isinstance(block, ParsingFailedBlock):
            found = True
            if not isinstance(block.ignore_error_block, Entry):
                yield Problem(file.place(line), "the entry is not valid BibTeX. Check its braces.")
                continue
            # A repeated key or field. Such an entry has kept its outer braces, which LaTeX drops.
            block = block.ignore_error_block
        if isinstance(block, Entry):
            found = True
            try:
                yield line, _entry(block)
            except Exception:  # the LaTeX parser fails in many ways
                yield Problem(file.place(line), "the entry's LaTeX cannot be read. Simplify it.")
    if not found:
        raise file.error("it holds no BibTeX entry. Export it again.")


def _entry(entry: Any) -> dict[str, Any]:
    record: dict[str, Any] = {"id": entry.key, "entry_type": entry.entry_type, TEXT_COLUMN: ""}
    for field in entry.fields:
        name, value = field.key.lower(), str(field.value)
        text = one_line(value if name in _VERBATIM else _from_latex(value))
        is_people = name in ("author", "editor")
        record["record_id" if name == "id" else name] = text.split(" and ") if is_people else text
    return record


def _from_latex(value: str) -> str:
    if not re.search(r"[\\${}~]|--|``", value) or len(value) > limits.DOCUMENT_CHARACTERS:
        return value
    # Exports leave these unescaped, and LaTeX would drop all that follows "50%".
    is_money = value.count("$") % 2 or re.search(r"\s\$\d[^$]*\s\$\d", f" {value}")
    value = re.sub(rf"(?<!\\)[%&#{'$' if is_money else ''}]", r"\\\g<0>", value)
    return _decoder().latex_to_text(value.replace("\\href{", "\\url{"))


@cache
def _decoder() -> Any:
    from pylatexenc import latex2text

    context = latex2text.get_default_latex_context_db()
    # By default these vanish, along with their arguments.
    macros = dict.fromkeys(("texttt", "textsf", "textup", "textmd", "mbox"), "%s")
    macros |= {"url": "%s ", "textless": "<", "textgreater": ">", "LaTeX": "LaTeX", "TeX": "TeX"}
    specs = [latex2text.MacroTextSpec(name, text) for name, text in macros.items()]
    context.add_context_category("kept", macros=specs, prepend=True)
    return latex2text.LatexNodes2Text(context)
