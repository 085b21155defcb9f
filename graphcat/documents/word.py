"""Word documents."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from graphcat.documents.mail import parse_message
from graphcat.documents.record import Content
from graphcat.files.encoding import decode
from graphcat.files.file import File
from graphcat.text.html import html_text

# Deleted and moved-away text, ruby readings, and formatting, which has tabs of its own.
_UNREAD = ("del", "moveFrom", "rt", "pPr", "rPr")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_END = "\0"  # of a paragraph; XML cannot hold this character
_OTHER_PARTS = ("diagramData", "footnotes", "endnotes")


def read_word(file: File) -> Content:
    """The text with all changes accepted, then its notes. Not page headers, footers or comments."""
    import docx
    from docx.oxml import parse_xml

    try:
        document = docx.Document(io.BytesIO(file.office_data()))
        roots = [document.element.body] + [
            parse_xml(related.target_part.blob)
            for kind in _OTHER_PARTS
            for related in document.part.rels.values()
            if related.reltype.endswith(f"/{kind}")
        ]
        text = "".join(piece for root in roots for piece in _pieces(root, document.part))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise file.error("the Word file is corrupt. Save it again as .docx.") from error
    title = document.core_properties.title or ""
    paragraphs = filter(None, text.split(_END))
    return Content("" if title == "Word Document" else title, "\n\n".join(paragraphs))


def _pieces(parent: Any, part: Any) -> Iterator[str]:
    """python-docx's own text leaves out tables, content controls, text boxes and insertions."""
    for element in parent.iterchildren("{*}*"):
        name = element.tag.rpartition("}")[2]
        if name == "t":
            yield element.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "AlternateContent":  # the same content, for newer and for older programs
            yield next(filter(None, ("".join(_pieces(form, part)) for form in element)), "")
        elif name == "altChunk":
            yield _embedded(part.related_parts[next(iter(element.attrib.values()))]) + _END
        elif name not in _UNREAD:
            yield _END * (name == "p")  # a text box's paragraphs lie inside another
            yield from _pieces(element, part)
            yield _END * (name == "p")


def _embedded(part: Any) -> str:
    """Programs that turn a web page into .docx often just wrap it."""
    if part.content_type == "message/rfc822":
        return parse_message(part.blob).text
    if "html" in part.content_type:
        return html_text(decode(part.blob))
    if part.content_type == "text/plain":
        return decode(part.blob)
    raise ValueError(part.content_type)  # saving it again merges it into the text
