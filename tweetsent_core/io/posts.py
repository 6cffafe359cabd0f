"""Reads posts from any mix of files, through the reader plugins, and sets bad rows aside."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.errors import InputError, UsageError, choices
from tweetsent_core.io.arrays import as_text, cell_text, filled_text, string_array, string_scalar, text_table
from tweetsent_core.io.columns import Column
from tweetsent_core.io.options import MAX_POST_CHARS, ROLES, ReadOptions, Spellings
from tweetsent_core.io.reader import BadRow, Block, Reader
from tweetsent_core.io.repair import repaired
from tweetsent_core.io.roles import NAMED_BY_FIRST_ROW, SCORED, SCORED_TEXT, FileRoles, find_roles, titled
from tweetsent_core.io.source import Source, input_errors, open_source
from tweetsent_core.io.times import parse_times, with_clock
from tweetsent_core.io.writers import table_writer
from tweetsent_core.progress import log
from tweetsent_core.registry import registry

Reject = Callable[[str, BadRow], None]
_REJECT_COLUMNS = ["file", "line", "reason", "content"]
LAST_RESORT_READER = "text"
_SAMPLE_ROWS = 1_000
_SAMPLE_CELLS = 100_000


@contextmanager
def rejecting(path: Path | None, inputs: Sequence[str | Path]) -> Iterator[Reject]:
    """Yield a function that takes a file's name and its bad row, and stops the run or saves the row."""
    if path is None:
        yield _stop
        return
    if str(path) == "-":
        raise UsageError("--rejects needs a file name, such as rejects.csv.")
    skipped = 0
    with table_writer(path, inputs, default_extension=".csv") as writer:

        def save(file: str, row: BadRow) -> None:
            nonlocal skipped
            skipped += 1
            cells = [file, str(row.line), row.reason, row.content]
            valid = [[cell.encode(errors="backslashreplace").decode()] for cell in cells]
            writer.write(text_table(dict(zip(_REJECT_COLUMNS, valid, strict=True))))

        writer.write(text_table(dict.fromkeys(_REJECT_COLUMNS, ())))
        yield save
    if skipped:
        log.warning("Skipped %d malformed row(s) and saved them to %s.", skipped, path)


def _stop(file: str, row: BadRow) -> None:
    raise InputError(
        f"{file}, line {row.line}: {row.reason}. Fix the row, or skip such rows with --rejects FILE."
    )


@dataclass
class PostBatch:
    """Consecutive posts: every input column as typed, and the repaired text to score for each row."""

    table: pa.Table
    text_array: pa.Array | pa.ChunkedArray
    columns: dict[str, str]
    # Files may name their columns differently, so each run of rows keeps its own file's roles.
    runs: list[tuple[int, FileRoles]]
    spellings: Spellings
    # The roles that a table of all the files would not show, or show otherwise.
    hidden: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.text_array)

    @cached_property
    def texts(self) -> list[str]:
        return list(self.text_array.to_pylist())

    def column(self, role: str) -> list[str] | None:
        """The role's values as text, "" where one is missing. None if no file has such a column."""
        if role not in ROLES:
            raise UsageError(f"There is no column role '{role}'. {choices(role, ROLES)}")
        for _, roles in self.runs:
            if role in roles.doubts:
                raise InputError(roles.doubts[role])
        return self.cells(lambda roles: roles.columns.get(role)) if role in self.columns else None

    def cells(self, column_of: Callable[[FileRoles], str | None]) -> list[str]:
        """Each row's text in the column that `column_of` names for its file, or "" if it names none."""
        values: list[str] = []
        for rows, roles in self.runs:
            name = column_of(roles)
            cells = None if name is None else filled_text(self.table[name].slice(len(values), rows))
            values += [""] * rows if cells is None else cells.to_pylist()
        return values

    def times(self, zone: str | None = None) -> list[str] | None:
        """Each post's ISO time in `zone` or UTC, or "". Each file has its own order of day and month."""
        if (typed := self.column("time")) is None:
            return None
        typed, times = self.with_clocks(typed), list[str]()
        for roles, runs in groupby(self.runs, key=lambda run: run[1]):
            values = typed[len(times) : len(times) + sum(rows for rows, _ in runs)]
            times += parse_times(values, self.spellings, roles.file, zone).astype(str).tolist()
        return ["" if time == "NaT" else time for time in times]

    def with_clocks(self, days: list[str]) -> list[str]:
        """The time column, joined with the time of day where a file has that in a column of its own."""
        pairs = zip(days, self.cells(lambda roles: roles.clock_column), strict=True)
        return [with_clock(day, clock, self.spellings) if clock else day for day, clock in pairs]


