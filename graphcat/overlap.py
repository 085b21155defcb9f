"""Lets reading, computing and writing go on at the same time."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import islice, takewhile
from typing import TypeVar

_Item = TypeVar("_Item")


def ahead(items: Iterable[_Item]) -> Iterator[_Item]:
    """The same items. Another thread makes the next one while the caller uses the last."""
    remaining = iter(items)

    def make() -> list[_Item]:
        return list(islice(remaining, 1))

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(make)
        while box := coming.result():
            coming = pool.submit(make)
            yield box[0]


@contextmanager
def meanwhile(steps: Iterable[object]) -> Iterator[None]:
    """Another thread takes the steps while the block runs, and the block's end waits for them.

    If the block fails, no further step is begun.
    """
    failed = threading.Event()

    def closable() -> Generator[object, None, None]:
        yield from steps

    def take() -> None:
        with closing(closable()) as remaining:
            finish(takewhile(lambda _: not failed.is_set(), remaining))

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(take)
        try:
            yield
            work.result()
        finally:
            failed.set()


def step(work: Callable[..., object], *arguments: object) -> Iterator[object]:
    """A call, as one step that is yet to be taken."""
    yield work(*arguments)


def finish(steps: Iterable[object]) -> None:
    """Take the steps now."""
    for _ in steps:
        pass
