"""Excel and OpenDocument workbooks."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

import pyarrow as pa

from tweetsent.plugin import (
    XLS_MARK,
    ZIP_MARK,
    BadRow,
    Block,
    InputError,
    Reader,
    Source,
    TweetsentError,
    cell_text,
    printable,
)
from tweetsent_plugins.readers import grid
from tweetsent_plugins.readers.grid import Row, invented_header

MAX_WORKBOOK_BYTES = 512 * 2**20  # unpacked
MOST_EMPTY_CELLS, EMPTY_FOR_EACH_FILLED = 4_000_000, 20
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
# A program that rounds a long number saves it with an exponent, or with zeros at the end.
_ALL_DIGITS = re.compile(rb"v>-?\d{15,}[1-9]<")
_LONG_NUMBER = 10**15
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_ODS_TAG = re.compile(rb'<table:(?:covered-)?table( |-row\b|-cell)(?:(?=[^>]*s-repeated="(\d+)))?([^>]*)>')


@dataclass
class _Sheet:
    cells: Any
    formulas: dict[tuple[int, int], str]
    first_rows: list[Row]
    header_line: int
    header: list[str]
    names_the_text: bool


class WorkbookReader(Reader):
    """The first worksheet that has a text column, in an Excel or OpenDocument workbook."""

    extensions = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

    def recognises(self, source: Source) -> bool:
        return source.head_bytes.startswith((ZIP_MARK, XLS_MARK))

    def schema(self, source: Source) -> pa.Schema:
        sheets = _sheets_of_posts(source)
        return grid.text_schema(source, sheets[0].header if sheets else [])

    def blocks(self, source: Source, schema: pa.Schema, size: int) -> Iterator[Block | BadRow]:
        if not (sheets := _sheets_of_posts(source)):
            return
        sheet, *others = sheets
        if others:
            read, unread = sheet.cells.name, ", ".join(f"'{other.cells.name}'" for other in others)
            source.notify(
                f"only the sheet '{printable(read)}' is read. "
                f"To read {printable(unread)} too, save each as a file of its own."
            )
        above = [cells for line, cells in sheet.first_rows if line < sheet.header_line]
        grid.note_header(source, sheet.header_line, above)
        yield from grid.grid_blocks(source, sheet.header, _body(source, sheet), size)


@contextmanager
def _workbook_errors(source: Source) -> Iterator[None]:
    try:
        yield
    except (TweetsentError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a damaged file can make calamine panic, which is no Exception
        raise InputError(
            f"{source.name} is not a workbook, or is damaged ({printable(str(error)[:200])}). "
            "Save it again as xlsx or CSV, without a password. If it is a zip archive, unpack it."
        ) from error


def _worksheets(source: Source) -> list[tuple[Any, dict[tuple[int, int], str]]]:
    """Each sheet's cells and formulas, visible sheets first."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with source.open_bytes() as file, _workbook_errors(source):
        formulas = _formulas(source) if source.head_bytes.startswith(ZIP_MARK) else {}
        with CalamineWorkbook.from_filelike(file) as book:
            return [
                (book.get_sheet_by_name(sheet.name, load_merged_cells=False), formulas.get(sheet.name, {}))
                for sheet in sorted(book.sheets_metadata, key=lambda s: s.visible != SheetVisibleEnum.Visible)
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]


def _formulas(source: Source) -> dict[str, dict[tuple[int, int], str]]:
    """Calamine gives only results, but a post such as "=D" is saved as a formula that has none.

    It also rounds long numbers, so their digits come the same way.
    """
    with source.open_bytes() as file, zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{source.name} unpacks to {size / 2**20:,.0f} MiB and the limit for a workbook is "
                f"{MAX_WORKBOOK_BYTES // 2**20:,} MiB. Save it as CSV."
            )
        for name in archive.namelist():
            _check_extent(source, name, archive)
        sheets = map(archive.read, filter(_SHEET.fullmatch, archive.namelist()))
        if not any(_FORMULA.search(sheet) or _ALL_DIGITS.search(sheet) for sheet in sheets):
            return {}
        from openpyxl import load_workbook

        with warnings.catch_warnings(action="ignore"):  # about styles, which don't matter here
            book = load_workbook(file, read_only=True, keep_links=False)
        with closing(book):
            return {sheet.title: _formulas_by_place(sheet) for sheet in book.worksheets}


