"""Splits a JSON or JSON Lines file into its values, each with its line."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tweetsent.plugin import MAX_JSON_DEPTH, UNDECODED, BadRow, InputError, Source, unique_names

ARCHIVE_PREFIX = re.compile(r"\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=")
TOO_DEEP = f"the JSON is nested more than {MAX_JSON_DEPTH} levels deep"
_GAP = re.compile(r"[\s\ufeff]*")
_GAP_BETWEEN_DOCUMENTS = re.compile(r"[\s\ufeff;]*")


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
    return dict(zip(unique_names([key for key, _ in pairs]), (value for _, value in pairs), strict=True))


_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_number, parse_constant=str, strict=False)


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
