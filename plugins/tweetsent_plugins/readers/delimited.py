"""CSV and its relatives, also from programs that quote their cells wrongly."""

import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec, module_from_spec
from itertools import islice, tee
from typing import Any, ClassVar

import pyarrow as pa

from tweetsent.plugin import HEAD_BYTES, MAX_CELL_CHARS, BadRow, Block, Reader, Source
from tweetsent_plugins.readers import grid
from tweetsent_plugins.readers.grid import Row, invented_header
from tweetsent_plugins.readers.json_files import JSON_START
from tweetsent_plugins.readers.plain_text import MESSAGE_START

# With one column nothing separates cells, so an unquoted comma is part of the post.
NO_SEPARATOR = "\ud800"
_LINES_KEPT = 10_000
_STRAY_QUOTES = "some posts have stray double quotes, which are read as text."
_DIGIT = re.compile(r"\d")


def _own_parser() -> Any:
    """A second instance of the `csv` module's engine, whose limit on a cell's size is ours alone."""
    spec: Any = find_spec("_csv")
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(MAX_CELL_CHARS)
    return module


csv = _own_parser()


@dataclass(frozen=True)
class Layout:
    separator: str
    quoted: bool
    header_line: int = 0  # 0 where the file has none
    header: tuple[str, ...] = ()
    names_the_text: bool = False
    spaced: bool = False  # a space follows each separator

    def parse(self, lines: Iterable[str], strict: bool = True) -> Any:
        quoting = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.separator, quoting=quoting, skipinitialspace=self.spaced, strict=strict
        )

    def first_rows(self, source: Source) -> list[Row]:
        return grid.rows_to_search(self._lenient_rows(source.head))

    def _lenient_rows(self, text: str) -> Iterator[Row]:
        parser, line = self.parse(io.StringIO(text, newline=""), strict=False), 1
        for cells in parser:
            yield line, cells
            line = parser.line_num + 1


class DelimitedReader(Reader):
    """A table separated by commas, semicolons, tabs or bars."""

    extensions: ClassVar[tuple[str, ...]] = (".csv",)
    separators: ClassVar[str] = ",\t;|"
    quoted: ClassVar[bool] = True

    def recognises(self, source: Source) -> bool:
        """It takes a clear header, since a line of plain text can hold a comma and the word "tweet"."""
        if type(self) is not DelimitedReader or source.is_binary or JSON_START.match(source.head):
            return False
        if MESSAGE_START.match(source.head):
            return False
        layout = self._layout_with_header(source)
        rows = [cells for line, cells in layout.first_rows(source) if line > layout.header_line and cells]
        is_regular = len(rows) > 0 and all(len(cells) == len(layout.header) for cells in rows)
        if source.options.text_column not in (None, "text"):
            return True
        if len(layout.header) == 1:
            return layout.names_the_text and layout.header_line == 1 and source.extension != ".txt"
        if layout.names_the_text:
            return is_regular or grid.known_roles(source, layout.header) > 1
        return is_regular and (layout.separator == "\t" or grid.known_roles(source, layout.header) > 0)

    def schema(self, source: Source) -> pa.Schema:
        return grid.text_schema(source, self._layout(source).header)

    def blocks(self, source: Source, schema: pa.Schema, size: int) -> Iterator[Block | BadRow]:
        layout = self._layout(source)
        if not layout.header:
            return
        above = [cells for line, cells in layout.first_rows(source) if line < layout.header_line]
        grid.note_header(source, layout.header_line, above)
        if layout.quoted != self.quoted:
            source.notify("it doesn't quote its cells, so its double quotes are read as text.")
        with source.open_text() as file, source.open_text() as second_look:
            originals = _Originals(second_look, layout)
            for block in grid.grid_blocks(source, list(layout.header), _rows(source, file, layout), size):
                yield originals.restore(block) if isinstance(block, BadRow) else block

    def _layout(self, source: Source) -> Layout:
        layout = self._layout_with_header(source)
        if layout.header and not layout.names_the_text and not grid.known_roles(source, layout.header):
            layouts = (Layout(separator, self.quoted) for separator in self.separators)
            bare = next((each for each in layouts if _has_columns(each.first_rows(source))), None)
            widths = [len(cells) for _, cells in layout.first_rows(source) if cells]
            if layout.spaced and len(widths) > 2 and min(widths) == max(widths) > 2:
                bare = replace(layout, header_line=0, header=())
            bare = bare or Layout(NO_SEPARATOR, self.quoted)
            if _never_quotes(source, replace(layout, separator=bare.separator)):
                bare = replace(bare, quoted=False)
            if header := invented_header(source, bare.first_rows(source)):
                return replace(bare, header=tuple(header))
        return layout

    def _layout_with_header(self, source: Source) -> Layout:
        layouts = []
        for separator in self.separators:
            layout = Layout(separator, self.quoted)
            rows = layout.first_rows(source)
            header = grid.find_header(source, rows)
            line, cells = header or grid.likeliest_header(rows)
            layouts.append(Layout(separator, self.quoted, line, tuple(cells), header is not None))
        best = max(layouts, key=lambda layout: _plausibility(source, layout))
        if len(best.header) == 1:
            best = replace(best, separator=NO_SEPARATOR)
        elif best.header and all(name.startswith(" ") for name in best.header[1:]):
            best = replace(best, spaced=True)
            respaced = dict(best.first_rows(source)).get(best.header_line, best.header)
            best = replace(best, header=tuple(respaced))
        if best.header and _never_quotes(source, best):
            best = replace(best, quoted=False)
        return best


