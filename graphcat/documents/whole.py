"""Files that are one document each."""

import re
from collections.abc import Callable

from graphcat.documents.mail import read_message
from graphcat.documents.markup import read_html, read_markdown, read_text
from graphcat.documents.pdf import read_pdf
from graphcat.documents.record import Content
from graphcat.documents.word import read_word
from graphcat.files.file import File, Unreadable, one_line, tidy

_READERS: dict[str, Callable[[File], Content]] = {
    **dict.fromkeys(("", ".txt", ".text", ".rst"), read_text),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".pdf": read_pdf,
    ".docx": read_word,
    ".eml": read_message,
}


def read_whole(file: File) -> Content:
    """The file's content. Its name is the title where it states none."""
    if file.suffix not in _READERS:
        raise file.error(f"unsupported file type {file.suffix}. Save it as PDF, .docx or text.")
    try:
        content = _READERS[file.suffix](file)
    except Unreadable:
        raise
    except Exception as error:  # parsers fail in many ways, and one file must not stop the rest
        raise file.error(f"the file is corrupt ({type(error).__name__}). Save it again.") from error
    title, text = one_line(content.title), tidy(content.text)
    if not text and not title:
        raise file.error("the file is empty: it holds no text.")
    return Content(title or re.sub(r"[_-]+", " ", file.stem), text, content.fields)
