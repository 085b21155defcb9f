"""A sequence that is too long for memory, and is read more than once."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Spooled(Generic[_Item]):
    """Several threads may read it at once. A page of items is held in memory together."""

    def __init__(self, items: Iterable[_Item] = (), page: int = 1) -> None:
        self._file = tempfile.SpooledTemporaryFile(20_000_000)  # noqa: SIM115 (see `close`)
        self.close = weakref.finalize(self, self._file.close)
        self._page, self._pages, self._last = page, 0, list[_Item]()
        self._lock = threading.Lock()
        for item in items:
            self.append(item)

    def append(self, item: _Item) -> None:
        self._last.append(item)
        if len(self._last) == self._page:
            self._file.seek(0, 2)
            pickle.dump(self._last, self._file)
            self._pages, self._last = self._pages + 1, []

    def __len__(self) -> int:
        return self._pages * self._page + len(self._last)

    def __iter__(self) -> Iterator[_Item]:
        offset = 0
        for _ in range(self._pages):
            with self._lock:
                self._file.seek(offset)
                items, offset = pickle.load(self._file), self._file.tell()
            yield from items
        yield from self._last
