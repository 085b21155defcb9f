"""PowerPoint presentations."""

import io
from collections.abc import Iterator
from typing import Any

from lxml import etree

from graphcat.documents.record import Content
from graphcat.files.file import File

_NAMESPACES = {
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
}
_FURNITURE = "@type='ftr' or @type='hdr' or @type='dt' or @type='sldNum'"
# By XPath, which reaches into groups and tables alike. A fallback repeats what stands before it.
_PARAGRAPHS = etree.XPath(
    f".//a:p[not(ancestor::mc:Fallback or ancestor::p:sp/p:nvSpPr/p:nvPr/p:ph[{_FURNITURE}])]",
    namespaces=_NAMESPACES,
)
_PIECES = etree.XPath("*/a:t | a:br", namespaces=_NAMESPACES)


def read_slides(file: File) -> Content:
    """Each slide's text, diagrams and notes. Footers and slide numbers are left out."""
    from pptx.package import Package

    # Not `pptx.Presentation`, which refuses slide shows and templates.
    package: Any = Package.open(io.BytesIO(file.office_data()))
    slides = list(package.main_document_part.presentation.slides)
    # The title among the file's properties is usually that of its template.
    heading = slides[0].shapes.title if slides else None
    title = heading.text if heading is not None and heading.has_text_frame else ""
    texts = ("\n".join(filter(str.strip, _lines(slide))) for slide in slides)
    return Content(title, "\n\n".join(filter(None, texts)))


def _lines(slide: Any) -> Iterator[str]:
    from pptx.oxml import parse_xml

    diagrams = (link for link in slide.part.rels.values() if link.reltype.endswith("/diagramData"))
    parts = [slide.element, *(parse_xml(link.target_part.blob) for link in diagrams)]
    if slide.has_notes_slide:
        parts.append(slide.notes_slide.element)
    for part in parts:
        for paragraph in _PARAGRAPHS(part):
            pieces = _PIECES(paragraph)
            yield "".join("\n" if p.tag.endswith("}br") else p.text or "" for p in pieces)
