"""The base class of readers, which turn one kind of file into rows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import pyarrow as pa

from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import cell_text, string_array
from tweetsent_core.io.options import MAX_COLUMNS
from tweetsent_core.io.source import UNDECODED, Source
from tweetsent_core.strategy import Strategy

_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


class Record(NamedTuple):
    """One post's fields by column name, and the line where it starts."""

    line: int
    fields: Mapping[str, Any]


class BadRow(NamedTuple):
    """A row that can't be read. It stops the run, or goes to the rejects file."""

    line: int
    reason: str
    content: str


class Block(NamedTuple):
    """Consecutive rows, and the line where each starts."""

    lines: Sequence[int]
    table: pa.Table


class Reader(Strategy):
    """Set `extensions` and write `records`. A format that comes in columns overrides the last two instead."""

    kind: ClassVar[str] = "reader"
    extensions: ClassVar[tuple[str, ...]] = ()

    def records(self, source: Source) -> Iterator[Record | BadRow]:
        """Every row, in order. It is called twice: once to learn the columns, once to read them."""
        raise NotImplementedError

    def recognises(self, source: Source) -> bool:
        """Whether the content is in this format. Asked only when no reader claims the extension."""
        return False

    def schema(self, source: Source) -> pa.Schema:
        """Every column. One that mixes types, or that 64 bits can't hold, is text."""
        seen: dict[str, set[type]] = {}
        for record in self.records(source):
            if isinstance(record, Record):
                for name, value in record.fields.items():
                    too_big = type(value) is int and not -(2**63) <= value < 2**63
                    seen.setdefault(name, set()).add(str if too_big else type(value))
                check_width(source, len(seen))
        return pa.schema([(name, _column_type(types - {type(None)})) for name, types in seen.items()])

    def blocks(self, source: Source, schema: pa.Schema, size: int) -> Iterator[Block | BadRow]:
        """The rows, at most `size` at a time."""
        pending: list[Record] = []
        for record in self.records(source):
            if isinstance(record, BadRow):
                yield record
                continue
            pending.append(record)
            if len(pending) == size:
                yield from _decoded_block(source, pending, schema)
                pending = []
        if pending:
            yield from _decoded_block(source, pending, schema)


def check_width(source: Source, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{source.name} has more than {MAX_COLUMNS:,} columns. Export fewer fields.")


def _column_type(types: set[type]) -> pa.DataType:
    return _TYPES.get(types.pop(), pa.string()) if len(types) == 1 else pa.string()


def _decoded_block(source: Source, records: list[Record], schema: pa.Schema) -> Iterator[Block | BadRow]:
    try:
        yield _block(records, schema)
    except UnicodeEncodeError:
        decoded = []
        for record in records:
            if UNDECODED.search(content := cell_text(dict(record.fields)) or ""):
                yield BadRow(record.line, source.undecodable(), content)
            else:
                decoded.append(record)
        yield _block(decoded, schema)


def _block(records: list[Record], schema: pa.Schema) -> Block:
    columns = [
        string_array([cell_text(record.fields.get(name)) for record in records]).cast(column_type)
        for name, column_type in zip(schema.names, schema.types, strict=True)
    ]
    return Block([record.line for record in records], pa.Table.from_arrays(columns, schema=schema))
