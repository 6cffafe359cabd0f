"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from tweetsent.plugin import (
    PARQUET_MARK,
    BadRow,
    Block,
    InputError,
    Reader,
    Source,
    check_width,
    unique_names,
)


class ParquetReader(Reader):
    """Parquet, with each column's own type."""

    extensions = (".parquet", ".pq")

    def recognises(self, source: Source) -> bool:
        return source.head_bytes.startswith(PARQUET_MARK)

    def schema(self, source: Source) -> pa.Schema:
        with _opened(source) as file:
            schema = _flat(pa.Table.from_batches([], file.schema_arrow)).schema
        check_width(source, len(schema))
        return schema

    def blocks(self, source: Source, schema: pa.Schema, size: int) -> Iterator[Block | BadRow]:
        first_row = 1
        with _opened(source) as file:
            for batch in file.iter_batches(size, use_threads=False):
                batch.validate(full=True)
                yield Block(range(first_row, first_row + len(batch)), _flat(pa.Table.from_batches([batch])))
                first_row += len(batch)


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    from pyarrow import parquet

    with source.open_bytes() as file:
        try:
            yield parquet.ParquetFile(file, pre_buffer=False, buffer_size=2**20)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(
                f"{source.name} is not Parquet, or is damaged ({str(error).strip()!r}). "
                "Export it again, or name its format with --format."
            ) from error


def _flat(table: pa.Table) -> pa.Table:
    """Structs become dotted names, as objects do in JSON."""
    while any(pa.types.is_struct(column_type) for column_type in table.schema.types):
        table = table.flatten()
    return table.rename_columns(unique_names(table.column_names))
