"""Which words a language has, and how common each is."""

import gzip
import math
import unicodedata
from bisect import bisect
from functools import cache, cached_property
from itertools import pairwise

from tweetsent_core.errors import PluginError
from tweetsent_core.packs.dependencies import COMMON_ZIPF, package_folder, wordfreq_zipfs
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import Writing

RAREST_ZIPF = 1.0
BLOCK_CHARACTERS = 1_000


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


class Dictionary:
    """Frequencies are on the Zipf scale: 3 for a word used once in a million, 0 if unknown."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    @cached_property
    def common(self) -> dict[str, float]:
        """Words of Zipf 3 and up, and every word that the pack lists as correct."""
        tables = self._tables
        terms = " ".join([*tables.lexicon, *tables.slang.values(), *tables.protected, *tables.stopwords])
        total = sum(tables.words.values())
        counted = {word: math.log10(count / total) + 9 for word, count in tables.words.items()}
        listed = wordfreq_zipfs(tables.wordfreq) if tables.wordfreq else {}
        if (writing := Writing(tables)).has_variants:
            # Rarest first, so that variants take the frequency of the commonest.
            listed = {writing.plain(word): zipf for word, zipf in reversed(listed.items())}
        return (
            {**dict.fromkeys(terms.split(), COMMON_ZIPF), **listed, **counted} if terms or counted else listed
        )

    @cached_property
    def rare(self) -> dict[str, float]:
        """Ten times as many words, misspellings among them. It takes a moment to load."""
        return wordfreq_zipfs(self._tables.wordfreq, RAREST_ZIPF) if self._tables.wordfreq else {}

    @cached_property
    def checked(self) -> "CheckedWords":
        """pyspellchecker's words, if it has the language. They tell a rare word from a common typo."""
        return _checked_words(self._tables.wordfreq or "")

    def zipf(self, word: str) -> float:
        return self.common.get(word, 0.0)

    def any_zipf(self, word: str) -> float:
        return self.common.get(word) or self.rare.get(word, 0.0)

    def accented(self, word: str, rare: bool = False) -> str:
        """The commonest spelling with accents of a word typed without them, or the word itself."""
        found = self._common_accented.get(word)
        return found or (self._rare_accented.get(word, word) if rare else word)

    @cached_property
    def _common_accented(self) -> dict[str, str]:
        return _by_plain_spelling(self.common)

    @cached_property
    def _rare_accented(self) -> dict[str, str]:
        return _by_plain_spelling(self.rare)


class CheckedWords:
    """Searches a sorted JSON file of words as it stands, since a set of them takes long to make."""

    def __init__(self, text: str) -> None:
        cuts = [text.find('\n"', start) + 1 for start in range(0, len(text), BLOCK_CHARACTERS)]
        self._blocks = [text[start:end] for start, end in pairwise([*filter(None, cuts), None])] or [""]
        self._firsts = [block[1 : block.index('"', 1)] for block in self._blocks[1:]]
        if self._firsts != sorted(self._firsts):
            raise PluginError("This version of pyspellchecker has word lists that tweetsent can't read.")

    def __bool__(self) -> bool:
        return bool(self._blocks[0])

    def __contains__(self, word: str) -> bool:
        return f'"{word}"' in self._blocks[bisect(self._firsts, word)]


@cache
def _checked_words(code: str) -> CheckedWords:
    file = package_folder("spellchecker") / "resources" / f"{code}.json.gz"
    return CheckedWords(
        gzip.decompress(file.read_bytes()).decode() if code.isalpha() and file.exists() else ""
    )


def _by_plain_spelling(zipfs: dict[str, float]) -> dict[str, str]:
    marked = sorted((word for word in zipfs if not word.isascii()), key=zipfs.__getitem__)
    plain = unicodedata.normalize("NFD", "\n".join(marked)).encode("ascii", "ignore").decode().split("\n")
    return {bare: word for bare, word in zip(plain, marked, strict=False) if len(bare) == len(word)}
