"""Which words a language has and how common each is, from the pack and from wordfreq."""

import gzip
import math
import unicodedata
from bisect import bisect
from functools import cache, cached_property
from importlib.metadata import version
from importlib.util import find_spec
from itertools import chain, filterfalse, islice, pairwise, repeat
from pathlib import Path

import msgpack
import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.errors import InputError, PluginError, choices
from tweetsent_core.packs.borrowed import borrowed
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import Writing

COMMON_ZIPF = 3.0
RAREST_ZIPF = 1.0
BLOCK_CHARACTERS = 1_000
# Close languages have this much of the use of their commonest words in common. Four pairs of wordfreq's do.
CLOSE_SHARE, MUCH_USED_ZIPF = 0.48, 5.0


def package_folder(name: str) -> Path:
    # Importing wordfreq takes longer than answering a post, and only its data files are needed.
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise PluginError(f"The package {name} is missing. Run: pip install {name}")
    return Path(spec.origin).parent


def wordfreq_codes() -> list[str]:
    files = (package_folder("wordfreq") / "data").glob("small_*.msgpack.gz")
    return sorted(file.name.removeprefix("small_").partition(".")[0] for file in files)


@cache
def wordfreq_zipfs(code: str, lowest: float = COMMON_ZIPF) -> dict[str, float]:
    """Words down to a Zipf frequency: log10 of uses per billion words."""
    zipfs: dict[str, float] = {}
    for centibels, words in enumerate(_bands(code, lowest)):
        zipfs.update(zip(words, repeat(9 - centibels / 100)))
    return zipfs


def wordfreq_list(code: str, lowest: float = COMMON_ZIPF) -> tuple[list[str], Floats]:
    """The same words and frequencies side by side, which is quicker to make."""
    bands = _bands(code, lowest)
    return list(chain.from_iterable(bands)), (9 - np.arange(len(bands)) / 100).repeat(list(map(len, bands)))


def _bands(code: str, lowest: float) -> list[list[str]]:
    """A list of words for each centibel of frequency, commonest first."""
    folder = package_folder("wordfreq") / "data"
    file = folder / f"small_{code}.msgpack.gz"
    if not (code.isalpha() and file.exists()):
        raise InputError(f"wordfreq has no language '{code}'. {choices(code, wordfreq_codes())}")
    if lowest < COMMON_ZIPF and (large := folder / f"large_{code}.msgpack.gz").exists():
        file = large
    with gzip.open(file) as stream:
        lists = msgpack.Unpacker(stream, read_size=16384)
        lists.read_array_header()
        lists.skip()  # the file's header
        return list(islice(lists, round((9 - lowest) * 100)))


def versions(tables: Tables) -> dict[str, str]:
    """The packages whose data these tables refer to."""
    packs = [tables, *tables.guests, *tables.neighbours]
    used = dict.fromkeys(("wordfreq", "pyspellchecker"), any(p.wordfreq for p in packs))
    used |= {lexicon.package: True for pack in packs for lexicon in borrowed(pack)}
    return {name: version(name) for name, needed in used.items() if needed}


def are_close(*two: Tables) -> bool:
    """Whether most of a text in one of the languages could be the other's."""
    first, second = (
        {word: 10**zipf for word, zipf in frequencies(each, MUCH_USED_ZIPF).items() if zipf >= MUCH_USED_ZIPF}
        for each in two
    )
    shared = sum(min(uses, second.get(word, 0)) for word, uses in first.items())
    return shared > CLOSE_SHARE * min(sum(first.values()), sum(second.values()))


def frequencies(tables: Tables, lowest: float = COMMON_ZIPF) -> dict[str, float]:
    """Those of wordfreq, down to `lowest`, and on top of them the pack's own counts."""
    listed = wordfreq_zipfs(tables.wordfreq, lowest) if tables.wordfreq else {}
    if (writing := Writing(tables)).has_variants:
        # Rarest first, so that of several spellings the commonest one's frequency stays.
        listed = {writing.plain(word): zipf for word, zipf in reversed(listed.items())}
    total = sum(tables.words.values())
    return listed | {word: math.log10(n / total) + 9 for word, n in tables.words.items()} if total else listed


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
        own = dict.fromkeys(terms.split(), COMMON_ZIPF)
        return own | frequencies(tables) if own else frequencies(tables)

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
    marked = sorted(filterfalse(str.isascii, zipfs), key=zipfs.__getitem__)
    plain = unicodedata.normalize("NFD", "\n".join(marked)).encode("ascii", "ignore").decode().split("\n")
    return {bare: word for bare, word in zip(plain, marked, strict=False) if len(bare) == len(word)}
