"""Single messages and mailboxes. Of attachments, only forwarded messages are read."""

import codecs
import email
import email.policy
import mailbox
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from graphcat import limits
from graphcat.documents.markup import mail_text
from graphcat.documents.record import Content
from graphcat.files.encoding import decode
from graphcat.files.file import File, one_line

_HEADER_CHARACTERS = 2_000  # the mail library takes quadratic time over one header
_STUB_CHARACTERS = 300  # a plain part this short may only say "Open this in a browser"
_HEADER_PIECE = re.compile(
    rf".{{1,{_HEADER_CHARACTERS}}}(?:\s|$)|.{{{_HEADER_CHARACTERS}}}", re.DOTALL
)


def read_message(file: File) -> Content:
    data = file.data()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # saved again by an editor
        return parse_message(file.text().encode().lstrip())
    return parse_message(data.removeprefix(codecs.BOM_UTF8).lstrip(), file.stated_encoding)


def mailbox_messages(file: File) -> Iterator[bytes]:
    with file.open(limits.FILE_BYTES) as stream, tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "mbox")  # the library needs a plain file, and opens it for writing
        with copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
        with closing(mailbox.mbox(copy)) as box:
            if not len(box):
                raise file.error("the mailbox is empty, or is not in mbox format.")
            yield from map(box.get_bytes, box.iterkeys())


def _header(encoding: str | None, name: str, value: str) -> Any:
    """A very long subject or list of addresses is decoded piece by piece, as plain text."""
    parse = email.policy.default.header_factory
    if not value.isascii():  # raw bytes, which the standard forbids and old programs send
        value = _decoded(value.encode(errors="surrogateescape"), None, encoding)
    value = re.sub(r"(?i)=\?gb2312\?", "=?gb18030?", value)  # Outlook gives the narrower name
    if len(value) <= _HEADER_CHARACTERS or name.lower().startswith("content-"):
        return parse(name, value[:_HEADER_CHARACTERS])
    return "".join(parse("subject", piece) for piece in _HEADER_PIECE.findall(value))


def parse_message(data: bytes, encoding: str | None = None) -> Content:
    """`encoding` overrides the charsets that the message declares."""
    policy = email.policy.default.clone(header_factory=partial(_header, encoding))
    message = email.message_from_bytes(data, policy=policy)
    text = _text(message, encoding)
    fields: dict[str, Any] = {
        name: one_line(str(message[name])) for name in ("from", "to") if message[name]
    }
    if sent := getattr(message["date"], "datetime", None):
        fields["date"] = sent.date()
    return Content(str(message["subject"] or ""), text, fields)


def forwarded(subject: str, text: str) -> str:
    """An attached message, as a part of the text of the one that carries it."""
    return f"Forwarded message:\n{subject}\n\n{text}"


def _text(part: Any, encoding: str | None) -> str:
    """Pictures may split a body into several parts, and of alternatives one may be empty."""
    kind = part.get_content_type()
    if kind == "message/rfc822" and part.is_multipart():
        inner = part.get_payload(0)
        return forwarded(inner["subject"] or "", _text(inner, encoding))
    if part.is_attachment():
        return ""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        texts = [text for p in part.iter_parts() if (text := _text(p, encoding)).strip()]
        if kind == "multipart/alternative" and texts:  # the plainest comes first
            is_stub = len(texts[0]) < min(_STUB_CHARACTERS, len(texts[-1]) / 2)
            return texts[-1] if is_stub else texts[0]
        return "\n\n".join(texts)
    # A multipart whose boundary is never found has its body as one text.
    if kind not in ("text/plain", "text/html") and part.get_content_maintype() != "multipart":
        return ""
    text = _decoded(part.get_payload(decode=True) or b"", part.get_content_charset(), encoding)
    return mail_text(text) if kind == "text/html" else text


def _decoded(data: bytes, declared: str | None, stated: str | None) -> str:
    return data.decode(stated, "replace") if stated else decode(data, declared)
