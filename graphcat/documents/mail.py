"""Single messages and mailboxes. Attachments are not read."""

import email
import email.policy
import mailbox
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


def parse_message(data: bytes) -> Content:
    message = email.message_from_bytes(data, policy=email.policy.default)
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
