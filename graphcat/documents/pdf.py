"""PDF files that have a text layer."""

import re

from graphcat import limits
from graphcat.documents.record import Content
from graphcat.files.file import File

_NO_TITLE = re.compile(r"untitled|^microsoft |^powerpoint |\.\w{2,4}$|^\S*$", re.IGNORECASE)


def read_pdf(file: File) -> Content:
    import pypdfium2

    pages: list[str] = []
    size = 0
    try:
        with pypdfium2.PdfDocument(file.data()) as pdf:
            title = pdf.get_metadata_value("Title")
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                page.close()
                size += len(pages[-1])
                if size > limits.DOCUMENT_CHARACTERS:
                    break  # the document is refused for its length, so read no further
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise file.error("the PDF is encrypted. Save a copy without the password.") from error
        raise file.error("the PDF is corrupt. Save or download it again.") from error
    # PDFium joins a word that is hyphenated across lines, and leaves U+FFFE at the joint.
    text = "\f".join(pages).replace("\ufffe", "")
    if not re.search(r"[^\W\d]", text):
        raise file.error("the PDF has no text; it may be scanned. Run OCR on it first.")
    return Content("" if _NO_TITLE.search(title) else title, text)
