"""The part of a text that says what it is about. The stored text is never changed."""

import re
from collections import Counter

from graphcat.text.html import readable
from graphcat.text.messages import PREFIXES, subject_matter
from graphcat.text.normal import normalised

# Part of every stamp of what is computed from cleaned text. Raise it when a text cleans otherwise.
CLEANING_VERSION = 2

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_HYPHENATED = re.compile(r"[-\u2010](?<=[^\W\d_]{2}.)[ \t]*\n[ \t]*(?=[a-zß-ÿ])")
_TEX_ACCENT = re.compile(r"""\\['`"^~]\{?([A-Za-z])\}?""")
_TEX_FORMULA = re.compile(r"\$[^$\n\\]{0,40}\\[^$\n]{1,200}\$")
_LONG_WORD = re.compile(r"(?<!\S)\S{7,}")
# Chinese, Japanese and Thai put no space around an address, so it ends with the Latin letters.
_ADDRESS = re.compile(
    r"[<(\[\"']?(?:(?:[A-Za-z]{2,10}://|(?<![A-Za-z])www\.)[!-+\--~À-ɏ]*"
    r"|[A-Za-z0-9À-ɏ._%+!:=-]{1,64}@[A-Za-z0-9-]+\.[A-Za-z0-9.-]+[>)\]\"']?[,.:;]?"
    r"|(?:[A-Za-z0-9.-]{1,30}!){2,}[a-z0-9]+)"
)
_RULE = re.compile(r"([^\w\s]|_)\1{2,}")
_ENCODED_LINE = re.compile(r"M(?=.*[#-&*-+;->@\[-`])[ -`]{60}$|[A-Za-z0-9+/=]{60,}$")


def own_text(title: str, text: str) -> str:
    """Title and text, less markup, quoted replies, signatures, headers and addresses."""
    title, body = _cleaned(title, text)
    return f"{title}\n\n{body}".strip() if not body.startswith(title) else body


def own_body(title: str, text: str) -> str:
    """The same less the title, which only tells a reply from a forward."""
    return _cleaned(title, text)[1]


def _cleaned(title: str, text: str) -> tuple[str, str]:
    title, text = (normalised("NFKC", _SURROGATE.sub("", part)) for part in (title, text))
    try:
        return PREFIXES.sub("", readable(title)).strip(), _body(title, text)
    except Exception:  # every step reads every text through here, so one must not stop the rest
        return title, text.strip()


def _body(title: str, text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\u00ad", "")
    text = _without_running_lines(readable(text).replace("\u00a0", " "))
    text = _HYPHENATED.sub("", _TEX_FORMULA.sub(" ", _TEX_ACCENT.sub(r"\1", text)))
    lines = (line for line in subject_matter(title, text) if not _ENCODED_LINE.match(line))
    text = "\n".join(lines)
    if _may_hold_address(text):
        text = _LONG_WORD.sub(_without_addresses, text)
    return _RULE.sub(" ", text).strip()


def _without_running_lines(text: str) -> str:
    """Drops what most pages repeat at their top or foot. A form feed ends a page."""
    pages = [page.strip().split("\n") for page in text.split("\f") if page.strip()]
    if len(pages) < 2:
        return text
    edges = [{_shape(line) for line in page[:3] + page[-3:]} for page in pages]
    seen = Counter(shape for shapes in edges for shape in shapes)
    # A third, because left and right pages often differ.
    running = {shape for shape, times in seen.items() if times > max(1, len(pages) / 3)}
    kept = [
        line
        for page in pages
        for i, line in enumerate(page)
        if 3 <= i < len(page) - 3 or _shape(line) not in running
    ]
    return "\n".join(kept) if any(kept) else text


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def _may_hold_address(text: str) -> bool:
    return "@" in text or "://" in text or "www." in text or "!" in text


def _without_addresses(match: re.Match[str]) -> str:
    word = match[0]
    if not _may_hold_address(word):
        return word
    rest, found = _ADDRESS.subn(" ", word)
    return "" if found and not re.search(r"\w", rest) else rest.strip()
