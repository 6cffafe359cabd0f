"""Standard input, and text that can't move the cursor, recolour or reorder the terminal."""

import sys
from typing import BinaryIO

from tweetsent_core.errors import InputError

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
_SEPARATORS_AND_DIRECTION_MARKS = [*range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_SURROGATES = range(0xD800, 0xE000)
_ESCAPES = {
    code: chr(code).encode("unicode_escape").decode()
    for code in (*_CONTROLS, *_SEPARATORS_AND_DIRECTION_MARKS, *_SURROGATES)
}


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("Standard input is closed, so - has nothing to read. Pipe the posts in.")
    return sys.stdin.buffer


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out as in Python."""
    return text.translate(_ESCAPES)
