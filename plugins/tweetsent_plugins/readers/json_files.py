"""JSON and JSON Lines, including the platforms' own exports."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar, NamedTuple

from tweetsent.plugin import (
    UNDECODED,
    BadRow,
    InputError,
    Reader,
    Record,
    Source,
    TextFields,
    post_columns,
    posts_in,
    unique_names,
)

MAX_JSON_DEPTH = 100
ARCHIVE_PREFIX = re.compile(r"\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=")
TOO_DEEP = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep"
_GAP = re.compile(r"[\s\ufeff]*")
_GAP_BETWEEN_DOCUMENTS = re.compile(r"[\s\ufeff;]*")
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_OBJECTS = rf"\s*(?:\[\s*)?\{{\s*{_STRING}\s*:"
_STRINGS = rf'\s*\[\s*(?:{_STRING}\s*,\s*"|(?:{_STRING}\s*)?\]\s*\Z)'
JSON_START = re.compile(f"{ARCHIVE_PREFIX.pattern}|{_OBJECTS}|{_STRINGS}")


class Value(NamedTuple):
    line: int
    data: Any
    is_whole_file: bool = False


class Spelled(float):
    """A number that a float would spell another way, such as 1.50."""

    spelling: str


def _number(spelling: str) -> float:
    if repr(number := float(spelling)) == spelling:
        return number
    spelled = Spelled(number)
    spelled.spelling = spelling
    return spelled


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) == len(pairs):
        return fields
    # A repeated key loses nothing: lists are joined, and other values are numbered, but for empty ones.
    values: dict[str, list[Any]] = {key: [] for key in fields}
    for key, value in pairs:
        if values[key] and isinstance(value, list) and isinstance(values[key][0], list):
            values[key][0] += value
        elif value not in ("", None):
            values[key].append(value)
    pairs = [(key, value) for key in fields for value in values[key] or [fields[key]]]
    return dict(zip(unique_names([key for key, _ in pairs]), (value for _, value in pairs), strict=True))


def _constant(name: str) -> str | None:
    """pandas writes an empty cell as NaN."""
    return None if name == "NaN" else name


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_number, parse_constant=_constant, strict=False
)


def line_values(source: Source) -> Iterator[Value | BadRow]:
    with source.open_text() as file:
        for line, content in enumerate(file, 1):
            if not (content := content.strip().lstrip("\ufeff")):
                continue
            if not content.isascii() and UNDECODED.search(content):
                yield BadRow(line, source.undecodable(), content)
                continue
            try:
                data = _DECODER.decode(content)
            except (ValueError, RecursionError) as error:
                yield BadRow(line, _explain(error), content)
                continue
            is_too_deep = content.count("{") + content.count("[") > MAX_JSON_DEPTH and _is_too_deep(data)
            yield BadRow(line, TOO_DEEP, content) if is_too_deep else Value(line, data)


def document_values(source: Source) -> Iterator[Value | BadRow]:
    """The items of each top-level list, and any other top-level value. The file is held in memory."""
    with source.open_text() as file:
        document = _Document(source.name, file.read())
    if undecoded := UNDECODED.search(document.text):
        raise document.error(undecoded.start(), source.undecodable())
    while True:
        document.skip(ARCHIVE_PREFIX)
        if not (first := document.peek()):
            return
        if first == "[":
            yield from document.items()
        else:
            yield document.value(is_whole_file=True)
        document.skip(_GAP_BETWEEN_DOCUMENTS)


class _Document:
    def __init__(self, name: str, text: str) -> None:
        self.text = text
        self._name = name
        self._position = 0
        self._counted = 0
        self._line = 1

    def skip(self, pattern: re.Pattern[str]) -> None:
        if found := pattern.match(self.text, self._position):
            self._position = found.end()

    def peek(self) -> str:
        self.skip(_GAP)
        return self.text[self._position : self._position + 1]

    def items(self) -> Iterator[Value | BadRow]:
        self._position += 1
        while self.peek() != "]":
            yield self.value()
            if self.peek() == ",":
                self._position += 1
            elif self.peek() != "]":
                raise self.error(self._position, "the JSON is broken (expecting ',' or ']')")
        self._position += 1

    def value(self, is_whole_file: bool = False) -> Value | BadRow:
        start = self._position
        try:
            data, self._position = _DECODER.raw_decode(self.text, start)
        except (ValueError, RecursionError) as error:
            raise self.error(getattr(error, "pos", start), _explain(error)) from None
        if _is_too_deep(data):
            return BadRow(self._line_at(start), TOO_DEEP, self.text[start : self._position])
        return Value(self._line_at(start), data, is_whole_file)

    def error(self, position: int, reason: str) -> InputError:
        return InputError(
            f"{self._name}, line {self._line_at(position)}: {reason}. Fix it there, or export the file again."
        )

    def _line_at(self, position: int) -> int:
        self._line += self.text.count("\n", self._counted, position)
        self._counted = position
        return self._line


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"the JSON is broken at column {error.colno} ({error.msg.removesuffix(' at').lower()})"
    return TOO_DEEP if isinstance(error, RecursionError) else "a number has too many digits"


def _is_too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(MAX_JSON_DEPTH + 1):
        if not (containers := [each for each in level if isinstance(each, dict | list)]):
            return False
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    return True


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
