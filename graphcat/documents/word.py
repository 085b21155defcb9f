"""Word documents."""

import io
import zipfile

from graphcat.documents.record import Content
from graphcat.files.file import File


def read_word(file: File) -> Content:
    """The body's paragraphs, those in tables too. Page headers and footers are left out."""
    import docx

    try:
        document = docx.Document(io.BytesIO(file.office_data()))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise file.error("the Word file is corrupt. Save it again as .docx.") from error
    # By XPath, because `paragraphs` omits tables, content controls and tracked insertions.
    lines = [
        "".join(run.text for run in paragraph.xpath("./w:r | ./*/w:r | ./*/*/w:r"))
        for paragraph in document.element.body.xpath(".//w:p")
    ]
    title = document.core_properties.title or ""
    return Content("" if title == "Word Document" else title, "\n\n".join(filter(None, lines)))
