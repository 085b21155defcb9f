"""Where batches are computed: in this process, unless a cluster takes their place."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from graphcat.overlap import ahead

Note = TypeVar("Note")
Given = TypeVar("Given")
Found = TypeVar("Found")


class Workers:
    are_remote = False  # they can reach neither this process's files nor Neo4j

    def check(self) -> None:
        """Fails now if the workers cannot be reached."""

    def map(
        self, work: Callable[[Given], Found], batches: Iterable[tuple[Note, Given]]
    ) -> Iterator[tuple[Note, Found]]:
        """What `work` finds for each batch, in their order. A batch's note stays here.

        Only a few batches are held at once. `work` is sent to each worker once.
        """
        return ahead((note, work(given)) for note, given in ahead(batches))

    def each(self, work: Callable[[list[Given]], list[Found]], items: list[Given]) -> list[Found]:
        """`work` for a list, which may be split."""
        return work(items)

    def close(self) -> None:
        pass


HERE = Workers()
