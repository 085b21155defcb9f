"""Splits work into batches that are bounded in number and in size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

BATCH = 1000
BATCH_BYTES = 4_000_000
_Item = TypeVar("_Item")


def batched(
    items: Iterable[_Item], size: int | None = None, weight: Callable[[_Item], int] = lambda item: 0
) -> Iterator[list[_Item]]:
    """Up to `size` items at a time; fewer where their weight in bytes is large."""
    batch: list[_Item] = []
    load = 0
    for item in items:
        batch.append(item)
        load += weight(item)
        if len(batch) >= (size or BATCH) or load >= BATCH_BYTES:
            yield batch
            batch, load = [], 0
    if batch:
        yield batch
