"""Outlook messages. Of attachments, only messages are read, as in other mail."""

import io
from collections.abc import Iterator
from dataclasses import replace
from email.policy import default
from typing import Any

from graphcat.documents.mail import forwarded, parse_message
from graphcat.documents.markup import mail_text
from graphcat.documents.record import Content
from graphcat.documents.rtf import rtf_text
from graphcat.files.file import File, one_line

_COMPRESSED_RTF, _RECIPIENT_TYPE = 0x1009, 0x0C15  # property ids
_COPIED = (2, 3)  # the recipient types Cc and Bcc
_PROPERTIES, _EMBEDDED = "__properties_version1.0", "__substg1.0_3701000D"


def read_outlook(file: File) -> Content:
    from olefile import OleFileIO
    from oxmsg import Message
    from oxmsg.storage import Storage

    with OleFileIO(io.BytesIO(file.data())) as ole:
        if _is_cut_short(ole):
            raise file.error("the message is cut short. Save or download it again.")
        storage = Storage.from_ole(ole)
    message = Message(storage)
    text = _text(message, storage)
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


def _is_cut_short(ole: Any) -> bool:
    """The parser would give what is left of each part, in silence."""
    return any(len(ole.openstream(path).read()) < ole.get_size(path) for path in ole.listdir())


def _text(message: Any, storage: Any) -> str:
    return "\n\n".join(filter(None, [_body(message), *_attached_messages(storage)]))


def _attached_messages(storage: Any) -> Iterator[str]:
    from oxmsg import Message
    from oxmsg.attachment import Attachment

    for part in storage.iter_attachment_storages():
        if inner := next((s for s in part.storages if s.name == _EMBEDDED), None):
            if any(stream.name == _PROPERTIES for stream in inner.streams):  # else a picture, say
                message = Message(_as_outermost(inner))
                yield forwarded(message.subject, _text(message, inner))
        elif (attached := Attachment(part)).mime_type == "message/rfc822" and attached.file_bytes:
            mail = parse_message(attached.file_bytes)
            yield forwarded(mail.title, mail.text)


def _as_outermost(storage: Any) -> Any:
    """An attached message's properties begin 8 bytes sooner than oxmsg expects."""
    streams = (
        replace(s, bytes_=s.bytes_[:24] + bytes(8) + s.bytes_[24:]) if s.name == _PROPERTIES else s
        for s in storage.streams
    )
    return replace(storage, streams=tuple(streams))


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
