"""The choices that shape a run. The same choices and input give the same tags."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import Any, TypedDict

from graphcat.errors import InputError

METHODS = ("adaptive", "flat", "levelwise", "sequence")
DEVICES = ("cpu", "gpu")
MODEL_VERSION = 4  # of what is learnt; an older model is learnt again
ASK_LIMIT = 200  # documents that a language model is sent, unless the user says otherwise
REMEMBERED = ("model", "device", "source", "exclude")  # until they are given again, or reset
REMOTE_SOURCE = re.compile(
    r"(mediawiki|wikipedia|searxng|searx|opensearch|elasticsearch)[:=+ ](.*)", re.IGNORECASE
)


def is_remote(source: str) -> bool:
    return source.lower() == "wikipedia" or bool(REMOTE_SOURCE.fullmatch(source))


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


class GivenOptions(TypedDict, total=False):
    """Those of `Options` that a caller states."""

    method: str
    source: str | None
    source_counts: bool
    send_document_words: bool
    pages: int
    alpha: float
    top: int | None
    min_confidence: float | None
    exclude: Sequence[str]
    examples: str | Path | None
    model: str | None
    device: str
    keywords: KeywordOptions | None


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
    device: str = "cpu"

    def __post_init__(self) -> None:
        _require(self.method in METHODS, f"The method must be one of {', '.join(METHODS)}.")
        _require(self.device in DEVICES, f"The device must be {' or '.join(DEVICES)}.")
        _require(1 <= self.pages <= 1000, "--pages must be from 1 to 1000.")
        _require(not math.isnan(self.alpha), "--alpha must be a number, or inf.")
        _require(
            self.top is None or (isinstance(self.top, Integral) and self.top > 0),
            "--top must be 1 or more.",
        )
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

    @property
    def counts_to_tag(self) -> bool:
        """Whether tagging a text asks a source about its words, which needs leave each time."""
        return self.source_counts and self.method == "sequence"

    @classmethod
    def check(cls, given: GivenOptions) -> None:
        """Finds what is wrong with these, whatever the remembered options are."""
        own = "sequence" if given.get("examples") else "levelwise" if "alpha" in given else "flat"
        unstated: dict[str, Any] = {"source": "remembered", "method": own}
        cls(**{**unstated, **given})

    def as_json(self) -> str:
        """Leave to send words is never kept."""
        counts = self.source_counts or self.send_document_words
        kept = replace(self, source_counts=counts, send_document_words=False)
        return json.dumps(asdict(kept), default=str)

    @classmethod
    def from_json(cls, saved: str) -> "Options":
        values = json.loads(saved)
        keywords = values["keywords"] and KeywordOptions(**values["keywords"])
        return cls(**values | {"keywords": keywords})

    def next_run(self, given: GivenOptions, *, new: bool) -> "Options":
        """The options of the run after this one. With `new`, all that are not given stay."""
        kept = vars(self) if new else {name: getattr(self, name) for name in REMEMBERED}
        if given.get("method", self.method) != self.method:  # these belong to one method
            kept = {name: kept[name] for name in kept.keys() - {"alpha", "examples", "keywords"}}
        return Options(**{**kept, **given})

    def as_flags(self, *, remembered: bool) -> list[str]:
        """The command-line options that are remembered, or else those that are not."""
        usual, words = Options(), list[str]()
        values = vars(self) | vars(self.keywords or KeywordOptions())
        for name, default in (vars(usual) | vars(usual.keywords)).items():
            value, flag = values[name], "--" + name.replace("_", "-")
            if (name in REMEMBERED) != remembered or value == default:
                continue
            if name == "keywords":
                words += [] if value else ["--no-keywords"]
            elif name == "exclude":
                words += [word for category in value for word in (flag, category)]
            else:
                words += [flag] if value is True else [flag, str(value)]
        return words
