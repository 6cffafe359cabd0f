"""Moves values in and out of Arrow.

`pa.array` and `pa.scalar` import pandas wherever it is installed, which takes a quarter of a second.
These build the common arrays from buffers instead.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tweetsent_core.inputs import ArrowTexts


def string_array(values: Sequence[Any]) -> pa.Array:
    """Strings, with None for null."""
    if isinstance(values, ArrowTexts):
        return values.array
    try:
        encoded, validity = list(map(str.encode, values)), None
    except TypeError:
        encoded = [b"" if value is None else str.encode(value) for value in values]
        validity = _bits(np.array([value is not None for value in values]))
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers).cast(pa.string())


def text_table(columns: Mapping[str, Sequence[Any]]) -> pa.Table:
    return pa.table({name: string_array(cells) for name, cells in columns.items()})


@cache
def string_scalar(value: str) -> pa.Scalar:
    return string_array([value])[0]


def to_arrow(values: Any) -> pa.Array | pa.ChunkedArray:
    """An Arrow array from a list or a numpy array. None, and numpy's NaN, become null."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiu":
        numbers = np.ascontiguousarray(values)
        buffers = [_bits(~np.isnan(numbers)), pa.py_buffer(numbers)]
        return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)
    if isinstance(values, np.ndarray) and values.dtype == bool:
        return pa.Array.from_buffers(pa.bool_(), len(values), [None, _bits(values)])
    if isinstance(values, np.ndarray) and values.dtype.kind in "OUT":
        values = values.tolist()
    if not isinstance(values, np.ndarray) and set(map(type, values)) <= {str, np.str_, type(None)}:
        return string_array(values)
    return pa.array(values)


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Any column as strings; lists and structs as JSON. Nulls stay null."""
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return string_array([cell_text(value) for value in column.to_pylist()])


def filled_text(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    text = as_text(column)
    return pc.coalesce(text, string_scalar("")) if text.null_count else text


def python_rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    """Each row's values. Times in nanoseconds come as text, since Python's can't hold them."""
    for batch in table.to_batches(20_000):
        columns = [
            as_text(each) if getattr(each.type, "unit", "") == "ns" else each for each in batch.columns
        ]
        yield from zip(*(column.to_pylist() for column in columns), strict=True)


def cell_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, bytes):
        return value.hex()
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def _bits(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))
