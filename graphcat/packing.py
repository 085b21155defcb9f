"""What was learnt, as bytes: arrays and JSON in a zip. Opening it never runs code."""

import io
import json
import zipfile
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import issparse

from graphcat.corpus.vectors import Sparse

_Record = TypeVar("_Record")


def pack(record: Any, *, compress: bool = True) -> bytes:
    """A dataclass whose fields are arrays, sparse matrices, JSON values or more dataclasses."""
    arrays: list[np.ndarray] = []

    def plain(value: Any) -> Any:
        if is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, bytes):
            value = np.frombuffer(value, np.uint8)
        if issparse(value):
            return [value.data, value.indices, value.indptr, [int(n) for n in value.shape]]
        arrays.append(value)
        return len(arrays) - 1

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED * compress, compresslevel=1) as archive:
        with archive.open("record.json", "w") as member:
            member.write(json.dumps(record, default=plain).encode())
        for number, values in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, values, allow_pickle=False)
    return buffer.getvalue()


def unpack(kind: type[_Record], data: bytes) -> _Record:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def built(hint: Any, value: Any) -> Any:
        if isinstance(hint, UnionType):  # such as `Record | None`
            return value if value is None else built(get_args(hint)[0], value)
        if get_origin(hint) is list and is_dataclass(get_args(hint)[0]):
            return [built(get_args(hint)[0], item) for item in value]
        if get_origin(hint) is tuple:
            return tuple(value)
        if hint is np.ndarray:
            return np.load(archive.open(f"{value}.npy"), allow_pickle=False)
        if hint is bytes:
            return built(np.ndarray, value).tobytes()
        if hint is Sparse:
            return Sparse(tuple(built(np.ndarray, v) for v in value[:3]), shape=tuple(value[3]))
        if isinstance(hint, type) and is_dataclass(hint):
            hints = get_type_hints(hint)
            return hint(**{name: built(hints[name], item) for name, item in value.items()})
        return value

    return built(kind, json.loads(archive.read("record.json")))
