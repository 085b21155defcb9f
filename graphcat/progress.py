"""How long steps tell a caller what they are doing. The library itself never prints."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[int], None]


class Progress:
    """Says nothing. Subclass it to show notes and progress bars."""

    def note(self, message: str) -> None:
        """Receive one line that the user should see."""

    def step(self, label: str, total: int | None = None) -> AbstractContextManager[Advance]:
        """Span one step; the value takes the number of items just finished."""
        return nullcontext(lambda done: None)


def counted(number: int, noun: str) -> str:
    if number != 1:
        noun = noun[:-1] + "ies" if noun.endswith(("ry", "ly")) else noun + "s"
    return f"{number:,} {noun}"


def some(items: list[str], limit: int = 8) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more
