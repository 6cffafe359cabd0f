"""JSON and JSON Lines, including the platforms' own exports."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar

from tweetsent.plugin import BadRow, InputError, Reader, Record, Source, TextFields, post_columns, posts_in
from tweetsent_plugins.readers.json_values import ARCHIVE_PREFIX, Spelled, Value, document_values, line_values

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_OBJECTS = rf"\s*(?:\[\s*)?\{{\s*{_STRING}\s*:"
_STRINGS = rf'\s*\[\s*(?:{_STRING}\s*,\s*"|(?:{_STRING}\s*)?\]\s*\Z)'
JSON_START = re.compile(f"{ARCHIVE_PREFIX.pattern}|{_OBJECTS}|{_STRINGS}")


class JsonReader(Reader):
    """JSON, including the exports of Twitter, Mastodon, Bluesky, Telegram and Meta."""

    extensions: ClassVar[tuple[str, ...]] = (".json", ".js")

    def recognises(self, source: Source) -> bool:
        return type(self) is JsonReader and not source.is_binary and bool(JSON_START.match(source.head))

    def records(self, source: Source) -> Iterator[Record | BadRow]:
        fields = TextFields(source.spellings, source.options.text_column)
        for value in self._values(source):
            if isinstance(value, BadRow):
                yield value
                continue
            for post in posts_in(value.data, fields, value.is_whole_file):
                yield _record(fields, value.line, post)

    def _values(self, source: Source) -> Iterator[Value | BadRow]:
        with source.open_text() as file:
            lines = list(islice(filter(None, map(str.rstrip, file)), 2))
        return line_values(source) if self._has_a_value_a_line(lines) else document_values(source)

    def _has_a_value_a_line(self, first_lines: list[str]) -> bool:
        is_object_a_line = all(line.startswith('{"') for line in first_lines)
        return len(first_lines) > 1 and is_object_a_line and not first_lines[0].endswith(("[", ","))


class JsonLinesReader(JsonReader):
    """JSON Lines: a post, or a page of posts, on each line."""

    extensions = (".jsonl", ".ndjson")

    def _has_a_value_a_line(self, first_lines: list[str]) -> bool:
        return not any(line.strip() in ("{", "[", "[{") for line in first_lines[:1])


def _record(fields: TextFields, line: int, post: Any) -> Record | BadRow:
    if isinstance(post, str):
        post = {"text": post}
    if not isinstance(post, dict):
        return BadRow(line, "a post must be a JSON object or a string", json.dumps(post, ensure_ascii=False))
    try:
        columns = post_columns(post, fields)
    except InputError as error:
        return BadRow(line, str(error), json.dumps(post, ensure_ascii=False))
    return Record(line, columns | {name: v.spelling for name, v in columns.items() if isinstance(v, Spelled)})
