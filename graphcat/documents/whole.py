"""Files that are one document each."""

import re
from collections.abc import Callable
from dataclasses import replace

from graphcat.documents import pictures
from graphcat.documents.kinds import recognise
from graphcat.documents.mail import read_message
from graphcat.documents.markup import read_html, read_markdown, read_text
from graphcat.documents.outlook import read_outlook
from graphcat.documents.packages import read_epub, read_opendocument
from graphcat.documents.pdf import read_pdf
from graphcat.documents.record import Content
from graphcat.documents.rtf import read_rtf
from graphcat.documents.slides import read_slides
from graphcat.documents.word import read_word
from graphcat.files.file import File, Unreadable, one_line, tidy

_READERS: dict[str, Callable[[File], Content]] = {
    **dict.fromkeys(("", ".txt", ".text", ".rst"), read_text),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".pdf": read_pdf,
    **dict.fromkeys((".pptx", ".ppsx"), read_slides),
    **dict.fromkeys((".odt", ".odp"), read_opendocument),
    **dict.fromkeys(pictures.SUFFIXES, pictures.read_picture),
    ".docx": read_word,
    ".rtf": read_rtf,
    ".epub": read_epub,
    ".eml": read_message,
    ".msg": read_outlook,
}
_REMEDIES = {
    ".doc": "Save it as .docx.",
    ".ppt": "Save it as .pptx.",
    ".zip": "An archive is read only when it is given by its path.",
}


def is_whole(file: File) -> bool:
    return file.suffix in _READERS


def read_whole(file: File) -> Content:
    """The file's content. Its name is the title where it states none."""
    file = recognise(file)
    if file.suffix not in _READERS:
        remedy = _REMEDIES.get(file.suffix, "Save it as PDF, .docx or text.")
        raise file.error(f"unsupported file type {file.suffix}. {remedy}")
    try:
        content = _READERS[file.suffix](file)
    except Unreadable:
        raise
    except Exception as error:  # parsers fail in many ways, and one file must not stop the rest
        raise file.error(f"the file is corrupt ({type(error).__name__}). Save it again.") from error
    title, text = one_line(content.title), tidy(content.text)
    if not text and not title:
        raise file.error("the file is empty: it holds no text.")
    return replace(content, title=title or re.sub(r"[_-]+", " ", file.stem), text=text)
