"""Plain text: a post on each line, or a WhatsApp chat."""

import re
from collections.abc import Iterator

import pyarrow as pa

from tweetsent.plugin import BadRow, Block, Reader, Record, Source
from tweetsent_plugins.readers.grid import grid_blocks, text_schema

_DATE = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?"
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:[^\W\d]|[.\s]){0,16}?"
_STAMP = rf"{_DATE},?\s{_CLOCK}|{_CLOCK},\s{_DATE}"
# An iPhone brackets the time, and Android puts a dash after it.
MESSAGE_START = re.compile(rf"[\u200e\u200f\ufeff]*(?:\[({_STAMP})\]|({_STAMP})\s[-\u2013])\s")
_AUTHOR = re.compile(r'([^:"“”\n]{1,100}):(?:\s|$)')
# What the app wrote under a person's name. An iPhone starts it with a direction mark.
_PLACEHOLDER = re.compile(r"\u200e|<[^<>\n]+>\Z")


class LineReader(Reader):
    """Plain text with one post a line."""

    def schema(self, source: Source) -> pa.Schema:
        return text_schema(source, ["text"] if source.head else [])

    def blocks(self, source: Source, schema: pa.Schema, size: int) -> Iterator[Block | BadRow]:
        with source.open_text() as file:
            rows = ((number, [line.rstrip("\r\n")]) for number, line in enumerate(file, 1) if line.strip())
            yield from grid_blocks(source, ["text"], rows, size)


class WhatsAppReader(Reader):
    """A WhatsApp chat, exported from Android or an iPhone."""

    def recognises(self, source: Source) -> bool:
        if source.is_binary or not MESSAGE_START.match(source.head.lstrip()):
            return False
        starts = [start for line in source.head.splitlines() if (start := MESSAGE_START.match(line))]
        # A dated list of posts is no chat: it names no authors.
        return 3 * sum(bool(_AUTHOR.match(start.string, start.end())) for start in starts) >= len(starts)

    def schema(self, source: Source) -> pa.Schema:
        return text_schema(source, ["timestamp", "author", "text"])

    def records(self, source: Source) -> Iterator[Record | BadRow]:
        notices, deleted = 0, source.spellings.lowered("deleted_message")
        for line, content in _messages(source):
            if not (start := MESSAGE_START.match(content)):
                yield BadRow(line, "it doesn't start with a date and time, as a chat's message does", content)
                continue
            author = _AUTHOR.match(content, start.end())
            text = content[author.end() :] if author else ""
            if not author or _PLACEHOLDER.match(text) or text.lower().rstrip(".") in deleted:
                notices += 1
            else:
                yield Record(line, {"timestamp": start[1] or start[2], "author": author[1], "text": text})
        if notices:
            source.notify(f"{notices:,} notice(s) written by the app are left out.")


def _messages(source: Source) -> Iterator[tuple[int, str]]:
    """A line with no time continues the message above it."""
    first, lines = 0, list[str]()
    with source.open_text() as file:
        for number, line in enumerate(file, 1):
            if lines and MESSAGE_START.match(line):
                yield first, "\n".join(lines).rstrip()
                lines = []
            if lines or line.strip():
                first = first if lines else number
                lines.append(line.rstrip("\r\n"))
    if lines:
        yield first, "\n".join(lines).rstrip()
