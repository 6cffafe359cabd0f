"""Words and phrases with AND, OR and NOT. templates/query.js is the same language, for the page's search."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tweetsent_core.arrays import Bools
from tweetsent_core.errors import UsageError
from tweetsent_core.io.arrays import string_array

PART = re.compile(r'"[^"]*"?|[(),]|(?:[^\s(),"]|(?<=[0-9]),(?=[0-9]))+')
QUOTES = re.compile("[“”„«»]")
MOST_PARTS = 2_000
DEEPEST = 50


class Query(NamedTuple):
    """`operator` is AND, OR or NOT over `parts`, or "" for a `term` to find in folded text."""

    operator: str
    parts: tuple["Query", ...] = ()
    term: str = ""

    def matches(self, texts: pa.Array) -> Bools:
        """`texts` come from `folded`."""
        if not self.operator:
            # Arrow's `to_numpy` imports pandas.
            flags = pc.match_substring(texts, self.term).cast(pa.uint8())
            return np.frombuffer(flags.buffers()[1], bool, len(flags))
        found = self.parts[0].matches(texts)
        for part in self.parts[1:]:
            found = found & part.matches(texts) if self.operator == "AND" else found | part.matches(texts)
        return ~found if self.operator == "NOT" else found


def folded(texts: Sequence[str]) -> pa.Array:
    """Words and emoji without case or accents, with one space before and after each."""
    found = pc.utf8_lower(pc.utf8_normalize(string_array(texts), "NFKD"))
    for pattern, replacement in (
        (r"&(?:amp|lt|gt);", " "),
        (r"[\x{300}-\x{36f}\x{fe0f}]", ""),
        ("ς", "σ"),
        (r"\p{So}", r" \0 "),
        (r"(?s)^.*$", r" \0 "),
        (r"[^\pL\pM\pN\p{So}]+", " "),
    ):
        found = pc.replace_substring_regex(found, pattern, replacement)
    return found


def parts_of(written: str) -> list[str]:
    return PART.findall(QUOTES.sub('"', written))


def parse_query(written: str) -> Query:
    """NOT binds first, then AND, which may be left out, then OR, which a comma also means."""
    left = parts_of(written)[::-1]
    if len(left) > MOST_PARTS:
        raise UsageError(f"A search can have at most {MOST_PARTS} parts.")

    def take(*wanted: str) -> bool:
        return bool(left and left[-1] in wanted and left.pop())

    def either(depth: int) -> Query:
        parts = [every(depth)]
        while take("OR", ","):
            parts.append(every(depth))
        return Query("OR", tuple(parts))

    def every(depth: int) -> Query:
        parts = [one(depth)]
        while left and left[-1] not in ("OR", ",", ")"):
            take("AND")
            parts.append(one(depth))
        return Query("AND", tuple(parts))

    def one(depth: int) -> Query:
        if depth > DEEPEST:
            raise UsageError("The brackets go too deep.")
        if take("NOT"):
            return Query("NOT", (one(depth + 1),))
        if take("("):
            inner = either(depth + 1)
            if not take(")"):
                raise UsageError("A bracket is not closed.")
            return inner
        if not left or left[-1] in ("AND", "OR", ",", ")"):
            raise UsageError("A word is missing " + (f"before {left[-1]}" if left else "at the end") + ".")
        return _term(left.pop())

    query = either(0)
    if left:
        raise UsageError("A bracket is closed that was not opened.")
    return query


def _term(part: str) -> Query:
    if part.count('"') == 1:
        raise UsageError("A quotation mark is not closed.")
    inner = part.strip('"')
    if not (words := folded([inner])[0].as_py().strip()):
        raise UsageError(f"{part} has no letter, digit or emoji.")
    return Query("", term=("" if inner[0] == "*" else " ") + words + ("" if inner[-1] == "*" else " "))
