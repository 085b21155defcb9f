"""One input file, gzipped or not, as bytes or as text."""

import codecs
import gzip
import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from graphcat import limits
from graphcat.errors import InputError
from graphcat.text.normal import normalised

# With no handler at all, Python would print the decoder's warnings.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

_BLOCK = 4_000_000
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\ud800-\udfff]")


@dataclass(frozen=True)
class Problem:
    """Input that was skipped: where it is, and why."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Unreadable(InputError):
    def __init__(self, place: str, cause: str) -> None:
        self.problem = Problem(place, cause)
        super().__init__(str(self.problem))


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def tidy(text: str) -> str:
    """One spelling for what looks the same, less control codes and surrounding space."""
    text = _UNPRINTABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return normalised("NFC", text).replace("\u00a0", " ").strip()


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # for messages

    @classmethod
    def at(cls, path: str | Path) -> "File":
        if not Path(path).exists():
            raise Unreadable(str(path), "no such file. Check the path.")
        if Path(path).is_dir():
            raise Unreadable(str(path), "this is a folder. Give a file.")
        return cls(Path(path), str(path))

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @property
    def stem(self) -> str:
        return one_line(Path(re.sub(r"(?i)\.gz$", "", self.path.name)).stem)

    def place(self, line: int | None) -> str:
        return f"{self.name}, line {line}" if line else self.name

    def error(self, cause: str, line: int | None = None) -> Unreadable:
        return Unreadable(self.place(line), cause)

    @contextmanager
    def open(self, limit: int) -> Iterator[io.BufferedIOBase]:
        zipped = self.path.suffix.lower() == ".gz"
        try:
            with gzip.open(self.path) if zipped else self.path.open("rb") as stream:
                # On a gzip stream this seek unpacks and discards, so memory stays bounded.
                size = stream.seek(limit + 1) if zipped else self.path.stat().st_size
                self._check_size(size, limit)
                stream.seek(0)
                yield stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.error("the gzip file is corrupt or cut short. Compress it again.") from error
        except OSError as error:
            raise self.error(f"cannot be read ({error.strerror}).") from error

    def data(self, limit: int = limits.WHOLE_FILE_BYTES) -> bytes:
        with self.open(limit) as stream:
            data = stream.read()
        if not data or data.isspace():
            raise self.error("the file is empty. Save it again with its content.")
        return data

    def office_data(self) -> bytes:
        """The bytes of a Word or Excel file, whose unpacked size has been checked."""
        data = self.data()
        if zipfile.is_zipfile(io.BytesIO(data)):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            self._check_size(sum(m.file_size for m in members), limits.WHOLE_FILE_BYTES)
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise self.error("the file is encrypted. Save a copy without the password.")
        return data

    def text(self) -> str:
        text = decode(self.data(limits.TEXT_BYTES))
        if len(re.findall(r"[\x01-\x08\x0e-\x1a]", text[:4000])) > max(2, len(text[:4000]) // 40):
            raise self.error("this is not a text file. Check its extension.")
        return tidy("." + text)[1:]  # the first line keeps its indentation

    def lines(self) -> Iterator[str]:
        """Streams the text, in blocks that end with a line."""
        with self.open(limits.FILE_BYTES) as stream:
            while block := stream.read(_BLOCK):
                wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
                rest = stream.read if wide else stream.readline
                block += rest(limits.TEXT_BYTES)
                self._check_size(len(block), limits.TEXT_BYTES)
                yield from io.StringIO(decode(block).replace("\0", ""), newline=None)

    def _check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise self.error(f"unpacked, it is past the limit of {limit // 10**6:,} MB. Split it.")
