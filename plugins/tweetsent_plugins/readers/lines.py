"""Plain text."""

from collections.abc import Iterator

import pyarrow as pa

from tweetsent.plugin import BadRow, Block, Reader, Source
from tweetsent_plugins.readers.grid import grid_blocks, text_schema


class LineReader(Reader):
    """Plain text with one post a line."""

    def schema(self, source: Source) -> pa.Schema:
        return text_schema(source, ["text"] if source.head else [])

    def blocks(self, source: Source, schema: pa.Schema, size: int) -> Iterator[Block | BadRow]:
        with source.open_text() as file:
            rows = ((number, [line.rstrip("\r\n")]) for number, line in enumerate(file, 1) if line.strip())
            yield from grid_blocks(source, ["text"], rows, size)
