"""What CSV files and worksheets share: title rows, a header, blank rows and repeated headers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, dropwhile, islice

import pyarrow as pa

from tweetsent.plugin import (
    NAMED_BY_FIRST_ROW,
    ROLES,
    UNDECODED,
    BadRow,
    Block,
    Column,
    InputError,
    Source,
    candidates,
    check_width,
    is_datum,
    likeliest,
    name_key,
    string_array,
    text_candidates,
    unique_names,
    word_count,
)

Row = tuple[int, list[str]]  # the line where it starts, and its cells
_HEADER_SEARCH_ROWS = 30
_FEW_COLUMNS = 3
_NOTE_MARKS = ("# ", "sep=")
_SENTENCE_WORDS = 3
_MOST_SUBHEADERS = 2


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]


def known_roles(source: Source, cells: Sequence[str]) -> int:
    return sum(bool(candidates(role, cells, source.spellings)) for role in ROLES)


def rows_to_search(rows: Iterable[Row]) -> list[Row]:
    return list(islice(dropwhile(lambda row: not filled(row[1]), rows), _HEADER_SEARCH_ROWS))


def find_header(source: Source, rows: Sequence[Row]) -> Row | None:
    """The row that names a text column and has only titles above it."""
    header: Row | None = None
    widest_above, text_column = 0, source.options.text_column
    for position, (line, cells) in enumerate(rows):
        follows_gap = position > 0 and not filled(rows[position - 1][1])
        stands_out = filled(cells) > widest_above or (
            follows_gap and (widest_above < 2 or known_roles(source, cells) > 1)
        )
        is_data = widest_above > 0 and any(cell.isdigit() for cell in cells)
        # A survey's second header row has each question's wording.
        stands_out |= header is None and position <= _MOST_SUBHEADERS and text_column in cells
        if stands_out and not is_data and (names := candidates("text", cells, source.spellings, text_column)):
            if filled(cells) > 1 and (header is None or _heads(source, cells, rows[position + 1 :])):
                return line, cells
            if header is None:
                header = line, cells
                # Another lone name, such as "Tweets", may yet turn out to be a title.
                if names[0] == text_column or names[0].lower() == "text":
                    break
        if cells and not cells[0].startswith(_NOTE_MARKS):
            widest_above = max(widest_above, filled(cells))
    return header


def likeliest_header(rows: Sequence[Row]) -> Row:
    """Where no row names the text: the first that is about as full as any."""
    widest = max((filled(cells) for _, cells in rows), default=0)
    return next((row for row in rows if 2 * filled(row[1]) > widest), (0, []))


def _heads(source: Source, cells: list[str], below: Sequence[Row]) -> bool:
    widths = {len(row) for _, row in below if filled(row)}
    return known_roles(source, cells) > 1 or widths == {len(cells)}


def text_schema(source: Source, header: Sequence[str]) -> pa.Schema:
    check_width(source, len(header))
    return pa.schema([(name, pa.string()) for name in _column_names(header)], {NAMED_BY_FIRST_ROW: b""})


def note_header(source: Source, header_line: int, above: Iterable[Sequence[str]]) -> None:
    if not header_line:
        source.notify("it has no header, so its first row is read as a post, unless --text-column names it.")
    elif any(map(filled, above)):
        source.notify(f"the header is on line {header_line}. What is above it is left out.")


def grid_blocks(
    source: Source, header: list[str], rows: Iterable[Row | BadRow], size: int
) -> Iterator[Block | BadRow]:
    """The rows below the header, less blank ones and repeats of the header."""
    width = len(header)
    keys = [name_key(name) for name in header]
    # Only a row with a column's name for its text can be a header, and most posts are too long for that.
    text_at = next(
        map(header.index, text_candidates(header, source.spellings, source.options.text_column)), 0
    )
    longest_name = 2 * max(map(len, header), default=0) + 4
    lines: list[int] = []
    cells_in_order: list[str] = []
    rows = _without_subheaders(source, width, iter(rows))
    for row in _without_footer(source, rows) if width >= _FEW_COLUMNS else rows:
        if isinstance(row, BadRow):
            yield row
            continue
        line, cells = row
        # With one column, the header's own word is a post like any other.
        is_short = len(cells) == width > 1 and len(cells[text_at]) <= longest_name
        if is_short and name_key(cells[text_at]) in keys and _repeats_header(source, row, keys):
            continue
        # With one column, an empty cell is an empty post, and no blank row.
        if len(cells) != width or (width > 1 and not cells[0].strip()):
            if not filled(cells):
                continue
            if any(cells[width:]) or any(header[len(cells) :]):
                reason = (
                    f"the row has {len(cells)} cell(s) but the header has {width} "
                    "(a post that holds the separator or a line break needs double quotes around it)"
                )
                yield BadRow(line, reason, ",".join(cells))
                continue
            cells = padded(cells, width)
        lines.append(line)
        cells_in_order += cells
        if len(lines) == size:
            yield from _block(source, header, lines, cells_in_order)
            lines, cells_in_order = [], []
    if lines:
        yield from _block(source, header, lines, cells_in_order)


def _without_subheaders(source: Source, width: int, rows: Iterator[Row | BadRow]) -> Iterator[Row | BadRow]:
    """Survey tools put the questions, and more, in rows of their own below the names."""
    first, spellings = list(islice(rows, _HEADER_SEARCH_ROWS)), source.spellings
    table = [(row[0], padded(row[1], width)) for row in first if not isinstance(row, BadRow)]
    table = [row for row in table if filled(row[1]) and width > 1]
    below = [cells for _, cells in table[_MOST_SUBHEADERS:] or table[-1:]]
    marks, above = tuple(map(name_key, spellings["subheader"])), list[Row]()
    for number, (_, cells) in enumerate(table[:_MOST_SUBHEADERS], 1):
        if any(is_datum(cell, spellings) for cell in cells):
            break
        # Over numbers and times, such a row has a question or a name.
        over = compress(cells, (Column("", each, spellings).holds_data for each in zip(*below, strict=True)))
        has_name = any("?" in cell or Column(cell, (), spellings).says("id", "time_word") for cell in over)
        if has_name or any(name_key(cell).startswith(marks) for cell in cells):
            above = table[:number]
    if above:
        source.notify(f"the header goes on to line {above[-1][0]}. The posts start below it.")
        first = [row for row in first if row[0] not in dict(above)]
    return chain(first, rows)


def _without_footer(source: Source, rows: Iterator[Row | BadRow]) -> Iterator[Row | BadRow]:
    """A note or a signature: the last few rows, of one cell each, parted from a full row by a blank one."""
    last, held = list[str](), list[Row]()
    for row in rows:
        if not isinstance(row, BadRow):
            if (held or not any(row[1])) and filled(row[1]) <= 1 and len(held) < _HEADER_SEARCH_ROWS:
                held.append(row)
                continue
            last = row[1]
        if held:
            yield from held
            held.clear()
        yield row
    if filled(last) < _FEW_COLUMNS:
        yield from held
    elif notes := [line for line, cells in held if filled(cells)]:
        source.notify(f"the table ends before line {notes[0]}. The note below it is left out.")


def _repeats_header(source: Source, row: Row, keys: list[str]) -> bool:
    """An appended export brings its header. Since then, the first may have been respelt or gained a name."""
    line, cells = row
    found = [name_key(cell) for cell in cells]
    allowed = int(filled(keys) > _FEW_COLUMNS)
    if sum(key != wanted for key, wanted in zip(found, keys, strict=True)) <= allowed:
        return True
    if filled(keys) > 1 and (Counter(keys) - Counter(found)).total() <= allowed:
        raise InputError(
            f"{source.name}, line {line}: another header starts here, with its columns in another order. "
            "Save that part as a file of its own, and name both files."
        )
    return False


def _column_names(header: Sequence[str]) -> list[str]:
    return unique_names([UNDECODED.sub("\ufffd", name) for name in header])


def _block(source: Source, header: list[str], lines: list[int], cells: list[str]) -> Iterator[Block | BadRow]:
    width = len(header)
    try:
        columns = [string_array(cells[column::width]) for column in range(width)]
    except UnicodeEncodeError:
        rows = {line: cells[n * width : (n + 1) * width] for n, line in enumerate(lines)}
        for line in lines:
            if UNDECODED.search(content := ",".join(rows[line])):
                yield BadRow(line, source.undecodable(), content)
                del rows[line]
        lines = list(rows)
        columns = [string_array([row[column] for row in rows.values()]) for column in range(width)]
    yield Block(lines, pa.Table.from_arrays(columns, _column_names(header)))


def invented_header(source: Source, rows: Sequence[Row]) -> list[str] | None:
    """`text` and numbered names, or None if the first row could be a header."""
    if not (table := [cells for _, cells in rows if filled(cells)]):
        return None
    width, text_column = max(map(len, table)), source.options.text_column
    names = [f"column_{number}" for number in range(1, width + 1)]
    if text_column in names:
        return names
    first, *others = [padded(cells, width) for cells in table]
    if text_column not in (None, "text") or known_roles(source, first):
        return None
    cells = zip(first, *others, strict=True)
    columns = [Column(name, column, source.spellings) for name, column in zip(names, cells, strict=True)]
    texts = likeliest("text", columns) or columns[: width == 1]
    beside = [column for column in columns if column.values and column not in texts]
    # A name is no number or date, and doesn't come again below as a label does.
    data = [is_datum(column.cells[0], source.spellings) for column in beside if column.holds_data]
    is_repeated = any(column.cells[0].strip() and column.cells[0] in column.cells[1:] for column in beside)
    is_like_the_rest = 2 * sum(data) >= len(data) if data else is_repeated or len(beside + texts) == 1
    is_sure = any(column.holds_times for column in beside) or any(
        _is_sentence(text.cells[0]) for text in texts
    )
    if not (texts and is_like_the_rest and is_sure):
        return None
    if len(texts) == 1:
        names[columns.index(texts[0])] = "text"
    return names


def _is_sentence(cell: str) -> bool:
    return max(len(cell.split()), word_count(cell)) >= _SENTENCE_WORDS and not cell.istitle()
