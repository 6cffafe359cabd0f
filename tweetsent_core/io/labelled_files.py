"""Finds the labels in a file that an output is about to replace."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.errors import InputError
from tweetsent_core.io.arrays import filled_text
from tweetsent_core.io.options import DEFAULT_OPTIONS, Spellings
from tweetsent_core.io.reader import Block, Reader
from tweetsent_core.io.roles import name_key
from tweetsent_core.io.source import Source, input_errors
from tweetsent_core.registry import registry

LABEL_NAMES = ("label", "sentiment")
# The three sentiments, shortened or with any language's ending.
SENTIMENT = re.compile(r"(neg|pos|ne[ut])([ai]ti\w\w?|t?r\w\w?)?")
# A command adds these after its input's columns.
RESULT_COLUMN = re.compile(r"(?s:.*_)?prediction_lang|normalized")
SHARES_COLUMNS = {"label", "share", "low", "high"}
ROWS_AT_ONCE = 2_000


class LabelledFile:
    """A column holds labels if its name or its first values say so. A file that is no table has none."""

    def __init__(self, path: Path) -> None:
        spellings = Spellings((name, [name]) for name in ("text", *LABEL_NAMES))
        self._source = Source(str(path), path, DEFAULT_OPTIONS, spellings)
        first = next(self._tables(), pa.table({}))
        names = [] if set(first.column_names) >= SHARES_COLUMNS else first.column_names
        ours = {name.removesuffix("_lang") for name in names if "_prediction_lang" in name}
        self.columns = [
            n for n in names if not (n in ours or n.startswith("prediction")) and _is_labels(n, first[n])
        ]
        added_from = next((at for at, name in enumerate(names) if RESULT_COLUMN.fullmatch(name)), 0)
        self.are_passed_on = all(names.index(name) < added_from for name in self.columns)
        """Whether this is a command's result, whose label columns were its input's."""

    def labels(self) -> Counter[str]:
        labels = Counter[str]()
        for table in (self._label_columns() or self._tables()) if self.columns else ():
            for name in self.columns:
                labels += _filled(table[name])
        return labels

    def _label_columns(self) -> list[pa.Table]:
        """Of a result that is still plain CSV, where Arrow's parser is many times quicker. Else empty."""
        from pyarrow import csv

        if self.are_passed_on and self._source.path.suffix == ".csv":
            wanted = dict.fromkeys(self.columns, pa.string())
            convert = csv.ConvertOptions(include_columns=self.columns, column_types=wanted)
            with suppress(pa.ArrowException):  # as after a spreadsheet saved it with another separator
                return [
                    csv.read_csv(self._source.path, None, csv.ParseOptions(newlines_in_values=True), convert)
                ]
        return []

    def _tables(self) -> Iterator[pa.Table]:
        source, readers = self._source, (registry().create(Reader, n) for n in registry().names(Reader.kind))
        try:
            with input_errors(source.name):
                reader = next((each for each in readers if source.extension in each.extensions), None)
                # Nobody types into a result in JSON, whose columns take long to find.
                is_json_result = reader and re.match(
                    rb'\{.*(prediction_lang|"normalized)":', source.head_bytes
                )
                if reader and not is_json_result:
                    blocks = reader.blocks(source, reader.schema(source), ROWS_AT_ONCE)
                    yield from (block.table for block in blocks if isinstance(block, Block))
        except InputError:
            return


def _is_labels(name: str, column: pa.ChunkedArray) -> bool:
    if name_key(name) in LABEL_NAMES:
        return True
    cells = _filled(column) if pa.types.is_string(column.type) else Counter()
    return 2 * sum(count for cell, count in cells.items() if SENTIMENT.fullmatch(cell)) > cells.total()


def _filled(column: pa.ChunkedArray) -> Counter[str]:
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(filled_text(column), 0, 50)))
    return Counter(filter(None, cells.to_pylist()))
