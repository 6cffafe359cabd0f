"""Writes tables as Parquet and as Excel workbooks."""

import math
import re
from datetime import datetime
from typing import IO, Any

import pyarrow as pa

from tweetsent_core.errors import OutputError
from tweetsent_core.io.arrays import cell_text, python_rows
from tweetsent_core.io.limits import SHEET_CELL_CHARS, SHEET_ROWS

# A workbook spells what XML can't hold as _x001B_, so a post that says just that needs escaping too.
# So does one of spaces alone, which would be dropped.
_NEEDS_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})|\A\s(?=\s*\Z)")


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


class WorkbookWriter:
    def __init__(self, file: IO[bytes]) -> None:
        from openpyxl import Workbook
        from openpyxl.cell import WriteOnlyCell

        self._file = file
        self._book = Workbook(write_only=True)
        self._sheet = self._book.create_sheet("posts")
        self._new_cell = WriteOnlyCell
        self._rows = 0

    def write(self, table: pa.Table) -> None:
        if not self._rows:
            self._append(table.column_names)
        if self._rows + table.num_rows > SHEET_ROWS:
            raise OutputError(f"A worksheet holds only {SHEET_ROWS:,} rows. Write .csv or .parquet instead.")
        for row in python_rows(table):
            self._append(row)

    def close(self, keep: bool) -> None:
        if keep:
            self._book.save(self._file)
        else:
            self._sheet.close()

    def _append(self, values: Any) -> None:
        self._rows += 1
        self._sheet.append([value if _fits_a_cell(value) else self._text_cell(value) for value in values])

    def _text_cell(self, value: Any) -> Any:
        text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value) or "")
        if len(text.encode("utf-16-le")) > 2 * SHEET_CELL_CHARS:
            raise OutputError(
                f"Row {self._rows} has a cell longer than the {SHEET_CELL_CHARS:,} characters that a "
                "worksheet allows. Write .csv, .jsonl or .parquet instead."
            )
        cell = self._new_cell(self._sheet, text)
        cell.data_type = "s"  # never a formula or an error code
        return cell


def _fits_a_cell(value: Any) -> bool:
    """A spreadsheet keeps 15 digits of a number, and no time zone."""
    if isinstance(value, int | float):
        return math.isfinite(value) and abs(value) < 10**15
    if isinstance(value, datetime):
        return value.tzinfo is None and value.year >= 1900
    return value is None
