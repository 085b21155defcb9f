"""The part of a text that its author wrote. The stored text is never changed."""

import html
import re
from collections import Counter

from graphcat.text.normal import normalised

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LONG_REFERENCE = re.compile(r"&#([0-9]{9,})")
_HYPHENATED = re.compile(r"[-\u2010](?<=[^\W\d_]{2}.)[ \t]*\n[ \t]*(?=[a-zß-ÿ])")
_MARKUP = re.compile(
    r"</?(?:p|div|br|span|a|b|i|u|em|strong|ul|ol|li|h\d|table|tr|td|img|font)(?:\s[^<>]{0,500})?/?>",
    re.IGNORECASE,
)
_TEX_ACCENT = re.compile(r"""\\['`"^~]\{?([A-Za-z])\}?""")
_TEX_FORMULA = re.compile(r"\$[^$\n\\]{0,40}\\[^$\n]{1,200}\$")
_QUOTED = re.compile(r"[ \t]{0,8}(?:[A-Z]{2,4}>|[|:#]{0,2} ?>|: |:$|\| [^|]*$)")
_ATTRIBUTION = re.compile(
    r"(?:\b(?:wrote|writes|a écrit|escribió|ha scritto|escreveu) ?:\s*$)"
    r"|^(?:Am|Op) .*\b(?:schrieb|schreef)\b.*:\s*$|^In (?:article|message) <|^In <"
    r"|^On .{5,80}\d:\d\d.{0,80}@"
)
_EARLIER_MESSAGE = re.compile(
    r"^(?:-{2,} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine) ?-{2,}"
    r"|(?:From|Von|De) ?: .{1,200}\n(?:Sent|Gesendet|Envoyé) ?: )",
    re.MULTILINE | re.IGNORECASE,
)
_HEADER = re.compile(
    r"(?:From|To|Cc|Bcc|Sent|Date|Reply-To|Sender|Organi[sz]ation|Lines|Path|Newsgroups"
    r"|Message-I[Dd]|References|In-Reply-To|Distribution|Followup-To|N[Nn][Tt][Pp]-Posting-Host"
    r"|Archive-name|Last-modified|Content-[\w-]+|X-[A-Z][\w-]+): .{0,120}$|Sent from my .{1,30}$"
)
_SIGN_OFF = re.compile(
    r"\s*(?:(?:(?:best|kind|warm|many) )?(?:regards|wishes|thanks)|thank you|cheers|best"
    r"|(?:yours )?(?:sincerely|faithfully)|(?:mit freundlichen|viele|beste) grüßen?|cordialement)"
    r"[,.!]?\s*$",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"@[\w-]+\.\w|://|^\W?www\.|\w![\w.]+!\w")
_LONG_WORD = re.compile(r"(?<!\S)\S{7,}")
_RULE = re.compile(r"([^\w\s]|_)\1{2,}")
_ENCODED_LINE = re.compile(r"M[ -`]{60}$|[A-Za-z0-9+/=]{60,}$")
_REPLY_PREFIX = re.compile(r"^(?:\s*(?:re|fwd?|aw|wg)\s*:)+\s*", re.IGNORECASE)

SIGNATURE_LINES = 16  # a longer tail after "--" is part of the text
OWN_WORDS = 4  # a reply shorter than this ("See below") is about what it quotes


def own_text(title: str, text: str) -> str:
    """Title and text, less quoted replies, signatures, headers and addresses."""
    title, text = (normalised("NFKC", _SURROGATE.sub("", part)) for part in (title, text))
    try:
        return _cleaned(title, text)
    except Exception:  # every step reads every text through here, so one must not stop the rest
        return f"{title}\n\n{text}".strip()


def _cleaned(title: str, text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\u00ad", "")
    text = _without_running_lines(_unescaped(_MARKUP.sub(" ", text)))
    text = _HYPHENATED.sub("", _TEX_FORMULA.sub(" ", _TEX_ACCENT.sub(r"\1", text)))
    earlier = _EARLIER_MESSAGE.search(text)
    own = _without_signature(_lines(text[: earlier.start()] if earlier else text, quotes=False))
    if sum(len(line.split(None, OWN_WORDS)) for line in own) < OWN_WORDS:
        own = _lines(text, quotes=True)
    title = _REPLY_PREFIX.sub("", title).strip()
    body = _RULE.sub(" ", _LONG_WORD.sub(_unless_address, "\n".join(own))).strip()
    return f"{title}\n\n{body}".strip() if not body.startswith(title) else body


def _unescaped(text: str) -> str:
    """Python refuses to parse very long numbers. Eight digits are already past all of Unicode."""
    return html.unescape(_LONG_REFERENCE.sub(lambda n: f"&#0{n[1].lstrip('0')[:8]}", text))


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


def _unless_address(word: re.Match[str]) -> str:
    return "" if _ADDRESS.search(word[0][:300]) else word[0]


def _lines(text: str, *, quotes: bool) -> list[str]:
    kept = []
    for line in text.splitlines():
        if _QUOTED.match(line):
            if not quotes:
                continue
            line = line.lstrip(">|: \t")
        if _HEADER.match(line) or _ENCODED_LINE.match(line):
            continue
        could_be = len(line) <= 200 and (":" in line or "<" in line)
        if not (could_be and _ATTRIBUTION.search(line)):
            kept.append(line)
    return kept


def _without_signature(lines: list[str]) -> list[str]:
    written = [i for i, line in enumerate(lines) if line.strip()]
    for i in written[1:][-SIGNATURE_LINES:]:
        if lines[i].strip() == "--":
            return lines[:i]
        if _SIGN_OFF.match(lines[i]) and _is_contact_block(lines[i + 1 :]):
            return lines[:i]
    return lines


def _is_contact_block(lines: list[str]) -> bool:
    """A sign-off is followed by a name; "Thanks!" in mid-message is followed by a sentence."""
    written = [line for line in lines if line.strip()]
    return not written or len(written[0].split()) <= 4
