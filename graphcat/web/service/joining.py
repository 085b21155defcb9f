"""Joins requests that wait at the same time into one call.

Tagging eight texts costs far less than tagging one text eight times, and a text's answer does not
depend on its batch. No request waits for others to arrive.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool

from graphcat.arguments import Text

_Answer = TypeVar("_Answer")
_Key = tuple[Callable[..., Sequence[Any]], str | None]
_SHORT = 5000  # characters; a longer text would hold the others up
_MOST = 64


class Joining:
    def __init__(self) -> None:
        self._waiting: dict[_Key, list[tuple[Text, asyncio.Future[Any]]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()  # the loop holds them only weakly

    async def ask(
        self,
        answer: Callable[[list[Text], Any], Sequence[_Answer]],
        text: Text,
        taxonomy: str | None,
    ) -> _Answer:
        """The same as `answer([text], taxonomy)[0]`."""
        if len(str(text)) > _SHORT:
            return (await run_in_threadpool(answer, [text], taxonomy))[0]
        key, future = (answer, taxonomy), asyncio.Future[_Answer]()
        if key not in self._waiting:
            self._waiting[key] = []
            self._tasks.add(task := asyncio.create_task(self._answer_all(key)))
            task.add_done_callback(self._tasks.discard)
        self._waiting[key].append((text, future))
        return await future

    async def _answer_all(self, key: _Key) -> None:
        (answer, taxonomy), waiting = key, self._waiting[key]
        while waiting:
            texts, futures = zip(*waiting[:_MOST], strict=True)
            del waiting[:_MOST]
            try:
                answers = await run_in_threadpool(answer, list(texts), taxonomy)
            except Exception as error:
                for future in futures:
                    if not future.done():
                        future.set_exception(error)
            else:
                for future, found in zip(futures, answers, strict=True):
                    if not future.done():
                        future.set_result(found)
        del self._waiting[key]
