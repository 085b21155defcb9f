"""What was learnt about one taxonomy, and the versioned record in which it is stored."""

import zipfile
from dataclasses import dataclass, field, replace

from graphcat.corrections import Correction
from graphcat.decision import Decision, Limits
from graphcat.errors import InputError
from graphcat.methods.adaptive.classifier import Adaptive
from graphcat.methods.base import Batch, Method
from graphcat.methods.chen_lin import NearestSequence
from graphcat.methods.wetzker import Flat, Levelwise
from graphcat.options import MODEL_VERSION
from graphcat.packing import pack, unpack
from graphcat.taxonomy import Category, Taxonomy
from graphcat.taxonomy.shown import shown

METHODS: dict[str, type[Method]] = {
    "adaptive": Adaptive,
    "flat": Flat,
    "levelwise": Levelwise,
    "sequence": NearestSequence,
}


@dataclass(frozen=True)
class Model:
    taxonomy: Taxonomy  # less what was excluded
    method_name: str
    method: Method
    language: str
    embedder: str | None  # the model's name, unless the caller gave an object or none is used
    embedder_identity: str | None
    taught: dict[str, Correction] = field(default_factory=dict)  # by the hash of the text
    device: str = "cpu"

    def decide(self, batch: Batch, limits: Limits) -> list[Decision]:
        """A text that was taught gets what it was taught."""
        decisions = self.method.decide(batch, self.taxonomy, limits)
        for decision, text_hash in zip(decisions, batch.hashes, strict=True):
            if (correction := self.taught.get(text_hash)) is not None:
                decision.guess = next(iter(correction.about), None)
                decision.tags = dict.fromkeys(correction.about, 1.0)
                decision.reason = "This very text was taught."
        return decisions

    def shown_like(self, taxonomy: Taxonomy) -> "Model":
        """The same model, with that taxonomy's labels and merges."""
        found = shown(self.taxonomy.matching, taxonomy.labels, taxonomy.merges, taxonomy.former)
        return replace(self, taxonomy=found)

    def as_bytes(self, limits: Limits, *, compress: bool = True) -> bytes:
        record = _Record(
            MODEL_VERSION,
            self.taxonomy.name,
            list(self.taxonomy.matching.categories.values()),
            self.method_name,
            self.language,
            self.embedder,
            self.embedder_identity,
            limits,
            list(self.taught),
            list(self.taught.values()),
            pack(self.method, compress=compress),
            self.taxonomy.labels,
            self.taxonomy.merges,
            self.device,
        )
        return pack(record, compress=False)

    @classmethod
    def from_bytes(cls, data: bytes) -> tuple["Model", Limits]:
        try:
            record = unpack(_Record, data)
            if record.version != MODEL_VERSION:
                raise InputError("Another version of graphcat saved this model. Fit it again.")
            method = unpack(METHODS[record.method_name], record.method)
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
            raise InputError("This is not a whole model saved by graphcat.") from error
        matching = Taxonomy(record.taxonomy, record.categories, record.language)
        taxonomy = shown(matching, record.labels, record.merges)
        about = record.language, record.embedder, record.embedder_identity
        taught = dict(zip(record.taught_hashes, record.corrections, strict=True))
        return cls(
            taxonomy, record.method_name, method, *about, taught, record.device
        ), record.limits


@dataclass
class _Record:
    version: int
    taxonomy: str
    categories: list[Category]
    method_name: str
    language: str
    embedder: str | None
    embedder_identity: str | None
    limits: Limits
    taught_hashes: list[str]
    corrections: list[Correction]
    method: bytes
    labels: dict[str, str] = field(default_factory=dict)
    merges: dict[str, str] = field(default_factory=dict)
    device: str = "cpu"
