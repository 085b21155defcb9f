"""Writes records as Parquet. A column whose values share no type holds their text."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import date, datetime
from itertools import accumulate
from typing import Any, BinaryIO

from arro3 import io
from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema, list_array

from graphcat.batches import batched
from graphcat.files.output import Record, as_text
from graphcat.files.spool import Spooled

_ROW_GROUP = 50_000  # rows, which are held in memory until they are written


def write_parquet(stream: BinaryIO, columns: Sequence[str], records: Iterable[Record]) -> None:
    kinds: list[set[str]] = [set() for _ in columns]
    with closing(Spooled[list[Any]]()) as rows:
        for record in records:
            rows.append(row := list(record.values()))
            for seen, value in zip(kinds, row, strict=True):
                seen.update(_kinds(value))
        types = list(map(_type, kinds))
        schema = Schema([Field(name, type) for name, type in zip(columns, types, strict=True)])
        batches = (
            RecordBatch(list(map(_array, zip(*batch, strict=True), types)), schema=schema)
            for batch in batched(rows, weight=_characters)
        )
        reader = RecordBatchReader.from_batches(schema, batches)
        io.write_parquet(reader, stream, compression="snappy", max_row_group_size=_ROW_GROUP)


def _characters(row: list[Any]) -> int:
    return sum(len(value) for value in row if isinstance(value, str))


def _kinds(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return ["list", *(f"[{kind}" for item in value for kind in _kinds(item))]
    if isinstance(value, datetime):
        return ["zoned" if value.tzinfo else "datetime"]
    if type(value) is int and abs(value) > 2**53:  # no float holds it
        return ["long" if abs(value) < 2**63 else "str"]
    return [] if value is None else [type(value).__name__ if _is_simple(value) else "str"]


def _is_simple(value: Any) -> bool:
    return type(value) in (bool, int, float, date)


def _type(kinds: set[str]) -> DataType:
    if "list" in kinds and all(kind == "list" or kind[0] == "[" for kind in kinds):
        return DataType.list(Field("element", _type({kind[1:] for kind in kinds - {"list"}})))
    fitting = (
        ({"bool"}, DataType.bool()),
        ({"int", "long"}, DataType.int64()),
        ({"int", "float"}, DataType.float64()),
        ({"date"}, DataType.date32()),
        ({"date", "datetime"}, DataType.timestamp("us")),
        ({"zoned"}, DataType.timestamp("us", tz="UTC")),
    )
    return next((type for held, type in fitting if kinds and kinds <= held), DataType.string())


def _array(values: Sequence[Any], type: DataType) -> Array:
    if inner := type.value_type:
        ends = Array([0, *accumulate(len(value or ()) for value in values)], DataType.int32())
        items = _array([item for value in values for item in value or ()], inner)
        missing = Array([value is None for value in values], DataType.bool())
        return list_array(ends, items, type=type, mask=missing)
    if DataType.is_numeric(type) or DataType.is_boolean(type):
        return Array(values, type)
    texts = [None if value is None else as_text(value) for value in values]
    return Array(texts, DataType.string()).cast(type)  # arro3 makes dates only by casting
