"""Repairs characters before a chunk is cut into tokens."""

import html
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from tweetsent.plugin import CharacterNormalizer

APOSTROPHES = "’‘ʼ´`′"
INVISIBLE = re.compile(
    "[\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\xad\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
# Letters in circles and squares, and small capitals, which NFKC leaves alone.
ENCLOSED = re.compile(
    r"(?:(?:CIRCLED|SQUARED) LATIN (?:CAPITAL|SMALL) LETTER|LATIN LETTER SMALL CAPITAL) (\w)$"
)


@lru_cache(maxsize=20_000)
def _repaired(text: str) -> str:
    if text[0] == "&":
        entity = html.unescape("&" + re.sub("^(?:amp;)+(?=.)", "", text[1:]))
        return entity if entity[:1] == "&" else "".join(map(_repaired, entity))
    if len(text) > 1:
        return unicodedata.normalize("NFC", _repaired(text[0]) + text[1:])
    if text in APOSTROPHES:
        return "'"
    if INVISIBLE.match(text):
        return ""
    category = unicodedata.category(text)
    if text == "\u200b" or category in ("Cc", "Cs"):
        return " "
    if letter := ENCLOSED.search(unicodedata.name(text, "")):
        return letter[1].lower()
    is_styled = (category[0] in "LN" and not "\u3130" <= text <= "\u318f") or "！" <= text <= "～"
    return unicodedata.normalize("NFKC", text) if is_styled or text in "…‼⁉⁈⁇" else text


@dataclass
class UnicodeRepair(CharacterNormalizer):
    """Undoes HTML entities, styled and full-width letters, curly apostrophes, selectors and skin tones."""

    pattern: ClassVar[re.Pattern[str]] = re.compile(
        r"&(?:amp;){0,3}#?\w{1,10};|.[\u0300-\u036f]{1,4}|[^ -_a-~À-ÿ]"
    )

    def applies(self, chunk: str) -> object:
        return not (chunk.isascii() and chunk.isprintable()) or "&" in chunk or "`" in chunk

    def replace(self, found: re.Match[str]) -> str:
        return _repaired(found.group())
