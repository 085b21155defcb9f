"""Plain text, Markdown and HTML."""

import re
import warnings

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from graphcat import limits
from graphcat.documents.record import Content
from graphcat.files.file import File

_BLOCKS = ["p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "pre"]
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
        furniture.decompose()
    main = trafilatura.extract(str(page), include_comments=False, fast=True)
    return Content(title, main or _plain(page))


def mail_text(html: str) -> str:
    """An HTML message's text, with its quoted parts marked as a plain message's are."""
    page = _parse(html)
    for quote in page("blockquote"):
        quote.string = "\n" + "".join(f"> {line}\n" for line in _plain(quote).splitlines())
    return _plain(page)


def _parse(html: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(html, "lxml")


def _plain(page: Tag) -> str:
    for hidden in page(["head", "script", "style"]):
        hidden.decompose()
    for block in page(_BLOCKS):
        block.append("\n")
    for cell in page(["td", "th"]):
        cell.append(" ")
    return re.sub(r"\n\s*\n", "\n\n", page.get_text()).strip()
