"""Leaves out a message's quoted replies, headers and signatures. In doubt, text stays."""

import re
from itertools import groupby, pairwise

SIGNATURE_LINES = 16  # a longer tail after "--" is part of the text
OWN_WORDS = 4  # a reply shorter than this ("See below") is about what it quotes
NOTE_WORDS = 40  # fewer above an earlier message may just pass it on, unless the title says "Re:"

_REPLY, _FORWARD = "re|aw|sv|antw|odp|回复|答复", "fwd?|wg|tr|rv|enc|vb|doorst|转发|転送"
PREFIXES = re.compile(rf"^(?:\s*(?:{_REPLY}|{_FORWARD})\s*:)+\s*", re.IGNORECASE)
_REPLY_TITLE = re.compile(rf"(?:\[[^]]*\])?\s*(?:{_REPLY})\s*:", re.IGNORECASE)
_FORWARD_TITLE = re.compile(rf"(?:\[[^]]*\])?\s*(?:{_FORWARD})\s*:", re.IGNORECASE)
_FORWARDED = re.compile(
    r"[-> ]{0,40}(?:(?:begin |end )?forwarded message|(?:anfang der )?weitergeleiteten? nachricht"
    r"|(?:début du )?message (?:transféré|réexpédié)|(?:inicio del )?mensaje reenviado"
    r"|messaggio inoltrato|mensagem encaminhada|doorgestuurd bericht)[-: ]{0,40}$",
    re.IGNORECASE,
)
_EARLIER = re.compile(
    r"-{2,} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine) ?-{2,}", re.IGNORECASE
)
_OUTLOOK = re.compile(
    r"(?:From|Von|De|Da|Van) ?: .{1,200}\n+(?:Sent|Gesendet|Envoyé|Enviado|Inviato|Verzonden)\b"
)
_QUOTED = re.compile(r"[ \t]{0,8}>(?![=\d])")
_QUOTED_IN_REPLY = re.compile(r"[ \t]{0,8}(?:[A-Z]{2,4}>|[|:#]{0,2} ?>|: |:$|\| [^|]*$)")
_ATTRIBUTION = re.compile(
    r"(?:\b(?:wrote|writes|a écrit|escribió|ha scritto|escreveu) ?:\s*$)"
    r"|^(?:Am|Op) .*\b(?:schrieb|schreef)\b.*:\s*$|^In (?:article|message) <|^In <"
    r"|^On .{5,80}\d:\d\d.{0,80}@[\w.-]+\W*$"
)
_DATED = re.compile(r"\d|@|^(?:On|Am|Op|Le|El|Il|Em) ")
_FIELD = re.compile(r"[^\W\d][\w -]{0,30}: ")
_ENVELOPE = r"From|To|Cc|Date|Sender|Organi[sz]ation|Lines|Path|References|Distribution"
_ENVELOPE += r"|Von|An|Datum|De|À|Pour|Para|Fecha|Da|A|Van|Aan"
_ONLY_IN_MAIL = (
    r"Bcc|Sent|Gesendet|Envoyé|Enviado(?: el)?|Inviato|Verzonden|Reply-To|Newsgroups|Message-I[Dd]"
    r"|In-Reply-To|Followup-To|N[Nn][Tt][Pp]-Posting-Host|Archive-name|Last-modified"
    r"|Content-(?:Type|Transfer-Encoding)|X-[A-Z][\w-]+"
)
_HEADER = re.compile(rf"(?:{_ENVELOPE}|{_ONLY_IN_MAIL}) ?: .{{0,120}}$")
_SURELY_HEADER = re.compile(rf"(?:{_ONLY_IN_MAIL}) ?: |(?:{_ENVELOPE}) ?: .{{0,120}}@")
_DEVICE = re.compile(
    r"Sent from my .{0,20}(?i:phone|ipad|galaxy|android|blackberry|mobile).{0,15}$"
)
_SIGN_OFF = re.compile(
    r"\s*(?:(?P<casual>(?:many )?thanks|thank you|cheers|best)"
    r"|(?:(?:best|kind|warm) )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)"
    r"|(?:mit freundlichen|viele|beste) grüßen?|cordialement)[,.!]?\s*$",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"@[\w-]+\.\w|://|www\.|\d(?:[ ()/.-]{0,2}\d){8}")
_POSTSCRIPT = re.compile(r"\s*p\.?p?\.?s\b", re.IGNORECASE)
_DISCLAIMER = re.compile(
    r"intended (?:recipient|solely|only)|(?:mail|message)\b.{0,60}\b(?:confidenti|vertraulich)"
    r"|before printing",
    re.IGNORECASE | re.DOTALL,
)


