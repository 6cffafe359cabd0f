"""The word frequencies by which languages are told apart, in one table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress

import numpy as np

from tweetsent_core.arrays import Floats, Ints
from tweetsent_core.indexes import KeyIndex, word_keys
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dependencies import COMMON_ZIPF, wordfreq_list
from tweetsent_core.packs.dictionary import Dictionary
from tweetsent_core.packs.folder import (
    first_column_words,
    pack_folder,
    read_frequencies,
    read_pack,
    read_settings,
    read_writing,
)
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import Writing

SLANG_WORD = 4.0
# A rival that resembles a pack is told from it by rarer words, which take longer to load.
RIVAL_LOWEST, DISTANT_RIVAL_LOWEST = 4.0, 4.5
# Frequencies are kept in whole hundredths of a Zipf point, so that a sum never depends on the order.
POINTS = 100
Listed = tuple[Sequence[str], Floats]
"""Words and their Zipf frequencies."""


class WordLists:
    """Those of the packs, and of their *rivals*: the languages that the pack for any language stands for.

    `table` has a row for each pack and then each rival, and a column for each word and last for any other.
    """

    def __init__(self, packs: Sequence[str], packless: Sequence[Tables]) -> None:
        written = [read_writing(pack_folder(code)) for code in packs]
        self.writings = [Writing(tables) for tables in (*written, *packless)]
        # The letters of each pack's words, and of all the packs' commoner words.
        self.letters, self.alphabet = [set[str]() for _ in self.writings], set[str]()
        own = [*map(_pack_lists, packs, self.writings), *([_common_words(tables)] for tables in packless)]
        found = []
        for row, lists in enumerate(chain(own, _rival_lists(packs, packless))):
            for words, zipfs in lists:
                found.append((row, word_keys(words), np.rint(zipfs * POINTS)))
                if row < len(own):
                    self.alphabet.update("".join(compress(words, (zipfs > SLANG_WORD).tobytes())))
                    self.letters[row].update("".join(words) if self.writings[row].is_unspaced else "")
        keys = np.sort(np.concatenate([keys for _, keys, _ in found]))
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
        self._index, self.unlisted = KeyIndex(keys), len(keys)
        self.table = np.zeros((max([len(own), *(row + 1 for row, _, _ in found)]), len(keys) + 1), np.int16)
        for row, keys, points in found:
            columns = self._index(keys)
            self.table[row, columns] = np.maximum(self.table[row, columns], points)
        # Without its marks, a listed word may be empty.
        self.table[:, self.columns([""])] = 0

    def columns(self, words: Iterable[str]) -> Ints:
        return self._index(word_keys(words))


def _pack_lists(code: str, writing: Writing) -> Iterator[Listed]:
    tables = read_frequencies(code) if writing.is_plain else read_pack(pack_folder(code))
    # A pack puts the rival of its own code out of the race, so it takes over the rival's words.
    tables.wordfreq = tables.wordfreq or (code if code in _rival_depths() else None)
    is_only_wordfreq = writing.is_plain and not tables.words
    yield wordfreq_list(tables.wordfreq) if tables.wordfreq and is_only_wordfreq else _common_words(tables)
    for names, zipf in ((("lexicon", "stopwords", "protected"), COMMON_ZIPF), (("slang",), SLANG_WORD)):
        terms = [word for name in names for word in first_column_words(pack_folder(code) / f"{name}.tsv")]
        yield terms, np.full(len(terms), zipf)


def _common_words(tables: Tables) -> Listed:
    common = Dictionary(tables).common
    return list(common), np.fromiter(common.values(), float, len(common))


def _rival_lists(packs: Sequence[str], packless: Sequence[Tables]) -> Iterator[list[Listed]]:
    covered = {*packs, *(read_settings(pack_folder(code)).wordfreq for code in packs)}
    covered |= {code for tables in packless for code in (tables.code, tables.wordfreq or "")}
    return ([wordfreq_list(code, lowest)] for code, lowest in _rival_depths().items() if code not in covered)


def _rival_depths() -> dict[str, float]:
    settings = read_settings(pack_folder(ANY_LANGUAGE))
    distant = dict.fromkeys(settings.stands_for_distant, DISTANT_RIVAL_LOWEST)
    return distant | dict.fromkeys(settings.stands_for, RIVAL_LOWEST)
