"""Writes a table as a workbook. openpyxl makes every part but the cells, which it is slow to write."""

import html
import math
import re
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa
from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.xml.constants import SHEET_MAIN_NS

from tweetsent_core.errors import OutputError
from tweetsent_core.io.arrays import cell_text, python_rows
from tweetsent_core.io.options import SHEET_CELL_CHARS, SHEET_ROWS

SHEET_PART = "xl/worksheets/sheet1.xml"
# A cell of this type is never taken for a formula or an error code.
TEXT = ' t="inlineStr"><is><t xml:space="preserve">%s</t></is>'
# A workbook spells what XML can't hold as _x001B_, so a post that says just that needs escaping too.
NEEDS_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class WorkbookWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._rows, self._cleanup = file, 0, ExitStack()
        self._path = Path(self._cleanup.enter_context(TemporaryDirectory()), "sheet.xml")
        self._sheet = self._cleanup.enter_context(self._path.open("w", encoding="utf-8", newline=""))
        self._sheet.write(f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>')
        self._book = Workbook()
        self._book.active.title = "posts"
        self._time_style = self._book.active.cell(1, 1, datetime(2000, 1, 1)).style_id

    def write(self, table: pa.Table) -> None:
        letters = [get_column_letter(column + 1) for column in range(table.num_columns)]
        if not self._rows:
            self._append(letters, table.column_names)
        if self._rows + table.num_rows > SHEET_ROWS:
            raise OutputError(f"A worksheet holds only {SHEET_ROWS:,} rows. Write .csv or .parquet instead.")
        for row in python_rows(table):
            self._append(letters, row)

    def close(self, keep: bool) -> None:
        with self._cleanup:
            if not keep:
                return
            self._sheet.write("</sheetData></worksheet>")
            self._sheet.close()
            self._book.save(frame := BytesIO())
            with ZipFile(frame) as parts, ZipFile(self._file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                for name in parts.namelist():
                    if name != SHEET_PART:
                        archive.writestr(name, parts.read(name))
                archive.write(self._path, SHEET_PART)

    def _append(self, letters: list[str], values: Iterable[Any]) -> None:
        self._rows = row = self._rows + 1
        cells = zip(letters, values, strict=True)
        xml = [f'<c r="{letter}{row}"{self._cell(value)}</c>' for letter, value in cells if value is not None]
        self._sheet.write(f'<row r="{row}">{"".join(xml)}</row>')

    def _cell(self, value: Any) -> str:
        """Its type and content. A number of over 15 digits, or a time that it can't hold, is kept as text."""
        if type(value) is not str:
            if isinstance(value, bool):
                return f' t="b"><v>{value:d}</v>'
            if isinstance(value, int | float) and math.isfinite(value) and abs(value) < 10**15:
                return f"><v>{value!r}</v>"
            if isinstance(value, datetime) and value.tzinfo is None and 1900 <= value.year < 9999:
                return f' s="{self._time_style}"><v>{to_excel(value):.16g}</v>'
            value = cell_text(value)
        text = value if value.isalnum() else NEEDS_ESCAPE.sub(_escaped, value)
        if 2 * len(text) > SHEET_CELL_CHARS and len(text.encode("utf-16-le")) > 2 * SHEET_CELL_CHARS:
            raise OutputError(
                f"Row {self._rows} has a cell longer than the {SHEET_CELL_CHARS:,} characters that a "
                "worksheet allows. Write .csv, .jsonl or .parquet instead."
            )
        return TEXT % html.escape(text, quote=False) if text else ">"


def _escaped(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"