class TabReader(DelimitedReader):
    """A table separated by tabs."""

    extensions = (".tsv", ".tab")
    separators = "\t,;|"


class UnquotedTabReader(DelimitedReader):
    """A tab-separated table in which a double quote is an ordinary character."""

    extensions = ()
    separators = "\t"
    quoted = False


def _plausibility(source: Source, layout: Layout) -> tuple[int, ...]:
    if layout.names_the_text:
        return 1, grid.filled(layout.header) > 1, -layout.header_line, len(layout.header)
    rows = [cells for line, cells in layout.first_rows(source) if line > layout.header_line and cells]
    is_table = len(layout.header) > 1 and 2 * sum(len(cells) == len(layout.header) for cells in rows) > len(
        rows
    )
    return 0, grid.known_roles(source, layout.header), is_table, -layout.header_line, len(layout.header)


def _has_columns(rows: list[Row]) -> bool:
    """In a list of posts few lines hold the separator, or a space follows it."""
    parted = [any(not cell.startswith(" ") for cell in cells[1:]) for _, cells in rows if grid.filled(cells)]
    return 2 * sum(parted) > len(parted)


def _never_quotes(source: Source, layout: Layout) -> bool:
    """Many programs never quote TSV. Then each line is a whole row, and parsing quotes fails."""
    lines = list(io.StringIO(source.head, newline=""))[layout.header_line - 1 :]
    if len(source.head_bytes) == HEAD_BYTES:
        lines.pop()
    if layout.separator != "\t" or any(
        line.count("\t") != len(layout.header) - 1 for line in lines if line.strip()
    ):
        return False
    try:
        deque(layout.parse(lines), 0)
    except csv.Error:
        return True
    return False


def _rows(source: Source, file: Iterable[str], layout: Layout) -> Iterator[Row | BadRow]:
    """The rows below the header. After a broken quote, reading starts again on that row's second line."""
    width = len(layout.header)
    joined_rows = JoinedRows(layout.separator, width, [cells for _, cells in layout.first_rows(source)[1:]])
    behind_line = line = max(layout.header_line, 1)
    # `behind` trails the parser, so that it can go back.
    behind, ahead = tee(islice(file, line - 1, None))
    if layout.header_line:
        parser = layout.parse(ahead, strict=False)
        next(parser)
        line += parser.line_num
    while True:
        parser, first_line = layout.parse(ahead), line
        try:
            for cells in parser:
                start, line = line, first_line + parser.line_num
                if line - start > 1 or line - behind_line > _LINES_KEPT:
                    lines = list(islice(behind, start - behind_line, line - behind_line))
                    behind_line = line
                    if len(lines) > 1 and (rows := joined_rows.parted(start, lines, cells)):
                        source.notify(_STRAY_QUOTES)
                        yield from rows
                        continue
                yield start, cells
            return
        except csv.Error as error:
            content = next(islice(behind, line - behind_line, None)).rstrip("\r\n")
            if len(content) <= MAX_CELL_CHARS and (cells := loose_cells(content, layout.separator, width)):
                source.notify(_STRAY_QUOTES)
                yield line, cells
            else:
                yield BadRow(line, _explain(error), content)
            behind_line = line = line + 1
            behind, ahead = tee(behind)


