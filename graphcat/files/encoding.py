"""Which encoding bytes are in. chardet does the detecting."""

import codecs
import io
import re
from collections.abc import Iterable

from graphcat.errors import InputError

# What today's programs save. Among all that chardet knows, rarer ones win short texts by chance.
_USUAL = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
    # Not ISO 8859-1, which cp1252 reads too, and which would lose a euro sign beyond the sample.
    *("iso8859-2", "koi8-r", "cp850", "cp866", "mac-roman"),
)
_SAMPLE_BYTES = 100_000
_DECLARATION = re.compile(rb"\s*<.{0,4000}?(?:charset|encoding)\s*=.{0,100}", re.DOTALL | re.I)
_ASCII_RUN = re.compile(rb"[\t-\r -~]{34,}")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


def known_encoding(name: str) -> str:
    """Python's name for an encoding that the user gave."""
    try:  # codecs that are not for text, such as base64, fail too
        io.TextIOWrapper(io.BytesIO(codecs.BOM_UTF32_LE), name, "replace").read()
    except (LookupError, ValueError) as error:
        raise InputError(
            f"Unknown encoding {name!r}. Give one such as utf-8, windows-1251, gbk or mac-roman."
        ) from error
    return codecs.lookup(name).name


def sample_of(blocks: Iterable[bytes]) -> bytes:
    """The bytes that tell encodings apart, however far into the file they lie."""
    sample = bytearray()
    for block in blocks:
        declaration = None if sample else _DECLARATION.match(block)
        # A run of ASCII may go on from the last block.
        start = declaration.end() if declaration else max(0, len(sample) - 34)
        sample += block
        sample[start:] = _ASCII_RUN.sub(_ends, bytes(sample[start:]))
        if len(sample) > _SAMPLE_BYTES:
            break
    return bytes(sample)


def _ends(run: re.Match[bytes]) -> bytes:
    """An even number of bytes is left out, so that two-byte characters stay whole."""
    return run[0][:16] + run[0][-16 - len(run[0]) % 2 :]


def declares_encoding(sample: bytes) -> bool:
    return bool(_DECLARATION.match(sample))


def encoding_of(sample: bytes) -> str:
    """What HTML or XML declares holds, unless the bytes show that it was saved again since."""
    import chardet

    is_declared = declares_encoding(sample)
    name = chardet.detect(
        sample,
        max_bytes=_SAMPLE_BYTES,
        prefer_superset=is_declared,
        compat_names=False,
        include_encodings=None if is_declared else _USUAL,
    )["encoding"]
    return name if name and name != "ascii" else "utf-8"  # bytes that are no text have no name


def mostly_fits(sample: bytes, encoding: str) -> bool:
    """Whether at least half of what is not ASCII can be decoded, and there is some."""
    characters = _NOT_ASCII.findall(sample.decode(encoding, "replace"))
    return 0 < len(characters) >= 2 * characters.count("\ufffd")


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the charset that a mail's or a web page's header gives."""
    # chardet takes a declaration only as markup. It then knows its aliases and supersets.
    tag = f'<meta charset="{declared}">' if declared and not declared.startswith("utf") else ""
    return data.decode(encoding_of(sample_of([tag.encode("ascii", "ignore") + data])), "replace")
