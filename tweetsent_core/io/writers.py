"""Writes result tables as CSV, TSV, JSON Lines, Parquet or a workbook, by the file's extension."""

import gzip
import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, Protocol, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.errors import UsageError
from tweetsent_core.io.arrays import (
    cell_text,
    filled_text,
    python_rows,
    string_array,
    string_scalar,
    to_arrow,
)
from tweetsent_core.io.atomic import atomic_file, output_errors
from tweetsent_core.io.roles import unused_name
from tweetsent_core.io.terminal import printable
from tweetsent_core.progress import log

_CALL = r"[\pL\pN_]\(.*\)"  # @SUM(A1)
_PROGRAM = r"\|.*![\w'\"]"  # +cmd|' /C calc'!A0
_OTHER_FILE = r"[\]'].*!\$?[A-Za-z]{1,3}\$?\d"  # +'[book]sheet'!A1
_CELL = r"(?:\w+!)?\$?[A-Za-z]{1,3}\$?\d+"
_OPERAND = rf'[\s(+\-]*(?:[\d.,]+(?:[eE][+\-]?\d+)?%?|{_CELL}|"[^"]*")[\s)]*'
_SUM = rf"{_OPERAND}(?:[+\-*/^&=<>:]+{_OPERAND})+$"  # -2+3
_FORMULA = rf"(?s)^\s*(?:=\s*\S|[+\-@].*(?:{_CALL}|{_PROGRAM}|{_OTHER_FILE})|[+\-](?:{_SUM}|\s*{_CELL}\s*$))"
_ROWS_AT_ONCE = 20_000
_FINITE = {"NaN": None, "Infinity": "inf", "-Infinity": "-inf"}  # JSON has none of these


def defused(cells: pa.Array) -> pa.Array:
    """The strings, with an apostrophe before each that a spreadsheet would compute."""
    is_formula = pc.match_substring_regex(cells, _FORMULA)
    if not is_formula.true_count:
        return cells
    marked = pc.binary_replace_slice(cells.filter(is_formula), 0, 0, "'")
    return pc.replace_with_mask(cells, is_formula, marked)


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


class ParquetWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._writer: Any = None

    def write(self, table: pa.Table) -> None:
        if self._writer is None:
            from pyarrow import parquet

            self._writer = parquet.ParquetWriter(self._file, table.schema)
        self._writer.write_table(table.cast(self._writer.schema))

    def close(self, keep: bool) -> None:
        if self._writer is not None:
            self._writer.close()


def _workbook_writer(file: IO[bytes]) -> TableWriter:
    from tweetsent_core.io.workbook_writer import WorkbookWriter  # openpyxl is slow to import

    return WorkbookWriter(file)


_ByExtension = dict[str, Callable[[IO[bytes]], TableWriter]]
_TEXT_WRITERS: _ByExtension = {
    ".csv": DelimitedWriter,
    ".tsv": partial(DelimitedWriter, separator="\t"),
    ".jsonl": JsonLinesWriter,
    ".ndjson": JsonLinesWriter,
}
_WRITERS: _ByExtension = {**_TEXT_WRITERS, ".parquet": ParquetWriter, ".xlsx": _workbook_writer}


@contextmanager
def table_writer(
    path: str | Path | None, inputs: Sequence[str | Path] = (), default_extension: str = ""
) -> Iterator[TableWriter]:
    """The file appears when the block succeeds. None or "-" is CSV on standard output."""
    if path is None or str(path) == "-":
        with output_errors("standard output"):
            sys.stdout.flush()
            yield DelimitedWriter(sys.stdout.buffer)
        return
    path = Path(path)
    is_gzip = path.suffix.lower() == ".gz"
    writers = _TEXT_WRITERS if is_gzip else _WRITERS
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.is_char_device() or path.is_fifo():
        default_extension = ".csv"
    make_writer = writers.get(extension) or writers.get(default_extension)
    if make_writer is None:
        raise UsageError(
            f"Can't tell which format to write {path} in. End its name in {', '.join(_WRITERS)}."
        )
    with atomic_file(path, inputs) as draft, ExitStack() as files:
        file: IO[bytes] = files.enter_context(draft.open("wb"))
        if is_gzip:
            file = cast(IO[bytes], files.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)))
        writer = make_writer(file)
        try:
            yield writer
        except BaseException:
            with suppress(Exception):  # the first failure is the one to report
                writer.close(keep=False)
            raise
        writer.close(keep=True)


def write_table(path: str | Path | None, table: pa.Table, inputs: Sequence[str | Path] = ()) -> None:
    with table_writer(path, inputs) as writer:
        writer.write(table)


def with_columns(table: pa.Table, new: Mapping[str, Any], warn: bool = True) -> pa.Table:
    """The table with Arrow arrays, numpy arrays or lists appended.

    A column in their way is renamed. Of a file's batches, only the first needs to `warn` of that.
    """
    names = table.column_names
    for position, name in enumerate(names):
        # Left as it is, `answered_by` would seem to say who gave the new answers.
        language = name.replace("answered_by", "prediction_lang")
        if name in new or (language in new and language in table.column_names[:position]):
            names[position] = unused_name(f"{name}_input", {*names, *new})
            if warn:
                log.warning("The input already has a column '%s'. It is kept as '%s'.", name, names[position])
    return pa.Table.from_arrays([*table.columns, *map(to_arrow, new.values())], [*names, *new])
