"""A sequence that is too long for memory, and is read more than once."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Spooled(Generic[_Item]):
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(20_000_000)  # noqa: SIM115 (see `close`)
        self._count = 0

    def append(self, item: _Item) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[_Item]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def close(self) -> None:
        self._file.close()
