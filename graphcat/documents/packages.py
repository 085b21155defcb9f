"""OpenDocument texts and presentations, and EPUB books: zip files of XML."""

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

from lxml import etree

from graphcat import limits
from graphcat.documents.record import Content
from graphcat.files.encoding import decode
from graphcat.files.file import File
from graphcat.text.html import html_text

_TITLE = ".//{http://purl.org/dc/elements/1.1/}title"
_NO_TITLES = ("unknown", "unknown title", "untitled")
_ENDINGS = {"p": "\n\n", "h": "\n\n", "line-break": "\n", "tab": "\t", "s": " "}
# Deleted text, comments, footnote marks, pronunciations, embedded pictures and slides' furniture.
_LEFT_OUT = "tracked-changes annotation note-citation ruby-text binary-data footer-decl page-number"


def read_opendocument(file: File) -> Content:
    """The body, with its tables and text boxes, and then its footnotes."""
    archive = zipfile.ZipFile(io.BytesIO(file.office_data()))
    names, manifest = archive.namelist(), "META-INF/manifest.xml"
    if manifest in names and b":encryption-data" in archive.read(manifest):
        raise file.error("the file is encrypted. Save a copy without the password.")
    body = _xml(archive, "content.xml").find("{*}body")
    unwanted = (f"{{*}}{name}" for name in _LEFT_OUT.split())
    etree.strip_elements(body, *unwanted, with_tail=False)
    body.extend(list(body.iter("{*}note-body")))
    for name, ending in _ENDINGS.items():
        for element in body.iter(f"{{*}}{name}"):
            element.tail = ending + (element.tail or "")
    title = _xml(archive, "meta.xml").findtext(_TITLE) if "meta.xml" in names else ""
    paragraphs = "".join(body.itertext()).split("\n\n")
    return Content(title or "", "\n\n".join(filter(None, map(str.strip, paragraphs))))


def read_epub(file: File) -> Content:
    """The chapters, in reading order."""
    archive = zipfile.ZipFile(io.BytesIO(file.office_data()))
    root = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    book, folder = _xml(archive, root), posixpath.dirname(root)
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href"))))
        for item in book.iterfind("{*}manifest/{*}item")
    }
    spine = dict.fromkeys(paths[item.get("idref")] for item in book.iterfind("{*}spine/{*}itemref"))
    if (locks := "META-INF/encryption.xml") in archive.namelist():  # it may list only fonts
        locked = _xml(archive, locks).iter("{*}CipherReference")
        if any(unquote(part.get("URI", "")) in spine for part in locked):
            raise file.error("the book is encrypted (DRM). Use a copy without it.")
    chapters: list[str] = []
    size = 0
    for path in spine:
        # To an HTML parser, XHTML's empty <title/> would hold all that follows.
        chapter = re.sub(r"<(?:title|script|style)\b[^<>]*/>", "", decode(archive.read(path)))
        chapters.append(html_text(chapter))
        if (size := size + len(chapters[-1])) > limits.DOCUMENT_CHARACTERS:
            break  # the document is refused for its length, so read no further
    title = book.findtext(_TITLE) or ""  # the format requires one, so programs make one up
    return Content(
        "" if title.lower() in _NO_TITLES else title, "\n\n".join(filter(None, chapters))
    )


def _xml(archive: zipfile.ZipFile, name: str) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True)
    return etree.fromstring(archive.read(name), parser)
