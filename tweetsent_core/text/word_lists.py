"""The word frequencies by which languages are told apart, in one table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, KeyIndex, distinct, word_keys
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dictionary import COMMON_ZIPF, Dictionary, wordfreq_list
from tweetsent_core.packs.folder import (
    RESOURCES,
    first_column_words,
    pack_folder,
    read_frequencies,
    read_pack,
    read_settings,
    read_writing,
    terms_with,
)
from tweetsent_core.packs.tables import CAPITALISED, Tables
from tweetsent_core.packs.writing import Writing

SLANG_WORD = 4.0
# From these frequencies on, a word that is not a listed name is taken for none. No list has rivals' names.
ORDINARY, FUNCTION_WORD = 4.0, 6.3
SENTIMENT_TABLES = ("lexicon", "negators", "intensifiers", "diminishers")
NAME_KINDS = ("name", CAPITALISED)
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
        # The letters of each pack that is written without spaces, and of all the packs' commoner words.
        self.letters, self.alphabet = [set[str]() for _ in self.writings], set[str]()
        own = [*map(_pack_lists, packs, self.writings), *([_common_words(tables)] for tables in packless)]
        # Each list is let go once it has its keys, so that only one language's words are held at a time.
        keyed = [[self._keyed_own(row, *listed) for listed in lists] for row, lists in enumerate(own)]
        keyed += [[(word_keys(words), zipfs)] for words, zipfs in _rival_lists(packs, packless)]
        all_keys = distinct(np.concatenate([keys for lists in keyed for keys, _ in lists]))
        self._index, self.unlisted = KeyIndex(all_keys), len(all_keys)
        self.table = np.zeros((len(keyed), len(all_keys) + 1), np.int16)
        for row, lists in zip(self.table, keyed, strict=True):
            for keys, zipfs in lists:
                columns = self._index(keys)
                row[columns] = np.maximum(row[columns], np.rint(zipfs * POINTS))
        # Without its marks, a listed word may be empty.
        self.table[:, self.columns([""])] = 0
        self._mark_names([pack_folder(code) for code in packs])

    def columns(self, words: Iterable[str]) -> Ints:
        return self._index(word_keys(words))

    def _mark_names(self, folders: list[Path]) -> None:
        """`is_telling` words carry sentiment, and `is_ordinary` ones are those or common.

        `is_read` has each pack's telling words and slang. A word that only `may_be_name` needs a capital.
        """

        def marked(words: Iterable[str]) -> Bools:
            marks = np.zeros(self.unlisted + 1, bool)
            marks[self.columns(words)] = True
            marks[-1] = False
            return marks

        def in_tables(names: Sequence[str], packs: Sequence[Path] = folders) -> Bools:
            files = [folder / f"{name}.tsv" for folder in packs for name in names]
            return marked(word for file in files for word in terms_with(file, r"[^\n]*"))

        files = [RESOURCES / "common" / "names.tsv", *(folder / "people.tsv" for folder in folders)]
        names, parts = (marked(w for file in files for w in terms_with(file, kind)) for kind in NAME_KINDS)
        own, rivals = np.split(self.table, [len(self.writings)])
        telling, self.is_read = np.zeros((2, *own.shape), bool)
        for row, folder in enumerate(folders):
            telling[row] = in_tables(SENTIMENT_TABLES, [folder])
            self.is_read[row] = telling[row] | in_tables(["slang"], [folder])
        self.is_telling = telling.any(axis=0)
        self.is_name = names & ~self.is_read.any(axis=0) & ~in_tables(["stopwords"])
        self.may_be_name = names | parts
        is_common = (own >= ORDINARY * POINTS).any(axis=0) | (rivals >= FUNCTION_WORD * POINTS).any(axis=0)
        self.is_ordinary = self.is_telling | is_common

    def _keyed_own(self, row: int, words: Sequence[str], zipfs: Floats) -> tuple[Ints, Floats]:
        """It also notes the words' letters."""
        self.alphabet.update("".join(compress(words, (zipfs > SLANG_WORD).tobytes())))
        if self.writings[row].is_unspaced:
            self.letters[row].update("".join(words))
        return word_keys(words), zipfs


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


def _rival_lists(packs: Sequence[str], packless: Sequence[Tables]) -> Iterator[Listed]:
    covered = {*packs, *(read_settings(pack_folder(code)).wordfreq for code in packs)}
    covered |= {code for tables in packless for code in (tables.code, tables.wordfreq or "")}
    return (wordfreq_list(code, lowest) for code, lowest in _rival_depths().items() if code not in covered)


def _rival_depths() -> dict[str, float]:
    settings = read_settings(pack_folder(ANY_LANGUAGE))
    distant = dict.fromkeys(settings.stands_for_distant, DISTANT_RIVAL_LOWEST)
    return distant | dict.fromkeys(settings.stands_for, RIVAL_LOWEST)