def subject_matter(title: str, text: str) -> list[str]:
    """The lines that say what the text is about."""
    messages = _messages(text.splitlines())
    is_reply = bool(_REPLY_TITLE.match(title))
    openings = [message[0] for message in messages[1:]]
    # A reply may quote a forward, which is not its own.
    forwards = [line for line in openings if not (is_reply and _QUOTED.match(line))][:1]
    if not _FORWARD_TITLE.match(title) and not any(map(_FORWARDED.match, forwards)):
        own = _without_signature(_own_lines(messages[0], is_reply), is_reply)
        enough = NOTE_WORDS if openings and not is_reply else OWN_WORDS
        if sum(len(line.split(None, enough)) for line in own) >= enough:
            return own
    whole = [_without_form([_unquoted(line) for line in message]) for message in messages]
    return [line for message in whole for line in _without_signature(message, is_reply=False)]


def _messages(lines: list[str]) -> list[list[str]]:
    """The author's lines, then each earlier or forwarded message."""
    starts = [
        i
        for i, line in enumerate(lines)
        if _FORWARDED.match(line)
        or _EARLIER.match(line)
        or (": " in line[:8] and _OUTLOOK.match("\n".join(lines[i : i + 3])))
    ]
    return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]


def _own_lines(lines: list[str], is_reply: bool) -> list[str]:
    attributions = [line for line in lines if _is_attribution(line)]
    if is_reply or any(map(_DATED.search, attributions)):
        quoted = _QUOTED_IN_REPLY
    elif attributions:  # "The customer wrote:" cites what the text is about
        return _without_form([_unquoted(line) for line in lines])
    else:
        quoted = _QUOTED
    return _without_form([line for line in lines if not quoted.match(line)], is_reply)


def _unquoted(line: str) -> str:
    return line.lstrip(">|: \t") if _QUOTED_IN_REPLY.match(line) else line


def _is_attribution(line: str) -> bool:
    return len(line) <= 200 and (":" in line or "<" in line) and bool(_ATTRIBUTION.search(line))


def _without_form(lines: list[str], is_reply: bool = False) -> list[str]:
    """A letter or a booking may begin with "From:" and "To:" too. Mail has an address there."""
    kept: list[str] = []
    for are_fields, group in groupby(lines, lambda line: bool(_FIELD.match(line))):
        block = list(group)
        is_mail = are_fields and sum(map(bool, map(_HEADER.match, block))) > 1
        is_mail = is_mail and any(map(_SURELY_HEADER.match, block))
        kept += [line for line in block if not (is_mail and _HEADER.match(line))]
    return [
        line
        for line in kept
        if not (_DEVICE.match(line) or _FORWARDED.match(line) or _EARLIER.fullmatch(line))
        and not (_is_attribution(line) and (is_reply or _is_a_mail_programs(line)))
    ]


def _is_a_mail_programs(attribution: str) -> bool:
    return bool(re.search(r"@|\d:\d\d|^\W*wrote:|^(?:On|Am|Op|Le|El|Il|Em) ", attribution))


def _without_signature(lines: list[str], is_reply: bool) -> list[str]:
    """What is written in sentences stays, wherever it stands, unless it is a legal notice."""
    written = [i for i, line in enumerate(lines) if line.strip()]
    for i in written[1:][-SIGNATURE_LINES:]:
        if lines[i].strip() != "--" and not _SIGN_OFF.match(lines[i]):
            continue
        tail = [line for line in lines[i + 1 :] if line.strip()]
        if lines[i].strip() == "--":
            has_contact = any(map(_CONTACT.search, tail))
            if is_reply or (lines[i] == "-- " and has_contact):  # the standard's own mark
                return lines[:i]
            if not has_contact:
                continue
        if not tail or _is_name(tail[0], lines[i]):
            return lines[:i] + _afterthoughts(lines[i + 1 :])
    return lines


def _is_name(line: str, sign_off: str) -> bool:
    """As "Thanks!" may stand in mid-message, only capitalised words are a name after it."""
    words, usual = line.lstrip("- ").split(None, 5), _SIGN_OFF.match(sign_off)
    if len(words) > 4 or line.rstrip().endswith((":", "?")) or _is_prose(line):
        return False
    return not (usual and usual["casual"]) or all(word[0].isupper() for word in words)


def _afterthoughts(tail: list[str]) -> list[str]:
    start = next((i for i, line in enumerate(tail) if _is_prose(line)), len(tail))
    paragraphs = "\n".join(tail[start:]).split("\n\n")
    return [paragraph for paragraph in paragraphs if not _DISCLAIMER.search(paragraph)]


def _is_prose(line: str) -> bool:
    words = line.split(None, 20)[:20]
    small = sum(word.isalpha() and not word[0].isupper() for word in words)
    is_sentence = small >= 1 and len(words) > 2 and line.rstrip().endswith((".", "?", "!"))
    return small >= 4 or is_sentence or "。" in line or bool(_POSTSCRIPT.match(line))
