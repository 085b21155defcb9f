"""PDF files. A page is read from its text layer or, if it is a scan, by OCR."""

import re
from dataclasses import dataclass
from typing import Any

from graphcat import limits
from graphcat.documents import ocr
from graphcat.documents.record import Content
from graphcat.extras import has_extra, needs_extra
from graphcat.files.file import File
from graphcat.progress import some

_NO_TITLE = re.compile(r"untitled|^microsoft |^powerpoint |\.\w{2,4}$|^\S*$", re.IGNORECASE)
_STAMP_LETTERS = 200  # a scanner, a court or a library may print this much on a scanned page
_LARGE, _SMALL = 0.5, 0.04  # shares of a page; a picture below the second is a logo
_OUTLINES = 100  # shapes, on a page whose letters were turned into drawings
_MOST_SCALE = 300 / 72  # 300 dots an inch


@dataclass
class Partial(Content):
    """The text of a file of which some pages could not be read."""

    cause: str = ""


def read_pdf(file: File) -> Content:
    import pypdfium2

    pages: list[str] = []
    unread: list[int] = []  # scans that gave no more than their text layer
    size, can_ocr = 0, has_extra("ocr")
    try:
        with pypdfium2.PdfDocument(file.data()) as pdf:
            title = pdf.get_metadata_value("Title")
            for number, page in enumerate(pdf, 1):
                # PDFium joins a word that is hyphenated across lines, and leaves U+FFFE there.
                text = page.get_textpage().get_text_range().replace("\ufffe", "")
                if _is_scan(page, text):
                    seen = _scanned_text(page) if can_ocr else ""
                    if ocr.letters(seen) > 1.2 * ocr.letters(text):
                        text = seen
                    else:
                        unread.append(number)
                pages.append(text)
                page.close()
                size += len(text)
                if size > limits.DOCUMENT_CHARACTERS:
                    break  # the document is refused for its length, so read no further
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise file.error("the PDF is encrypted. Save a copy without the password.") from error
        raise file.error("the PDF is corrupt. Save or download it again.") from error
    title, text = "" if _NO_TITLE.search(title) else title, "\f".join(pages)
    if not _has_text(pages, set(unread), ocr.FEW_LETTERS if can_ocr else _STAMP_LETTERS):
        if unread and not can_ocr:
            raise file.error(f"the PDF is scanned, and reading it {needs_extra('ocr')}")
        raise file.error("the PDF has no text: it is blank, or scanned and not legible to OCR.")
    if unread and not can_ocr:
        which = f"page{'s' * bool(unread[1:])} {some(list(map(str, unread)))}"
        cause = f"the rest is read, but {which} may be scanned. That {needs_extra('ocr')}"
        return Partial(title, text, cause=cause)
    return Content(title, text)


def _has_text(pages: list[str], unread: set[int], enough: int) -> bool:
    """Whether there is more than a stamp, which differs from page to page only in its numbers."""
    if any(re.search(r"[^\W\d]", text) for n, text in enumerate(pages, 1) if n not in unread):
        return True
    lines = {re.sub(r"\d", "", line).strip() for text in pages for line in text.splitlines()}
    return sum(map(ocr.letters, lines)) >= enough


def _is_scan(page: Any, text: str) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    count = ocr.letters(text[:5000])
    if count >= _STAMP_LETTERS:
        return False
    areas: dict[int, float] = {}
    shapes = outermost = 0
    for shapes, shape in enumerate(page.get_objects(), 1):
        if shape.level == 0:  # only these are measured as they lie on the page
            outermost, holder = shapes, shape
        if shape.type == FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = holder.get_bounds()
            areas[outermost] = (right - left) * (top - bottom)
    share = sum(areas.values()) / max(1, page.get_width() * page.get_height())
    if count >= ocr.FEW_LETTERS:
        return share >= _LARGE
    return share >= _SMALL or (not count and (bool(areas) or shapes >= _OUTLINES))


def _scanned_text(page: Any) -> str:
    scale = min(_MOST_SCALE, ocr.best_scale(*page.get_size()))
    return ocr.picture_text(page.render(scale=scale).to_pil())
