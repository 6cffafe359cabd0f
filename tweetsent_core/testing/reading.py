"""Checks a reader on a file in its format."""

from pathlib import Path
from typing import Any

from tweetsent_core.errors import UsageError
from tweetsent_core.io.options import ReadOptions
from tweetsent_core.io.reader import Block, Reader
from tweetsent_core.io.source import Source
from tweetsent_core.packs.spellings import installed_spellings
from tweetsent_core.testing.requirements import require


def check_reader(reader: Reader, file: str | Path | None) -> None:
    if file is None:
        raise UsageError("A reader is checked on a file in its format. Pass file=, with two rows or more.")
    file = Path(file)
    is_dotted = all(ending.startswith(".") and ending == ending.lower() for ending in reader.extensions)
    require(is_dotted, "Its extensions must be a tuple of lower-case endings, such as ('.csv',).")
    if not file.is_file():
        raise UsageError(f"There is no file {file} to check the reader on.")
    source = Source(str(file), file, ReadOptions(), installed_spellings())
    schema = reader.schema(source)

    def read(size: int) -> list[tuple[int, Any]]:
        blocks = [block for block in reader.blocks(source, schema, size) if isinstance(block, Block)]
        for lines, table in blocks:
            require(table.schema.names == schema.names, "Every block must have the schema's columns.")
            require(
                len(lines) == table.num_rows <= size, "A block has at most `size` rows, each with a line."
            )
        return [pair for lines, table in blocks for pair in zip(lines, table.to_pylist(), strict=True)]

    rows = read(1000)
    require(rows, f"It read no row from {file}. It must be able to read a file more than once.")
    require(read(1) == rows, "It must read the same rows every time, whatever the size of a block.")
    require(min(line for line, _ in rows) >= 1, "Lines are counted from 1.")