def _check_extent(source: Source, name: str, archive: zipfile.ZipFile) -> None:
    """Calamine keeps 32 bytes for every cell up to the farthest, filled or not."""
    height = width = filled = 0
    if _SHEET.fullmatch(name) and (places := _FILLED_CELL.findall(archive.read(name))):
        letters = max({column for column, _ in places}, key=lambda column: (len(column), column))
        width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        height, filled = max(map(int, {row for _, row in places})), len(places)
    row = column = 0
    for kind, repeats, rest in _ODS_TAG.findall(archive.read(name)) if name == "content.xml" else ():
        step = int(repeats or 1)
        row, column = {b"-cell": (row, column + step), b"-row": (row + step, 0)}.get(kind, (0, 0))
        if b"value-type" in rest:
            height, width, filled = max(height, row), max(width, column), filled + 1
    if height * width > MOST_EMPTY_CELLS + EMPTY_FOR_EACH_FILLED * filled:
        raise InputError(
            f"{source.name} has a sheet with only {filled:,} filled cells, but they reach row {height:,} and "
            f"column {width:,}. Delete the stray cell (Ctrl+End goes there), or save the posts as CSV."
        )


def _formulas_by_place(sheet: Any) -> dict[tuple[int, int], str]:
    sheet.reset_dimensions()  # some programs save a wrong size, which would hide rows
    every = (cell for row in sheet.iter_rows() for cell in row)
    cells = (
        c for c in every if c.data_type == "f" or (type(c.value) is int and abs(c.value) >= _LONG_NUMBER)
    )
    return {(cell.row, cell.column): _text(getattr(cell.value, "text", cell.value)) for cell in cells}


def _sheets_of_posts(source: Source) -> list[_Sheet]:
    """The sheets that name a text column; failing that, all that hold anything."""
    sheets = []
    for cells, formulas in _worksheets(source):
        rows = grid.rows_to_search(_rows(cells, formulas))
        found = grid.find_header(source, rows)
        line, header = found or grid.likeliest_header(rows)
        if not found and not grid.known_roles(source, header) and (invented := invented_header(source, rows)):
            line, header = 0, invented
        if header:
            width = max(len(row) for number, row in rows if number >= line)
            sheets.append(_Sheet(cells, formulas, rows, line, grid.padded(header, width), found is not None))
    named = [sheet for sheet in sheets if sheet.names_the_text]
    if named:
        return sorted(named, key=lambda sheet: not _has_body(sheet))
    # A cover sheet's few lines look like posts with no header.
    return sorted(sheets, key=lambda sheet: not sheet.header_line)


def _has_body(sheet: _Sheet) -> bool:
    return any(cells for line, cells in sheet.first_rows if line > sheet.header_line)


def _body(source: Source, sheet: _Sheet) -> Iterator[Row | BadRow]:
    def note_rounded(at: int) -> None:
        source.notify(
            f"column {at + 1} has numbers of over 15 digits, which were probably rounded when the workbook "
            "was saved. If they are ids, export them again as text."
        )

    for line, cells in islice(_rows(sheet.cells, sheet.formulas, note_rounded), sheet.header_line, None):
        if any(cell.strip() for cell in cells[len(sheet.header) :]):
            yield BadRow(line, "the row has a cell to the right of the header's last name", "\t".join(cells))
        elif cells or len(sheet.header) > 1:
            yield line, grid.padded(cells, len(sheet.header))


def _rows(
    cells: Any, formulas: dict[tuple[int, int], str], note_rounded: Callable[[int], None] | None = None
) -> Iterator[Row]:
    """A formula gives its saved result. One without a result stays as typed."""
    from python_calamine import CellError

    if cells.start is None:
        return
    # Calamine leaves out the empty columns on the left, and any formula with no result at an edge.
    left = [None] * cells.start[1]
    width = max([cells.end[1] + 1, *(column for _, column in formulas)])
    height = max([cells.end[0] + 1, *(line for line, _ in formulas)])
    rows = cells.iter_rows(preserve_errors=True, empty_as_none=True)
    for line in range(1, height + 1):
        values = left + next(rows, [])
        values += [None] * (width - len(values))
        for at, value in enumerate(values):
            if value is None or isinstance(value, CellError):
                values[at] = formulas.get((line, at + 1), value and value.value)
            elif type(value) is float and abs(value) >= _LONG_NUMBER:
                if (digits := formulas.get((line, at + 1), "")).lstrip("-").isdigit():
                    values[at] = digits
                elif note_rounded:
                    note_rounded(at)
        while values and values[-1] is None:
            values.pop()
        yield line, [_text(value) for value in values]


def _text(value: Any) -> str:
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f").removesuffix(".0")
    return cell_text(value) or ""
