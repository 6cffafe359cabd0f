"""How a pack's language is written: its scripts, its letter case, and letters that count as the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache
from typing import Any

from tweetsent_core.packs.tables import Tables

HAN, KANA, ARABIC, HANGUL = "han", "kana", "arabic", "hangul"
UNSPACED = frozenset({HAN, KANA, "thai", "lao", "khmer", "myanmar"})
# A script is named by the first word of its letters' Unicode names, with these exceptions.
SCRIPT_NAMES = {"CJK": HAN, "IDEOGRAPHIC": HAN} | dict.fromkeys(
    ("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA"), KANA
)
FIRST_OTHER_LETTER = "\u0370"
UNSPACED_LETTERS = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u0edc-\u0edf\u1000-\u103f\u1780-\u17d3\u3005\u3006\u3041-\u3096"
    "\u3099-\u309e\u30a1-\u30fa\u30fc-\u30fe\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
# Combining marks, and the vowel signs of Hebrew, Arabic, Indic and South-East Asian scripts.
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0971-\u0e4e\u1000-\u103e"

ARABIC_MARKS = "[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4]+"
SAME_LETTERS = dict.fromkeys("أإآٱ", "ا") | {"ى": "ي", "ی": "ي", "ة": "ه", "ک": "ك"}
# Vowels that Unicode's compatibility form takes apart.
SAME_LETTERS |= {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}
VARIANT = re.compile("|".join([ARABIC_MARKS, *SAME_LETTERS, "[\u3041-\u30fa][\u3099\u309a]"]))

# A script is a pack's if this fraction of its terms use it. Fewer may be foreign names, or emoticons.
TELLING_SHARE = 0.02
# Only alphabets with two kinds of i have these.
DOTLESS_SIGNS = re.compile("[ıİğĞ]")
ELIDED = re.compile(r"[^'’]++['’](?!$)")
LONGEST_LISTED = 40


@cache
def unspaced_run() -> re.Pattern[str]:
    """Slow to compile, and most packs never need it."""
    return re.compile(f"([{UNSPACED_LETTERS}]+)")


def scripts_of(text: str) -> set[str]:
    """Every script of the text's letters but Latin."""
    letters = [letter for letter in set(text) if letter >= FIRST_OTHER_LETTER and letter.isalpha()]
    names = {unicodedata.name(letter, "CJK").partition(" ")[0] for letter in letters}
    return {SCRIPT_NAMES.get(name, name.lower()) for name in names - {"LATIN"}}


def shown_by(terms: Sequence[str]) -> dict[str, Any]:
    """The fields of `Tables` that a pack's terms, as they are written, decide."""
    marked, fewest = [term for term in terms if not term.isascii()], max(TELLING_SHARE * len(terms), 1)
    uses = Counter(
        script for term in marked if max(term) >= FIRST_OTHER_LETTER for script in scripts_of(term)
    )
    scripts = {script for script, count in uses.items() if count >= fewest}
    return {
        "scripts": sorted(scripts | {HAN} if KANA in scripts else scripts),
        "dotless_i": sum(1 for term in marked if DOTLESS_SIGNS.search(term)) >= fewest,
    }


def plain_letter(found: re.Match[str]) -> str:
    """What stands in place of a match of `VARIANT`."""
    text = found.group()
    return SAME_LETTERS.get(text) or (unicodedata.normalize("NFC", text) if text[0] >= "\u3041" else "")


def _dotless_lower(text: str) -> str:
    return text.replace("İ", "i").replace("I", "ı").lower().replace("i\u0307", "i")


class Writing:
    def __init__(self, tables: Tables) -> None:
        self.scripts = frozenset(tables.scripts)
        self.is_unspaced = not self.scripts.isdisjoint(UNSPACED)
        self.has_variants = self.is_unspaced or ARABIC in self.scripts
        self.elides = tables.elision
        self.is_plain = not (self.scripts or tables.dotless_i or tables.elision)
        self.lower = _dotless_lower if tables.dotless_i else str.lower
        # One letter is a whole syllable, so it can be a stem.
        self.has_short_stems = self.is_unspaced or HANGUL in self.scripts

    def plain(self, text: str) -> str:
        """With one letter for all its variants, and no optional marks."""
        return VARIANT.sub(plain_letter, text) if self.has_variants else text

    def term(self, written: str) -> str:
        """A table's term in the form that a post's words take."""
        term = self.lower(self.plain(written))
        return term.replace("’", "'") if self.elides else term

    def elided(self, word: str, whole: Container[str]) -> list[str]:
        """The word cut after each apostrophe, up to a rest that is one of the `whole` words."""
        parts, done = [], 0
        while found := ELIDED.match(word, done):
            if len(word) - done <= LONGEST_LISTED and self.term(word[done:]) in whole:
                break
            parts.append(found.group())
            done = found.end()
        return [*parts, word[done:]]
