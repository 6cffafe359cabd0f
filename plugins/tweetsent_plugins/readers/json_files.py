"""JSON and JSON Lines, including the platforms' own exports."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar

from tweetsent_core.io.reader import BadRow, Reader, Record
from tweetsent_core.io.roles import SCORED_TEXT, unused_name
from tweetsent_core.io.source import Source
from tweetsent_plugins.readers import platforms
from tweetsent_plugins.readers.json_values import ARCHIVE_PREFIX, Spelled, Value, document_values, line_values

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_OBJECTS = rf"\s*(?:\[\s*)?\{{\s*{_STRING}\s*:"
_STRINGS = rf'\s*\[\s*(?:{_STRING}\s*,\s*"|(?:{_STRING}\s*)?\]\s*\Z)'
JSON_START = re.compile(f"{ARCHIVE_PREFIX.pattern}|{_OBJECTS}|{_STRINGS}")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # left where a post was cut inside an emoji


class JsonReader(Reader):
    """JSON, including the exports of Twitter, Mastodon, Bluesky, Telegram and Meta."""

    extensions: ClassVar[tuple[str, ...]] = (".json", ".js")

    def recognises(self, source: Source) -> bool:
        return type(self) is JsonReader and not source.is_binary and bool(JSON_START.match(source.head))

    def records(self, source: Source) -> Iterator[Record | BadRow]:
        for value in self._values(source):
            if isinstance(value, BadRow):
                yield value
                continue
            for post in platforms.posts_in(value.data, source, value.is_whole_file):
                yield _record(source, value.line, post)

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


def _record(source: Source, line: int, post: Any) -> Record | BadRow:
    if isinstance(post, str):
        post = {"text": post}
    if not isinstance(post, dict):
        return BadRow(line, "a post must be a JSON object or a string", json.dumps(post, ensure_ascii=False))
    post = platforms.unwrapped(post, source)
    text = platforms.whole_text(post) if source.options.text_column in (None, SCORED_TEXT) else None
    if text is None and isinstance(post.get("text"), dict | list):
        return BadRow(
            line, "'text' holds a list or an object, not a post", json.dumps(post, ensure_ascii=False)
        )
    fields: dict[str, Any] = {}
    _flatten(post, "", fields)
    if text is not None and SCORED_TEXT not in fields:
        fields[SCORED_TEXT] = _whole(text)
    return Record(line, fields)


def _flatten(post: dict[str, Any], prefix: str, fields: dict[str, Any]) -> None:
    """Nested objects become dotted names, such as `user.screen_name`, and lists stay JSON."""
    for key, value in post.items():
        name = _whole(prefix + key)
        if isinstance(value, str):
            value = _whole(value)
        elif isinstance(value, dict) and value:
            _flatten(value, f"{name}.", fields)
            continue
        elif isinstance(value, dict | list):
            value = _whole(json.dumps(value, ensure_ascii=False))
        elif isinstance(value, Spelled):
            value = value.spelling
        fields[unused_name(name, set(fields)) if name in fields else name] = value


def _whole(text: str) -> str:
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)