def _explain(error: Exception) -> str:
    if "field limit" in str(error):
        return f"a cell is longer than {MAX_CELL_CHARS:,} characters, or its double quote is never closed"
    return (
        "a cell opens with a double quote but doesn't end with one (double any quote inside a cell; "
        "for a file that never quotes, use --format tsv-unquoted or --format text)"
    )


class _Originals:
    """Finds a bad row's own lines again, so that the rejects file has it as typed."""

    def __init__(self, file: Iterable[str], layout: Layout) -> None:
        self._lines = iter(file)
        self._next_line = 1
        self._layout = layout

    def restore(self, row: BadRow) -> BadRow:
        if row.line < self._next_line:
            return row
        deque(islice(self._lines, row.line - self._next_line), 0)
        self._lines, for_parser = tee(self._lines)
        parser, length = self._layout.parse(for_parser), 1
        with suppress(csv.Error):
            next(parser)
            length = parser.line_num
        self._next_line = row.line + length
        return row._replace(content="".join(islice(self._lines, length)).rstrip("\r\n"))


def loose_cells(line: str, separator: str, width: int) -> list[str] | None:
    """The line as a whole row, if it is one. Only quotes at both ends of a cell are not text."""
    mark = re.escape(separator)
    cell = re.compile(rf'"(.*?)"(?={mark}|$)|[^{mark}]*')
    line, position, cells = line.rstrip("\r\n"), 0, list[str]()
    while len(cells) < width and position <= len(line) and (found := cell.match(line, position)):
        cells.append(found[0] if found[1] is None else found[1].replace('""', '"'))
        position = found.end() + 1
    return cells if len(cells) == width and position > len(line) else None


class JoinedRows:
    """A post that opens with a quote and a later one that ends with one look like a cell of many lines."""

    def __init__(self, separator: str, width: int, examples: Sequence[list[str]]) -> None:
        self._separator = separator
        self._width = width
        self._usual = {(at, _shape(cell)) for cells in examples for at, cell in enumerate(cells)}
        shapes = Counter(at for at, _ in self._usual)
        self._of_few_values = {at for at, count in shapes.items() if 2 * count <= len(examples)}
        # Only a program that quotes its cells can have put the separator in one.
        self._is_quoted = any(separator in cell and "\n" not in cell for cells in examples for cell in cells)

    def parted(self, first_line: int, lines: list[str], joined: list[str]) -> list[tuple[int, list[str]]]:
        """The rows, if each line is a whole one and resembles the file's others. Otherwise none."""
        if self._is_quoted:
            return []
        rows = []
        for number, line in enumerate(lines, first_line):
            if line.strip():
                if self._separator not in line or not (
                    row := loose_cells(line, self._separator, self._width)
                ):
                    return []
                rows.append((number, row))
        quoted = next(at for at, cell in enumerate(joined) if "\n" in cell or "\r" in cell)
        first, last = rows[0][1], rows[-1][1]
        if self._may_be_prose(first, last, quoted + 1) and not self._resembles(first, last, quoted):
            return []  # the post's own comma, on its first line
        alike = sum(self._resembles(cells, first, quoted) for _, cells in rows[1:])
        return rows if 2 * alike >= len(rows) else []

    def _may_be_prose(self, first: list[str], last: list[str], at: int) -> bool:
        """Not a lone word like the last line's, in a column that takes any word, as one of names does."""
        if self._separator == "\t" or at == self._width:
            return False
        cell = first[at]
        return not cell or " " in cell or _kind(cell) != _kind(last[at]) or at in self._of_few_values

    def _resembles(self, cells: list[str], first: list[str], quoted: int) -> bool:
        others = [(at, _shape(cell)) for at, cell in enumerate(cells) if at != quoted and cell.strip()]
        if self._separator == "\t":  # posts hardly ever hold one, so any word is like any other
            return any(_kind(shape) == _kind(first[at]) for at, shape in others)
        if quoted > 0 and (cells[quoted][:1].isdigit() or cells[quoted].startswith(" ")):
            return False  # the post's own comma, as in "1,000" or "1, 2"
        return any((at, shape) in self._usual or shape == _shape(first[at]) for at, shape in others)


def _shape(cell: str) -> str:
    return _DIGIT.sub("0", cell)


def _kind(cell: str) -> tuple[bool, bool]:
    return cell[:1].isdigit(), cell[:1].isalpha()
