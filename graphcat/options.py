"""The choices that shape a run. The same choices and input give the same tags."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graphcat.errors import InputError

METHODS = ("adaptive", "flat", "levelwise", "sequence")


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise InputError(message)


@dataclass(frozen=True)
class KeywordOptions:
    """The variant of Chen and Lin's Table 1, and the share of keyword pairs kept."""

    distance: str = "gcd"
    edges: str = "spread"
    edge_share: float = 0.6

    def __post_init__(self) -> None:
        _require(self.distance in ("gcd", "agcd"), "The distance must be gcd or agcd.")
        _require(self.edges in ("closest", "spread"), "Edges must be closest or spread.")
        _require(0 < self.edge_share <= 1, "The edge share must be above 0 and at most 1.")


@dataclass(frozen=True)
class Options:
    """As the flags of `graphcat classify`."""

    method: str = "adaptive"
    source: str | None = field(default=None, repr=False)  # its address may hold a password
    source_counts: bool = False
    send_document_words: bool = False
    pages: int = 20
    alpha: float = math.inf
    top: int | None = None
    min_confidence: float | None = None
    exclude: Sequence[str] = ()
    examples: str | Path | None = None
    model: str | None = None
    keywords: KeywordOptions | None = KeywordOptions()

    def __post_init__(self) -> None:
        _require(self.method in METHODS, f"The method must be one of {', '.join(METHODS)}.")
        _require(1 <= self.pages <= 1000, "--pages must be from 1 to 1000.")
        _require(not math.isnan(self.alpha), "--alpha must be a number, or inf.")
        _require(self.top is None or self.top > 0, "--top must be 1 or more.")
        _require(0 <= (self.min_confidence or 0) <= 1, "--min-confidence must be from 0 to 1.")
        sequence = self.method == "sequence"
        _require(sequence or not self.examples, "--examples goes with --method sequence.")
        _require(not sequence or bool(self.keywords), "--method sequence needs keywords.")
        _require(
            self.method == "levelwise" or self.alpha == math.inf,
            "--alpha goes with --method levelwise.",
        )
        _require(
            bool(self.source) or not (self.source_counts or self.send_document_words),
            "Counting hits elsewhere needs a --source.",
        )
