"""Records of a Parquet file, with the values that JSON would give."""

import math
import uuid
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from arro3.core import Array, DataType
from arro3.io import read_parquet

from graphcat import limits
from graphcat.files.file import File, Unreadable
from graphcat.files.json_records import table_of_values
from graphcat.files.tables import Table

_BATCH = 32  # rows; a few bytes can unpack to a long text in each
_CELL_BYTES = 8  # what any value counts for
_SHORT_BYTES = 64  # of a hash or a key, and not of a picture


def parquet_table(file: File, is_heading: Callable[[str], bool], stated: Collection[str]) -> Table:
    counted = replace(file, name=f"{file.name} (counting records as lines)")
    return table_of_values(file, enumerate(_rows(file), 1), is_heading, stated, counted)


def _rows(file: File) -> Iterator[dict[str, Any]]:
    try:
        with file.open(limits.FILE_BYTES) as stream:
            reader, values = read_parquet(stream, batch_size=_BATCH), _Values(file)  # type: ignore[arg-type]
            names = reader.schema.names
            if len(names) > limits.COLUMNS:
                raise file.error(f"more than {limits.COLUMNS:,} columns. Remove some.")
            names = [f"{n} {i + 1}" if n in names[:i] else n for i, n in enumerate(names)]
            for batch in reader:
                for row in zip(*map(values.of_column, batch.columns), strict=True):
                    yield dict(zip(names, row, strict=True))
    except Unreadable:
        raise
    except BaseException as error:
        # A panic in a parser that is written in Rust is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise file.error("the Parquet file is corrupt or encrypted. Write it again.") from error


class _Values:
    """Converts values, and counts how much has been unpacked."""

    def __init__(self, file: File) -> None:
        self._file, self._size = file, 0

    def of_column(self, column: Array) -> list[Any]:
        type = column.type
        if column.field.metadata_str.get("ARROW:extension:name") == "arrow.uuid":
            return [self._plain(key and uuid.UUID(bytes=key)) for key in column.to_pylist()]
        if DataType.is_float32(type):  # 0.1, and not 0.10000000149
            column = column.cast(DataType.string()).cast(DataType.float64())
        elif DataType.is_date(type) or DataType.is_timestamp(type):  # Python's end at 9999
            column = column.cast(DataType.string())
        return list(map(self._plain, column.to_pylist()))

    def _plain(self, value: Any) -> Any:
        self._size += _CELL_BYTES + (len(value) if isinstance(value, str | bytes) else 0)
        if self._size > limits.FILE_BYTES:
            megabytes = limits.FILE_BYTES // 10**6
            raise self._file.error(f"unpacked, it is past the limit of {megabytes:,} MB. Split it.")
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, list) and value and isinstance(value[0], tuple):  # a map's entries
            return {str(self._plain(key)): self._plain(item) for key, item in value}
        if isinstance(value, dict):
            return {key: self._plain(item) for key, item in value.items()}
        return list(map(self._plain, value)) if isinstance(value, list) else _scalar(value)


def _scalar(value: Any) -> Any:
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, Decimal):
        number = int(value) if value.as_tuple().exponent == 0 else float(value)
        return number if Decimal(repr(number)) == value else format(value, "f")
    if isinstance(value, bytes):
        try:
            return value.decode()  # older writers do not mark text as text
        except UnicodeDecodeError:
            return value.hex() if len(value) <= _SHORT_BYTES else f"<{len(value):,} bytes>"
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value.isoformat() if isinstance(value, date | time) else str(value)
