"""Outlook messages. As in other mail, attachments are not read."""

import io
from email.policy import default
from typing import Any

from graphcat.documents.markup import mail_text
from graphcat.documents.record import Content
from graphcat.documents.rtf import rtf_text
from graphcat.files.file import File, one_line

_COMPRESSED_RTF, _RECIPIENT_TYPE = 0x1009, 0x0C15  # property ids
_COPIED = (2, 3)  # the recipient types Cc and Bcc


def read_outlook(file: File) -> Content:
    from oxmsg import Message

    data = file.data()
    if _is_cut_short(data):
        raise file.error("the message is cut short. Save or download it again.")
    message = Message.load(data)
    text = _body(message)
    if not text and message.message_class.lower().endswith(".smime"):
        raise file.error("the message is encrypted. Save its text from Outlook.")
    recipients = (
        f"{to.name} <{to.email_address}>" if to.name != to.email_address else to.name
        for to in message.recipients
        if to.properties.int_prop_value(_RECIPIENT_TYPE) not in _COPIED
    )
    fields: dict[str, Any] = {
        "from": one_line(_decoded(message.sender or "")),
        "to": one_line(", ".join(recipients)),
        "date": message.sent_date and message.sent_date.date(),
    }
    return Content(message.subject, text, {name: cell for name, cell in fields.items() if cell})


def _is_cut_short(data: bytes) -> bool:
    """The parser would give what is left of each part, in silence."""
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as ole:
        parts = (path for path in ole.listdir() if len(path) == 1)
        return any(len(ole.openstream(path).read()) < ole.get_size(path) for path in parts)


def _decoded(header: str) -> str:
    return str(default.header_factory("from", one_line(header)[:2000]))


def _body(message: Any) -> str:
    """A message holds one or more of three forms."""
    if (plain := message.body or "").strip("\0 \r\n"):
        return plain
    if message.html_body:
        return mail_text(message.html_body)
    if packed := message.properties.binary_prop_value(_COMPRESSED_RTF):
        from compressed_rtf import decompress

        return rtf_text(decompress(packed))
    return ""
