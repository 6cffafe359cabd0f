"""Writes result tables, in the format that the file's extension names."""

import gzip
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import pyarrow as pa

from tweetsent_core.errors import UsageError
from tweetsent_core.io.arrays import to_arrow
from tweetsent_core.io.atomic import atomic_file, output_errors
from tweetsent_core.io.binary_writers import ParquetWriter, WorkbookWriter
from tweetsent_core.io.roles import unused_name
from tweetsent_core.io.text_writers import DelimitedWriter, JsonLinesWriter, TableWriter
from tweetsent_core.progress import log

_ByExtension = dict[str, Callable[[IO[bytes]], TableWriter]]
_TEXT_WRITERS: _ByExtension = {
    ".csv": DelimitedWriter,
    ".tsv": partial(DelimitedWriter, separator="\t"),
    ".jsonl": JsonLinesWriter,
    ".ndjson": JsonLinesWriter,
}
_WRITERS: _ByExtension = {**_TEXT_WRITERS, ".parquet": ParquetWriter, ".xlsx": WorkbookWriter}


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
        if name in new:
            names[position] = unused_name(f"{name}_input", {*names, *new})
            if warn:
                log.warning("The input already has a column '%s'. It is kept as '%s'.", name, names[position])
    return pa.Table.from_arrays([*table.columns, *map(to_arrow, new.values())], [*names, *new])
