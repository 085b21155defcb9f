"""One input file, gzipped or not, as bytes or as text."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from graphcat import limits
from graphcat.errors import InputError
from graphcat.files.encoding import (
    declares_encoding,
    encoding_of,
    known_encoding,
    mostly_fits,
    sample_of,
)
from graphcat.text.normal import normalised

_BLOCK = 256_000
_UNDECODED = "\udfff"  # no encoding gives a lone surrogate, so it can mark the bytes that fail
codecs.register_error("graphcat.mark", lambda error: (_UNDECODED, error.end))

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
    stated_encoding: str | None = None

    @classmethod
    def at(cls, path: "str | Path | File", encoding: str | None = None) -> "File":
        if isinstance(path, File):
            return path.in_encoding(encoding)
        if not Path(path).exists():
            raise Unreadable(str(path), "no such file. Check the path.")
        if Path(path).is_dir():
            raise Unreadable(str(path), "this is a folder. Give a file.")
        return cls(Path(path), str(path)).in_encoding(encoding)

    def in_encoding(self, name: str | None) -> "File":
        """The same file, to be read in the encoding that the user gave, if any."""
        return replace(self, stated_encoding=known_encoding(name)) if name else self

    @cached_property
    def encoding(self) -> str:
        """Python's name for the one encoding of the whole file."""
        return self.stated_encoding or encoding_of(self._sample)

    @property
    def guessed_encoding(self) -> str | None:
        """The legacy encoding that the file has been read in, if nothing stated it."""
        if "encoding" not in vars(self) or self.stated_encoding or self.encoding.startswith("utf"):
            return None
        return None if declares_encoding(self._sample) else self.encoding

    @property
    def is_unicode(self) -> bool:
        """Whether the bytes show UTF-8, UTF-16 or UTF-32. ASCII alone shows nothing."""
        return not self._sample.isascii() and encoding_of(self._sample).startswith("utf")

    def _refuse_two_encodings(self) -> None:
        """One line of another encoding in UTF-8 would otherwise have the rest garbled."""
        is_legacy = not (self.stated_encoding or self.encoding.startswith("utf"))
        if is_legacy and mostly_fits(self._sample, "utf-8"):
            with self.open(limits.FILE_BYTES) as stream:
                lines = (line.decode("utf-8", "graphcat.mark") for line in stream)
                odd = next((n for n, line in enumerate(lines, 1) if _UNDECODED in line), None)
            raise self._odd_line("utf-8", odd)

    def _odd_line(self, encoding: str, line: int | None) -> Unreadable:
        return self.error(
            f"this line is not {encoding}, as the rest is. Type it again, or give "
            f"--encoding {encoding} to read the file without the odd characters.",
            line,
        )

    @cached_property
    def _sample(self) -> bytes:
        with self.open(limits.FILE_BYTES) as stream:
            return sample_of(iter(partial(stream.read, _BLOCK), b""))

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
        except UnicodeError as error:  # as when UTF-16 has no byte-order mark
            raise self.error(f"this is not {self.encoding} ({error}). Check --encoding.") from error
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
        text = self.data(limits.TEXT_BYTES).decode(self.encoding, "graphcat.mark")
        if len(re.findall(r"[\x01-\x08\x0e-\x1a]", text[:4000])) > max(2, len(text[:4000]) // 40):
            raise self.error("this is not a text file. Check its extension.")
        self._refuse_two_encodings()
        return tidy("." + self._decoded(text, 1))[1:]  # the first line keeps its indentation

    def lines(self) -> Iterator[str]:
        """Streams the text."""
        self._refuse_two_encodings()
        with self.open(limits.FILE_BYTES) as stream:
            text = io.TextIOWrapper(stream, self.encoding, "graphcat.mark")  # type: ignore[type-var]
            for number, line in enumerate(iter(partial(text.readline, limits.TEXT_BYTES + 1), "")):
                self._check_size(len(line), limits.TEXT_BYTES)
                yield self._decoded(line, number + 1).replace("\0", "").removeprefix("\ufeff")

    def _decoded(self, text: str, first_line: int) -> str:
        """Stray bytes are given up only where the user has named an encoding that fits the rest."""
        if _UNDECODED not in text:
            return text
        if self._may_lose_bytes:
            return text.replace(_UNDECODED, "\ufffd")
        line = first_line + text.count("\n", 0, text.index(_UNDECODED))
        if self.stated_encoding:
            raise self.error(f"this is not {self.encoding}. Check --encoding.", line)
        raise self._odd_line(self.encoding, line)

    @cached_property
    def _may_lose_bytes(self) -> bool:
        return bool(self.stated_encoding) and mostly_fits(self._sample, self.encoding)

    def _check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise self.error(f"unpacked, it is past the limit of {limit // 10**6:,} MB. Split it.")


def in_encoding(files: Sequence[File | Problem], name: str | None) -> list[File | Problem]:
    return [file.in_encoding(name) if isinstance(file, File) else file for file in files]


def encoding_beside_documents(taxonomy: str | Path, name: str | None) -> str | None:
    """One encoding is given for both. A taxonomy typed in UTF-8 often goes with an old export."""
    if name and not known_encoding(name).startswith("utf"):
        return None if File.at(taxonomy).encoding.startswith("utf") else name
    return name
