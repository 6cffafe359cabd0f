"""The word frequencies by which languages are told apart, in one table."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, repeat

import numpy as np

from tweetsent_core.arrays import Floats, Ints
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
UNLISTED = 0
Listed = tuple[Sequence[str], Floats | float]
"""Words and their Zipf frequencies."""


class WordLists:
    """Those of the packs, and of their *rivals*: the languages that the pack for any language stands for.

    `table` has a row for each pack and then each rival. `columns` says where in it each word is.
    """

    def __init__(self, packs: Sequence[str], packless: Sequence[Tables]) -> None:
        written = [read_writing(pack_folder(code)) for code in packs]
        self.writings = [Writing(tables) for tables in (*written, *packless)]
        languages = [
            *map(_pack_lists, packs, self.writings),
            *([_common_words(tables)] for tables in packless),
            *([listed] for listed in _rival_lists(packs, packless)),
        ]
        self.columns: dict[str, int] = {}
        spare, found = count(UNLISTED + 1), []
        for row, lists in enumerate(languages):
            for words, zipfs in lists:
                columns = np.fromiter(map(self.columns.setdefault, words, spare), np.intp, len(words))
                found.append((row, columns, np.rint(np.multiply(zipfs, POINTS))))
        self.table = np.zeros((len(languages), next(spare)), np.int16)
        for row, columns, points in found:
            self.table[row, columns] = np.maximum(self.table[row, columns], points)

    def columns_of(self, words: Sequence[str]) -> Ints:
        return np.fromiter(map(self.columns.get, words, repeat(UNLISTED)), np.intp, len(words))

    @cached_property
    def letters(self) -> list[set[str]]:
        """Those of each pack's words."""
        return [self._letters_of(row > 0) for row in self.table[: len(self.writings)]]

    @cached_property
    def alphabet(self) -> set[str]:
        """The letters of the packs' commoner words."""
        return self._letters_of((self.table[: len(self.writings)] > SLANG_WORD * POINTS).any(axis=0))

    def _letters_of(self, is_wanted: np.ndarray) -> set[str]:
        columns = np.fromiter(self.columns.values(), np.intp, len(self.columns))
        return set("".join(compress(self.columns, is_wanted[columns].tobytes())))


def _pack_lists(code: str, writing: Writing) -> Iterator[Listed]:
    tables = read_frequencies(code) if writing.is_plain else read_pack(pack_folder(code))
    # A pack puts the rival of its own code out of the race, so it takes over the rival's words.
    tables.wordfreq = tables.wordfreq or (code if code in _rival_depths() else None)
    is_only_wordfreq = writing.is_plain and not tables.words
    yield wordfreq_list(tables.wordfreq) if tables.wordfreq and is_only_wordfreq else _common_words(tables)
    yield _terms(code, "lexicon", "stopwords", "protected"), COMMON_ZIPF
    yield _terms(code, "slang"), SLANG_WORD


def _common_words(tables: Tables) -> Listed:
    common = Dictionary(tables).common
    return list(common), np.fromiter(common.values(), float, len(common))


def _rival_lists(packs: Sequence[str], packless: Sequence[Tables]) -> list[Listed]:
    covered = {*packs, *(read_settings(pack_folder(code)).wordfreq for code in packs)}
    covered |= {code for tables in packless for code in (tables.code, tables.wordfreq or "")}
    return [wordfreq_list(code, lowest) for code, lowest in _rival_depths().items() if code not in covered]


def _rival_depths() -> dict[str, float]:
    settings = read_settings(pack_folder(ANY_LANGUAGE))
    distant = dict.fromkeys(settings.stands_for_distant, DISTANT_RIVAL_LOWEST)
    return distant | dict.fromkeys(settings.stands_for, RIVAL_LOWEST)


def _terms(code: str, *tables: str) -> list[str]:
    return [word for table in tables for word in first_column_words(pack_folder(code) / f"{table}.tsv")]
