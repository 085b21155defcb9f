"""What to call a file's format."""

from graphcat.documents import pictures
from graphcat.files import html_tables
from graphcat.files.file import File

_PLAIN_TEXT = {
    "text": ("", ".txt", ".text", ".rst"),
    "Markdown": (".md", ".markdown"),
    "HTML": (".html", ".htm", ".xhtml"),
    "HTML table": (html_tables.SUFFIX,),
    "CSV": (".csv",),
    "TSV": (".tsv",),
    "JSON": (".json",),
    "JSON Lines": (".jsonl", ".ndjson"),
    "YAML": (".yaml", ".yml"),
    "RIS": (".ris",),
    "MEDLINE": (".nbib",),
    "tagged references": (".ciw",),
    "BibTeX": (".bib",),
    "OBO": (".obo",),
}
_OTHERS = {
    "Excel": (".xlsx", ".xlsm", ".xlsb", ".xls"),
    "Word": (".docx",),
    "PowerPoint": (".pptx", ".ppsx"),
    "OpenDocument": (".ods", ".odt", ".odp"),
    "mail": (".eml", ".msg"),
    "mailbox": (".mbox",),
    "picture": pictures.SUFFIXES,
    "Parquet": (".parquet",),
    "RDF": (".ttl", ".rdf", ".owl", ".nt", ".n3", ".jsonld"),
}
_NAMES = {end: name for name, ends in (_PLAIN_TEXT | _OTHERS).items() for end in ends}


def describe(file: File) -> tuple[str, str | None]:
    """The format's name, and the encoding where graphcat decodes the whole file."""
    name = _NAMES.get(file.suffix, file.suffix[1:].upper())
    return name, file.encoding if name in _PLAIN_TEXT else None
