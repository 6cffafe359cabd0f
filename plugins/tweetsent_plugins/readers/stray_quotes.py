"""Reads the lines of a program that doesn't double the quotes in a post, or never quotes at all."""

import re
from collections import Counter
from collections.abc import Sequence

_DIGIT = re.compile(r"\d")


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
