"""Writes tables as CSV, TSV and JSON Lines."""

import json
from typing import IO, Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.io.arrays import cell_text, filled_text, python_rows, string_array, string_scalar
from tweetsent_core.io.formulas import defused
from tweetsent_core.io.terminal import printable

_ROWS_AT_ONCE = 20_000
_FINITE = {"NaN": None, "Infinity": "inf", "-Infinity": "-inf"}  # JSON has none of these


class TableWriter(Protocol):
    def write(self, table: pa.Table) -> None:
        """Add rows. Every table has the columns of the first."""

    def close(self, keep: bool) -> None:
        """Called by `table_writer`; `keep` is false after a failure."""
        return


class DelimitedWriter(TableWriter):
    """Quotes only the cells that need it, which Arrow's own writer can't."""

    def __init__(self, file: IO[bytes], separator: str = ",") -> None:
        self._file = file
        self._separator = separator
        self._is_terminal = file.isatty()
        self._has_header = False

    def write(self, table: pa.Table) -> None:
        if not self._has_header:
            self._write_rows([string_array([name]) for name in table.column_names])
            self._has_header = True
        for batch in table.to_batches(_ROWS_AT_ONCE):
            if batch.num_rows:
                self._write_rows(batch.columns)
        self._file.flush()

    def _write_rows(self, columns: list[pa.Array]) -> None:
        cells = [self._cells(column) for column in columns]
        if len(cells) == 1:  # a blank line would not count as a row
            cells = [pc.replace_substring_regex(cells[0], "^$", '""')]
        cells[-1] = pc.binary_join_element_wise(cells[-1], string_scalar(""), string_scalar("\n"))
        self._file.write(_content(pc.binary_join_element_wise(*cells, string_scalar(self._separator))))

    def _cells(self, column: pa.Array) -> pa.Array:
        cells = filled_text(column)
        if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
            return cells
        if self._is_terminal:
            cells = string_array([printable(cell) for cell in cells.to_pylist()])
        content = bytes(_content(cells))
        if any(sign in content for sign in b"=+-@"):
            cells = defused(cells)
        special = f'"\r\n{self._separator}'
        if not any(character in content for character in special.encode()):
            return cells
        needs_quotes = pc.match_substring_regex(cells, f"[{special}]")
        quote = string_scalar('"')
        escaped = pc.replace_substring(cells.filter(needs_quotes), '"', '""')
        quoted = pc.binary_join_element_wise(quote, escaped, quote, string_scalar(""))
        return pc.replace_with_mask(cells, needs_quotes, quoted)


class JsonLinesWriter(TableWriter):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=cell_text).encode

    def write(self, table: pa.Table) -> None:
        names = table.column_names
        for row in python_rows(table):
            self._file.write(self._line(dict(zip(names, row, strict=True))).encode())

    def _line(self, row: dict[str, Any]) -> str:
        try:
            line = self._encode(row)
        except ValueError:
            line = self._encode(json.loads(json.dumps(row, default=cell_text), parse_constant=_FINITE.get))
        # Legal in JSON, but many programs end a line at them.
        return (
            line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"
        )


def _content(strings: pa.Array) -> memoryview:
    """All the strings' bytes, end to end."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset)
    return memoryview(data or b"")[bounds[0] : bounds[-1]]
