"""Tells a table whose first row is a post from one whose header we don't know, and names its columns."""

import re
from collections.abc import Sequence

from tweetsent.plugin import Source
from tweetsent_plugins.readers.grid import Row, filled, known_roles, padded

_SENTENCE_WORDS = 3
_CLOCK = re.compile(r"\d:\d\d")
_LONGEST_TIME = 35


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
    columns = list(zip(first, *others, strict=True))
    words = [sum(map(_words, column)) for column in columns]
    text_at = words.index(max(words))
    beside = columns[:text_at] + columns[text_at + 1 :]
    is_only_text = sum(2 * count > words[text_at] for count in words) == 1
    is_sentence = _words(first[text_at]) >= _SENTENCE_WORDS and not first[text_at].istitle()
    if not is_only_text or not is_sentence or (beside and not any(map(_starts_with_data, beside))):
        return None
    names[text_at] = "text"
    return names


def _words(cell: str) -> int:
    if len(cell) <= _LONGEST_TIME and _CLOCK.search(cell):
        return 0
    return sum(any(map(str.isalpha, word)) for word in cell.split())


def _starts_with_data(column: Sequence[str]) -> bool:
    """A name is no number or date, and doesn't come again below as a label does."""
    first = column[0].strip()
    return first.lstrip("-")[:1].isdigit() or (first != "" and column[0] in column[1:])