class _Input:
    """One file, with its reader, its columns and their roles."""

    def __init__(self, source: Source) -> None:
        self._source = source
        with input_errors(source.name):
            self._reader = choose_reader(source)
            self.schema = self._reader.schema(source)
        self.roles, self.has_text, self._has_bad_rows = FileRoles(), False, False
        if self.schema.names:
            may_lack_header = NAMED_BY_FIRST_ROW in (self.schema.metadata or {})
            self.roles = find_roles(
                source.name, self._sample(), source.options, source.spellings, may_lack_header
            )

    def read(self, size: int, reject: Reject) -> Iterator[tuple[pa.Table, pa.Array]]:
        """Up to `size` rows at a time, with their repaired texts."""
        for block in self._blocks(size):
            if isinstance(block, BadRow):
                self._has_bad_rows = True
                reject(self._source.name, block)
            elif (table := block.table).num_rows:
                texts = texts_of(table, self.roles)
                if pc.max(pc.binary_length(texts)).as_py() > MAX_POST_CHARS:
                    table, texts = _without_long_posts(self._source.name, block, texts.to_pylist(), reject)
                if len(texts):
                    self.has_text = self.has_text or pc.max(pc.binary_length(texts)).as_py() > 0
                    yield table, repaired(texts)

    def _blocks(self, size: int) -> Iterator[Block | BadRow]:
        with input_errors(self._source.name):
            yield from self._reader.blocks(self._source, self.schema, size)

    def _sample(self) -> dict[str, Column]:
        blocks = self._blocks(min(_SAMPLE_ROWS, _SAMPLE_CELLS // (len(self.schema) or 1)))
        table = _conform(next((b.table for b in blocks if isinstance(b, Block)), pa.table({})), self.schema)
        cells = {name: filled_text(table[name]).to_pylist() for name in self.schema.names}
        return {name: Column(name, cells[name], self._source.spellings) for name in cells}

    def unread(self) -> str | None:
        """What to say if the file holds something and yet gave no text."""
        has_prose = not self.has_text and any(column.length > 2 for column in self._sample().values())
        if self.has_text or not (has_prose or self._has_bad_rows or self._source.notices):
            return None
        return (
            f"No post was read from {self._source.name} ({self.roles.summary()}). Its rows are malformed, "
            "are left out or have no text. If another column has the posts, name it with --text-column."
        )


def post_batches(
    paths: Sequence[str | Path], options: ReadOptions, spellings: Spellings, batch_rows: int
) -> Iterator[PostBatch]:
    """At least one batch, all with the same columns. A batch never spans files. "-" is standard input."""
    if not paths:
        raise UsageError("Name at least one file of posts, or - for standard input.")
    if batch_rows < 1:
        raise UsageError("A batch needs at least one row.")
    with ExitStack() as cleanup:
        reject = cleanup.enter_context(rejecting(options.rejects, paths))
        inputs = [_Input(open_source(path, options, spellings, cleanup)) for path in paths]
        schema = _shared_schema([file.schema for file in inputs])
        columns = {role: name for file in reversed(inputs) for role, name in file.roles.columns.items()}
        found = [file.roles for file in inputs if file.schema.names]
        for summary, files in groupby(found, key=FileRoles.summary):
            first, *rest = files
            level = logging.WARNING if first.is_guess or first.unread else logging.INFO
            log.log(level, "Columns of %s%s: %s.", first.file, f" and {len(rest)} more" * bool(rest), summary)
        hidden = tuple(role for role in SCORED if _is_hidden(role, found))
        is_empty = True
        for file in inputs:
            for table, texts in file.read(batch_rows, reject):
                is_empty = False
                runs = [(len(texts), file.roles)]
                yield PostBatch(_conform(table, schema), texts, columns, runs, spellings, hidden)
        for unread in filter(None, (file.unread() for file in inputs)):
            if not any(file.has_text for file in inputs):
                raise InputError(unread)
            log.warning(unread)
        if is_empty:
            table = _conform(pa.table({}), schema)
            runs = [(0, file.roles) for file in inputs]
            yield PostBatch(table, string_array([]), columns or {"text": "text"}, runs, spellings)


def _is_hidden(role: str, files: list[FileRoles]) -> bool:
    if role != "text":
        return len({roles.columns[role] for roles in files if role in roles.columns}) > 1
    texts = {(roles.title_column, *roles.text_columns) for roles in files}
    return len(texts) > 1 or any(roles.by_default for roles in files)


def joined(batches: Sequence[PostBatch]) -> PostBatch:
    return PostBatch(
        pa.concat_tables([batch.table for batch in batches]),
        pa.chunked_array([batch.text_array for batch in batches]),
        batches[0].columns,
        [run for batch in batches for run in batch.runs],
        batches[0].spellings,
        batches[0].hidden,
    )


def choose_reader(source: Source) -> Reader:
    """By --format, else by extension, else by content."""
    plugins = registry()
    if source.options.format:
        return plugins.create(Reader, source.options.format)
    readers = {name: plugins.create(Reader, name) for name in plugins.names(Reader.kind)}
    claimed = [name for name, reader in readers.items() if source.extension in reader.extensions]
    claimed = claimed or [name for name, reader in readers.items() if reader.recognises(source)]
    if len(claimed) > 1:
        raise InputError(f"{source.name} could be {' or '.join(claimed)}. Choose one with --format.")
    return readers[claimed[0] if claimed else LAST_RESORT_READER]


def texts_of(table: pa.Table, roles: FileRoles) -> pa.Array:
    texts = filled_text(table[roles.text_columns[0]])
    for name in roles.text_columns[1:]:
        texts = pc.if_else(pc.equal(texts, string_scalar("")), filled_text(table[name]), texts)
    if roles.text_columns[0] == SCORED_TEXT and "prediction_lang" in table.column_names:
        # A post that was empty when it was predicted takes no other column's text.
        was_empty = pc.equal(filled_text(table["prediction_lang"]), string_scalar(""))
        texts = pc.if_else(was_empty, filled_text(table[SCORED_TEXT]), texts)
    if roles.title_column is not None:
        titles = filled_text(table[roles.title_column]).to_pylist()
        return string_array(list(map(titled, titles, texts.to_pylist())))
    # A copy, because a slice would be sent to a worker with all that it was cut from.
    return pa.concat_arrays(texts.chunks)


def _without_long_posts(
    name: str, block: Block, texts: list[str], reject: Reject
) -> tuple[pa.Table, pa.Array]:
    for row, text in enumerate(texts):
        if len(text) > MAX_POST_CHARS:
            reason = f"the post has {len(text):,} characters and the limit is {MAX_POST_CHARS:,}"
            content = cell_text(block.table.slice(row, 1).to_pylist()[0]) or ""
            reject(name, BadRow(block.lines[row], reason, content))
    fits = [len(text) <= MAX_POST_CHARS for text in texts]
    return block.table.filter(fits), string_array([text for text in texts if len(text) <= MAX_POST_CHARS])


def _shared_schema(schemas: list[pa.Schema]) -> pa.Schema:
    """Every file's columns. One whose type differs between files is text."""
    types: dict[str, pa.DataType] = {}
    for schema in schemas:
        for column in schema:
            if types.setdefault(column.name, column.type) != column.type:
                types[column.name] = pa.string()
    return pa.schema(types or {"text": pa.string()})


def _conform(table: pa.Table, schema: pa.Schema) -> pa.Table:
    present = dict(zip(table.column_names, table.columns, strict=True))
    columns = []
    for wanted in schema:
        column = present[wanted.name] if wanted.name in present else pa.nulls(table.num_rows, wanted.type)
        columns.append(column if column.type == wanted.type else as_text(column))
    return pa.Table.from_arrays(columns, schema=schema)
