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

PART = re.compile(r'"[^"]*"?|[(),]|-\s|-(?!-)|(?:[^\s(),"]|(?<=[0-9]),(?=[0-9]))+')
QUOTES, DASHES = re.compile("[“”„«»]"), re.compile("[\u2010-\u2015\u2212]")
MARK, LETTER = r"\p{P}\p{Sm}\p{Sc}^`", r"\pL\pM\pN"
# Outside quotes, these marks belong to a word. Any other may be meant as an operator, as in other tools.
WORD_MARKS = rf"^[#@$]_*|([{LETTER}])[-'.,&_]+([{LETTER}])|[%_]$"
OTHER_OPERATORS = ("NEAR", "AROUND", "XOR")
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
    """Each text twice: its words and emoji between spaces, then these and its marks between tabs."""
    plain = _plain(texts)
    return pc.binary_join_element_wise(_words(plain), _words_and_marks(plain), string_array([""])[0])


def _plain(texts: Sequence[str]) -> pa.Array:
    lower = pc.utf8_lower(pc.utf8_normalize(string_array(texts), "NFKD"))
    return _replaced(
        lower,
        {"&lt;": "<", "&gt;": ">", "&amp;": "&", r"[\x{300}-\x{36f}\x{fe0f}]": "", "ς": "σ", "\u2019": "'"},
    )


def _words(plain: pa.Array) -> pa.Array:
    return _replaced(plain, {r"\p{So}": r" \0 ", r"(?s)^.*$": r" \0 ", rf"[^{LETTER}\p{{So}}]+": " "})


def _words_and_marks(plain: pa.Array) -> pa.Array:
    signs = rf"\p{{So}}{MARK}"
    return _replaced(plain, {f"[{signs}]": r" \0 ", r"(?s)^.*$": r" \0 ", f"[^{LETTER}{signs}]+": "\t"})


def _replaced(texts: pa.Array, replacements: dict[str, str]) -> pa.Array:
    for pattern, replacement in replacements.items():
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def parse_query(written: str) -> Query:
    """NOT or a minus binds first, then AND, which may be left out, then OR, which a comma also means."""
    left = PART.findall(DASHES.sub("-", QUOTES.sub('"', written)))[::-1]
    if len(left) > MOST_PARTS:
        raise UsageError(f"A search can have at most {MOST_PARTS} parts.")

    def take(*wanted: str) -> bool:
        return bool(left and left[-1] in wanted and left.pop())

    def either(depth: int) -> Query:
        parts = [every(depth)]
        while take("OR", ","):
            if take("-"):
                raise UsageError("A minus can't follow OR or a comma. Write: (bag OR luggage) -tea")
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
        if take("NOT", "-"):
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
    if part.strip() == "-":
        raise UsageError("Put the minus right before its word, as in: bag -tea")
    if part.upper() in ("AND", "OR", "NOT"):
        raise UsageError(f'Write {part.upper()} in capitals, or "{part}" in quotes for the word.')
    inner = part.strip('"')
    plain = _plain([inner.removeprefix("*").removesuffix("*")])

    def has_mark(apart_from: str) -> bool:
        # Twice, since one letter may stand between two marks.
        rest = _replaced(_replaced(plain, {apart_from: r"\1\2"}), {apart_from: r"\1\2"})
        return bool(pc.match_substring_regex(rest, f"[{MARK}]").true_count)

    if inner == part and (part in OTHER_OPERATORS or has_mark(WORD_MARKS)):
        raise UsageError(
            f'{part} is not understood. Use AND, OR, NOT or -word, or "{part}" to find just that.'
        )
    # A hyphen or an apostrophe is a matter of spelling: wi-fi finds "wi fi".
    gap, fold = ("\t", _words_and_marks) if has_mark(f"([{LETTER}])[-']([{LETTER}])") else (" ", _words)
    if not (words := fold(plain)[0].as_py().strip()):
        raise UsageError(f"{part} has no letter, digit or emoji.")
    return Query("", term=("" if inner[0] == "*" else gap) + words + ("" if inner[-1] == "*" else gap))
