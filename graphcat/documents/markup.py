"""Plain text, Markdown and HTML."""

import re
import warnings

from bs4 import BeautifulSoup, CData, NavigableString, PageElement, Tag, UnusualUsageWarning

from graphcat import limits
from graphcat.documents.record import Content
from graphcat.files.file import File

_BLOCKS = ["p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "pre"]
_ENDINGS = dict.fromkeys(_BLOCKS, "\n") | {"td": " ", "th": " "}
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)

# Importing trafilatura warns of SOCKS proxies, which it never uses here.
warnings.filterwarnings("ignore", "SOCKS support", module="urllib3")


def _text(file: File) -> str:
    """Checks the length before parsing, which would be slow."""
    text = file.text()
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise file.error(f"longer than {limits.DOCUMENT_CHARACTERS:,} characters. Split it.")
    return text


def read_text(file: File) -> Content:
    return Content("", _text(file))


def read_markdown(file: File) -> Content:
    from markdown_it import MarkdownIt

    text = _text(file)
    front = _FRONT_MATTER.match(text)
    stated = re.search(r"^title:(.*)", front[1], re.MULTILINE) if front else None
    page = _parse(MarkdownIt().enable("table").render(text[front.end() if front else 0 :]))
    title = stated[1].strip(" \"'") if stated else page.h1.get_text() if page.h1 else ""
    return Content(title, _plain(page))


def read_html(file: File) -> Content:
    return web_page(_text(file))


def web_page(html: str) -> Content:
    """The page's main text, without menus, banners and footers."""
    import trafilatura

    source = re.sub(r"^\s*<\?xml[^>]*\?>", "", html)
    page = _parse(source)
    heading = page.title or page.h1
    title = heading.get_text() if heading else ""
    for furniture in page(["nav", "footer", "aside", "script", "style"]):
        furniture.clear()
        furniture.hidden = True  # removing it would search all of its siblings
    main = trafilatura.extract(str(page), include_comments=False, fast=True)
    return Content(title, main or _plain(page))


def mail_text(html: str) -> str:
    """An HTML message's text, with its quoted parts marked as a plain message's are."""
    return _plain(_parse(html), mark_quotes=True)


class _Page(BeautifulSoup):
    def _linkage_fixer(self, el: Tag) -> None:
        """Skips a climb to the root for each text. lxml only appends, so no link needs mending."""


def _parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return _Page(html, "lxml")


def _plain(page: Tag, *, mark_quotes: bool = False) -> str:
    """Visits each element once. A quotation inside another gets no second mark."""
    parts: list[str] = []
    pending: list[PageElement | str] = list(reversed(page.contents))
    while pending:
        node = pending.pop()
        if not isinstance(node, Tag):
            if type(node) in (str, NavigableString, CData):  # other strings are comments and such
                parts.append(str(node))
        elif mark_quotes and node.name == "blockquote":
            parts += ["\n", *(f"> {line}\n" for line in _plain(node).splitlines())]
        elif node.name not in ("head", "script", "style"):
            pending += [_ENDINGS.get(node.name, ""), *reversed(node.contents)]
    return re.sub(r"\n\s*\n", "\n\n", "".join(parts)).strip()
