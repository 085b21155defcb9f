"""Single messages and mailboxes. Attachments are not read."""

import email
import email.policy
import mailbox
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from graphcat import limits
from graphcat.documents.markup import mail_text
from graphcat.documents.record import Content
from graphcat.files.file import File, one_line

_HEADER_CHARACTERS = 2_000  # the mail library takes quadratic time over one header
_HEADER_PIECE = re.compile(
    rf".{{1,{_HEADER_CHARACTERS}}}(?:\s|$)|.{{{_HEADER_CHARACTERS}}}", re.DOTALL
)


def read_message(file: File) -> Content:
    return parse_message(file.data().removeprefix(b"\xef\xbb\xbf").lstrip())


def mailbox_messages(file: File) -> Iterator[bytes]:
    with file.open(limits.FILE_BYTES) as stream, tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "mbox")  # the library needs a plain file, and opens it for writing
        with copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
        with closing(mailbox.mbox(copy)) as box:
            if not len(box):
                raise file.error("the mailbox is empty, or is not in mbox format.")
            yield from map(box.get_bytes, box.iterkeys())


def _header(name: str, value: str) -> Any:
    """A very long subject or list of addresses is decoded piece by piece, as plain text."""
    parse = email.policy.default.header_factory
    if len(value) <= _HEADER_CHARACTERS or name.lower().startswith("content-"):
        return parse(name, value[:_HEADER_CHARACTERS])
    return "".join(parse("subject", piece) for piece in _HEADER_PIECE.findall(value))


def parse_message(data: bytes) -> Content:
    policy = email.policy.default.clone(header_factory=_header)
    message = email.message_from_bytes(data, policy=policy)
    text = ""
    if body := message.get_body(("plain", "html")):
        payload: Any = body.get_payload(decode=True)
        encodings = [body.get_content_charset("utf-8"), "windows-1252"]
        text = UnicodeDammit(payload or b"", user_encodings=encodings).unicode_markup or ""
        if body.get_content_subtype() == "html":
            text = mail_text(text)
    fields: dict[str, Any] = {
        name: one_line(str(message[name])) for name in ("from", "to") if message[name]
    }
    if sent := getattr(message["date"], "datetime", None):
        fields["date"] = sent.date()
    return Content(str(message["subject"] or ""), text, fields)
