"""What was learnt about one taxonomy, and the versioned record in which it is stored."""

import zipfile
from dataclasses import dataclass

from graphcat.errors import InputError
from graphcat.methods.adaptive.classifier import Adaptive
from graphcat.methods.base import Method
from graphcat.methods.chen_lin import NearestSequence
from graphcat.methods.wetzker import Flat, Levelwise
from graphcat.options import MODEL_VERSION
from graphcat.packing import pack, unpack
from graphcat.taxonomy import Category, Taxonomy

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

    def as_bytes(self) -> bytes:
        taxonomy = self.taxonomy
        about = self.method_name, self.language, self.embedder, self.embedder_identity
        categories = list(taxonomy.categories.values())
        record = _Record(MODEL_VERSION, taxonomy.name, categories, *about, pack(self.method))
        return pack(record, compress=False)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        try:
            record = unpack(_Record, data)
            if record.version != MODEL_VERSION:
                raise InputError("Another version of graphcat saved this model. Fit it again.")
            method = unpack(METHODS[record.method_name], record.method)
        except (zipfile.BadZipFile, KeyError, TypeError, ValueError) as error:
            raise InputError("This is not a whole model saved by graphcat.") from error
        taxonomy = Taxonomy(record.taxonomy, record.categories)
        about = record.language, record.embedder, record.embedder_identity
        return cls(taxonomy, record.method_name, method, *about)


@dataclass
class _Record:
    version: int
    taxonomy: str
    categories: list[Category]
    method_name: str
    language: str
    embedder: str | None
    embedder_identity: str | None
    method: bytes
