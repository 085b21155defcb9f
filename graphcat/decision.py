"""What is decided about one document: its best guess, and its tags."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple


class Tag(NamedTuple):
    path: str
    confidence: float
    id: str


@dataclass(frozen=True)
class Limits:
    """Options that choose among a model's scores. Changing them needs no new fit."""

    top: int | None = None
    min_confidence: float | None = None
    alpha: float = math.inf


@dataclass
class Decision:
    guess: str | None = None
    tags: dict[str, float] = field(default_factory=dict)  # category id to confidence, best first
    reason: str = ""  # why the tags are not simply the guess
