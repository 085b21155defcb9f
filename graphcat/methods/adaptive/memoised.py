"""The same method, for teaching again after every answer: it repeats no reading and no kernel."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field, fields, replace

import numpy as np

from graphcat.methods.adaptive.classifier import Adaptive
from graphcat.methods.adaptive.judging import Judged
from graphcat.methods.adaptive.readings import Kernel, Readings, kernel
from graphcat.methods.base import Batch

_Places = dict[str | int, int]


class KeptKernel:
    """Computes only the rows and columns that the last call did not have."""

    def __init__(self) -> None:
        self._last: tuple[_Places, _Places, np.ndarray] = {}, {}, np.empty((0, 0))

    def __call__(self, one: Readings, other: Readings, dtype: type = np.float64) -> np.ndarray:
        old_rows, old_columns, old = self._last
        rows, columns = _places(one), _places(other)
        if rows == old_rows and columns == old_columns:
            return old
        from_rows = np.array([old_rows.get(key, -1) for key in rows], int)
        from_columns = np.array([old_columns.get(key, -1) for key in columns], int)
        if not old.size or not len(one) or not len(other):
            block = kernel(one, other, dtype)
        else:
            block = old.take(from_rows, 0).take(from_columns, 1)
            if new := np.flatnonzero(from_rows < 0).tolist():
                block[new] = kernel(other, one.select(new), dtype).T
            if new := np.flatnonzero(from_columns < 0).tolist():
                block[:, new] = kernel(one, other.select(new), dtype)
        block.flags.writeable = False
        self._last = rows, columns, block
        return block


def _places(texts: Readings) -> _Places:
    """The texts are distinct. Footholds have no hash, but always come last, in the same order."""
    return {text_hash or at - len(texts): at for at, text_hash in enumerate(texts.hashes)}


class _Outsiders:
    """The readings of texts that are not in the method's sample."""

    def __init__(self, nothing: Readings) -> None:
        self.kept: tuple[dict[str, int], Readings] = {}, nothing
        self._lock = threading.Lock()

    def add(self, texts: Readings) -> None:
        with self._lock:
            rows, readings = self.kept
            new = {key: at for at, key in enumerate(texts.hashes) if key not in rows}
            rows = rows | {key: row for row, key in enumerate(new, len(readings))}
            self.kept = rows, readings + texts.select(list(new.values()))


@dataclass(kw_only=True)
class Memoised(Adaptive):
    """The copies that `taught` makes share what is kept. It is never stored."""

    plain: Adaptive
    outsiders: _Outsiders
    kernels: dict[str, KeptKernel] = field(default_factory=lambda: defaultdict(KeptKernel))

    @classmethod
    def of(cls, method: Adaptive) -> "Memoised":
        """With nothing taught. The texts that `method` was taught need not be read again."""
        plain, outsiders = (
            replace(method, answers=None, judged=Judged()),
            _Outsiders(method._sampled.select([])),
        )
        if method.answers:
            outsiders.add(method.answers.answered)
        parts = {part.name: getattr(plain, part.name) for part in fields(Adaptive)}
        return cls(**parts, plain=plain, outsiders=outsiders)

    def knows(self, text_hash: str) -> bool:
        return self.plain.knows(text_hash) or text_hash in self.outsiders.kept[0]

    def _kernel(self, use: str) -> Kernel:
        return self.kernels[use]

    def _read(self, batch: Batch) -> Readings:
        if batch.fresh:
            hashes = [batch.hashes[row] for row in batch.fresh]
            self.outsiders.add(
                self.plain._read(replace(batch, hashes=hashes, fresh=range(len(hashes))))
            )
        (rows, readings), sampled = self.outsiders.kept, self.sample.row
        inside = [key for key in batch.hashes if key not in rows]
        outside = [key for key in batch.hashes if key in rows]
        found = self._sampled.select([sampled[key] for key in inside])
        found += readings.select([rows[key] for key in outside])
        place = {key: at for at, key in enumerate(found.hashes)}
        return found.select([place[key] for key in batch.hashes])
