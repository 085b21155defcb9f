"""Who has which document before them, and which documents were skipped."""

import time
from dataclasses import dataclass, field

CLAIM_SECONDS = 90  # a browser wakes a hidden tab only once a minute
REST = 20  # questions after which a skipped one of the random sample is asked again


@dataclass
class Claims:
    """For one taxonomy. A window is any name that a client gives itself."""

    asked: int = 0  # questions so far
    since_random: int = 0
    skipped: dict[str, int] = field(default_factory=dict)  # by id, the value of `asked` then
    _held: dict[str, tuple[str, float]] = field(default_factory=dict)  # id and end, by window

    def of(self, window: str) -> str | None:
        id, end = self._held.get(window, (None, 0.0))
        return id if end > time.monotonic() else None

    def of_others(self, window: str) -> set[str]:
        now = time.monotonic()
        self._held = {name: held for name, held in self._held.items() if held[1] > now}
        return {id for name, (id, _) in self._held.items() if name != window}

    def take(self, window: str, id: str) -> bool:
        """In place of the window's last one. Says whether the document was free."""
        if id in self.of_others(window):
            return False
        self._held[window] = id, time.monotonic() + CLAIM_SECONDS
        return True

    def release(self, window: str) -> None:
        self._held.pop(window, None)

    def is_resting(self, id: str) -> bool:
        return id in self.skipped and self.asked - self.skipped[id] < REST
