"""Which words a language has and how common each is, from the pack and from wordfreq."""

import gzip
import json
import math
import unicodedata
from collections.abc import Container, Iterable, Mapping
from functools import cache, cached_property
from importlib.metadata import version
from importlib.util import find_spec
from itertools import chain, islice, repeat
from operator import itemgetter
from pathlib import Path

import msgpack
import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.errors import InputError, PluginError, choices
from tweetsent_core.inputs import in_form
from tweetsent_core.io.compiled import Entries, WordTable
from tweetsent_core.packs.borrowed import borrowed
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import Writing

COMMON_ZIPF = 3.0
RAREST_ZIPF = 1.0
# Close languages have this much of the use of their commonest words in common. Four pairs of wordfreq's do.
CLOSE_SHARE, MUCH_USED_ZIPF = 0.48, 5.0


@cache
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


def wordfreq_file(code: str, lowest: float = COMMON_ZIPF) -> Path:
    folder = package_folder("wordfreq") / "data"
    small, large = folder / f"small_{code}.msgpack.gz", folder / f"large_{code}.msgpack.gz"
    if not (code.isalpha() and small.exists()):
        raise InputError(f"wordfreq has no language '{code}'. {choices(code, wordfreq_codes())}")
    return large if lowest < COMMON_ZIPF and large.exists() else small


def _bands(code: str, lowest: float) -> list[list[str]]:
    """A list of words for each centibel of frequency, commonest first."""
    with gzip.open(wordfreq_file(code, lowest)) as stream:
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
    return "".join(c for c in in_form("NFD", word) if not unicodedata.combining(c))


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

    def down_to(self, lowest: float) -> dict[str, float]:
        """wordfreq's words, commonest first. Below Zipf 3 they include misspellings, and load slowly."""
        return wordfreq_zipfs(self._tables.wordfreq, lowest) if self._tables.wordfreq else {}

    @cached_property
    def checked(self) -> Container[str]:
        """pyspellchecker's words, if it has the language. They tell a rare word from a common typo."""
        return _checked_words(self._tables.wordfreq or "")

    def zipf(self, word: str) -> float:
        return self.common.get(word, 0.0)

    def any_zipf(self, word: str) -> float:
        """Also for rare words, of which there are ten times as many."""
        return self.common.get(word) or self._rare.get(word, 0.0)

    def accented(self, word: str, rare: bool = False) -> str:
        """The commonest spelling with accents of a word typed without them, or the word itself."""
        found = self._common_accented.get(word)
        return found or (rare and self._rare_accented.get(word, b"").decode()) or word

    @cached_property
    def _rare(self) -> Mapping[str, float] | WordTable:
        return _rare_words(self._tables.wordfreq) if self._tables.wordfreq else {}

    @cached_property
    def _common_accented(self) -> dict[str, str]:
        return _by_plain_spelling(self.common.items())

    @cached_property
    def _rare_accented(self) -> Mapping[str, bytes] | WordTable:
        return _rare_accented(self._tables.wordfreq) if self._tables.wordfreq else {}


@cache
def _rare_words(code: str) -> WordTable:
    file = wordfreq_file(code, RAREST_ZIPF)
    return WordTable(f"frequencies-{code}", [file], lambda: wordfreq_list(code, RAREST_ZIPF))


@cache
def _rare_accented(code: str) -> WordTable:
    def build() -> Entries:
        words, zipfs = wordfreq_list(code, RAREST_ZIPF)
        spellings = _by_plain_spelling(zip(words, zipfs.tolist(), strict=True))
        return spellings, list(map(str.encode, spellings.values()))

    return WordTable(f"accents-{code}", [wordfreq_file(code, RAREST_ZIPF)], build)


@cache
def _checked_words(code: str) -> Container[str]:
    file = package_folder("spellchecker") / "resources" / f"{code}.json.gz"
    if not (code.isalpha() and file.exists()):
        return ()

    def build() -> Entries:
        words = json.loads(gzip.decompress(file.read_bytes()))
        return words, np.ones(len(words), bool)

    return WordTable(f"checked-{code}", [file], build)


def _by_plain_spelling(zipfs: Iterable[tuple[str, float]]) -> dict[str, str]:
    pairs = sorted((pair for pair in zipfs if not pair[0].isascii()), key=itemgetter(1))
    marked = [word for word, _ in pairs]
    plain = unicodedata.normalize("NFD", "\n".join(marked)).encode("ascii", "ignore").decode().split("\n")
    return {bare: word for bare, word in zip(plain, marked, strict=False) if len(bare) == len(word)}
