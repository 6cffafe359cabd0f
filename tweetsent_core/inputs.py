"""Turns what callers hold (lists, pandas Series, escaped text) into plain strings."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from tweetsent_core.errors import UsageError

ENTITY = re.compile(r"&#?\w{1,32};")


class Texts(Sequence[str]):
    """Posts that have come in, through a reader or `text.intake`."""


class ArrowTexts(Texts):
    """Posts that stay in their Arrow array, which is quick to send and to split, until one is read."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, place: Any) -> Any:
        return ArrowTexts(self.array[place]) if isinstance(place, slice) else self._strings[place]

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    @cached_property
    def _strings(self) -> list[str]:
        return list(self.array.to_pylist())


def as_texts(values: Iterable[object]) -> list[str]:
    """A column of names, labels or the like. Posts go through `text.intake`."""
    return [cell if type(cell) is str and cell.isascii() else as_text(cell) for cell in cells_of(values)]


def cells_of(values: Iterable[object]) -> Iterable[object]:
    is_column = isinstance(values, Iterable) and len(getattr(values, "shape", [0])) == 1
    if not is_column or isinstance(values, str | bytes | Mapping):
        raise UsageError(f"Expected a list or a Series of posts, not a {type(values).__name__}.")
    return values.to_pylist() if hasattr(values, "to_pylist") else values


def unescaped(text: str) -> str:
    """Without HTML entities. `html.unescape` alone raises on a number of thousands of digits."""
    return ENTITY.sub(lambda found: html.unescape(found.group()), text) if "&" in text else text


def as_posted(text: str) -> str:
    """Platforms export these three characters escaped, and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in text else text


def as_text(value: Any) -> str:
    """Missing values (None, NaN, pandas' and Arrow's) become the empty string."""
    if type(value) is not str:
        value = value.as_py() if hasattr(value, "as_py") else value
        if isinstance(value, bytes):
            raise UsageError("Posts must be text, not bytes. Decode them first.")
        if value is None or type(value).__name__ == "NAType" or value != value:
            return ""
    text = str(value)
    try:
        text.encode()
    except UnicodeEncodeError:  # half of an emoji, which no file or Arrow array can hold
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
