"""The word frequencies by which languages are told apart, in one table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations, compress
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, KeyIndex, distinct, word_keys
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dictionary import COMMON_ZIPF, CheckedWords, Dictionary, wordfreq_list
from tweetsent_core.packs.folder import (
    RESOURCES,
    first_column_words,
    lineage,
    pack_folder,
    read_affixes,
    read_frequencies,
    read_pack,
    read_settings,
    read_writing,
    terms_with,
)
from tweetsent_core.packs.lexicon import Affixes
from tweetsent_core.packs.tables import CAPITALISED, Tables
from tweetsent_core.packs.writing import Writing
from tweetsent_core.text.chain import ChunkCache

NAMES_FILE = RESOURCES / "common" / "names.tsv"
SLANG_WORD = 4.0
# A pack that extends another may have no frequencies for the words that it adds.
ADDED_WORD = 5.0
# A word this common in a pack, or in a rival, is no name unless a table lists it as one. Rivals have no such
# table, so only their function words are safe.
ORDINARY, FUNCTION_WORD = 4.0, 6.3
SENTIMENT_TABLES = ("lexicon", "negators", "intensifiers", "diminishers")
# A rival that resembles a pack is told from it by rarer words, which take longer to load.
RIVAL_LOWEST, DISTANT_RIVAL_LOWEST = 4.0, 4.5
# Frequencies are kept in whole hundredths of a Zipf point, so that a sum never depends on the order.
POINTS = 100
# By its length, how common a word must be to count as a part of a joined one: short strings are all listed.
LOWEST_AS_PART = np.array([9.0, 7.0, 5.8, 4.8, 4.0, 3.5, 3.0]) * POINTS
GUESSED_LENGTHS, SHORTEST_STEM, MOST_AFFIXES = range(4, 41), 4, 2
Listed = tuple[Sequence[str], Floats]
"""Words and their Zipf frequencies."""


class WordLists:
    """The words of the packs, and of their *rivals*: languages with no pack that could be mistaken for one.

    `table` has a row for each pack and then each rival, and a column for each word and last for any other.
    """

    def __init__(self, packs: Sequence[str], packless: Sequence[Tables]) -> None:
        written = [read_writing(pack_folder(code)) for code in packs]
        self.writings = [Writing(tables) for tables in (*written, *packless)]
        # The letters of each pack that is written without spaces, and of all the packs' commoner words.
        self.letters, self.alphabet = [set[str]() for _ in self.writings], set[str]()
        own = [*map(_lineage_lists, packs, self.writings), *([_common_words(tables)] for tables in packless)]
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
        self.rank = np.append(self.table[: len(own), :-1].max(axis=0, initial=0), np.int16(-1))
        """Each word's highest frequency in a pack. That of unlisted words is below all."""
        self._packs, self._packless = packs, packless
        self._mark_words([pack_folder(code) for code in packs])
        self.guesses = ChunkCache(self._guess)

    def columns(self, words: Iterable[str]) -> Ints:
        return self._index(word_keys(words))

    def _guess(self, word: str) -> Bools:
        """For each pack, whether a word that no list has is a rare or inflected one of it, or some joined."""
        own = self.table[: len(self.writings)]
        if len(word) not in GUESSED_LENGTHS or not self.alphabet.issuperset(word):
            return np.zeros(len(own), bool)
        is_own = self._is_joined(word, own)
        for row, (affixes, rare) in enumerate(self._rarer_forms):
            stems = [stem for stem in affixes.stems(word, MOST_AFFIXES) if len(stem) >= SHORTEST_STEM]
            columns = self.columns(stems)
            is_own[row] |= own[row, columns[~self.may_be_name[columns]]].any()
            is_own[row] |= any(form in rare for form in (word, *stems))
        return is_own

    def _is_joined(self, word: str, own: Ints) -> Bools:
        """For each pack, whether its common words spell this one, as in #neveragain."""
        spans = list(combinations(range(len(word) + 1), 2))
        lowest = LOWEST_AS_PART.take([end - start for start, end in spans], mode="clip")
        is_part = own.take(self.columns(word[start:end] for start, end in spans), axis=1) >= lowest
        reached = [{0} for _ in own]
        for row, span in np.argwhere(is_part).tolist():
            if spans[span][0] in reached[row]:
                reached[row].add(spans[span][1])
        return np.array([len(word) in ends for ends in reached])

    @cached_property
    def _rarer_forms(self) -> list[tuple[Affixes, CheckedWords]]:
        packs = [
            replace(read_frequencies(code), affixes=read_affixes(pack_folder(code), writing))
            for code, writing in zip(self._packs, self.writings, strict=False)
        ]
        return [(Affixes(each.affixes), Dictionary(each).checked) for each in (*packs, *self._packless)]

    def _mark_words(self, folders: list[Path]) -> None:
        """Sets the marks that tell names from other words. Each has the columns of `table`."""

        def marked(files: Iterable[Path], kind: str = "[^\n]*") -> Bools:
            marks = np.zeros(self.unlisted + 1, bool)
            marks[self.columns(chain.from_iterable(terms_with(file, kind) for file in files))] = True
            marks[-1] = False
            return marks

        own, rivals = np.split(self.table, [len(self.writings)])
        self.is_read = np.zeros(own.shape, bool)
        """A row for each pack: its sentiment words and slang."""
        self.is_telling = np.zeros(self.unlisted + 1, bool)
        """The words that carry or change sentiment in some pack."""
        for row, folder in enumerate(folders):
            telling = marked(folder / f"{name}.tsv" for name in SENTIMENT_TABLES)
            self.is_read[row] = telling | marked([folder / "slang.tsv"])
            self.is_telling |= telling
        self.is_read_by_any = np.logical_or.reduce(self.is_read)
        files = [NAMES_FILE, *(folder / "people.tsv" for folder in folders)]
        names = marked(files, "name")
        self.is_name = names & ~self.is_read_by_any & ~marked(folder / "stopwords.tsv" for folder in folders)
        self.may_be_name = names | marked(files, CAPITALISED)
        """The words that are names where they have a capital."""
        is_common = (own >= ORDINARY * POINTS).any(axis=0) | (rivals >= FUNCTION_WORD * POINTS).any(axis=0)
        self.is_ordinary = self.is_telling | is_common

    def _keyed_own(self, row: int, words: Sequence[str], zipfs: Floats) -> tuple[Ints, Floats]:
        """The words' keys and frequencies. Their letters are noted on the way."""
        self.alphabet.update("".join(compress(words, (zipfs > SLANG_WORD).tobytes())))
        if self.writings[row].is_unspaced:
            self.letters[row].update("".join(words))
        return word_keys(words), zipfs


def _lineage_lists(code: str, writing: Writing) -> Iterator[Listed]:
    return (listed for each in lineage(code) for listed in _pack_lists(each, writing))


def _pack_lists(code: str, writing: Writing) -> Iterator[Listed]:
    tables = read_frequencies(code) if writing.is_plain else read_pack(pack_folder(code))
    # A language with a pack is no longer a rival, so the pack needs the words that the rival had.
    tables.wordfreq = tables.wordfreq or (code if code in _rival_depths() else None)
    is_only_wordfreq = writing.is_plain and not tables.words
    yield wordfreq_list(tables.wordfreq) if tables.wordfreq and is_only_wordfreq else _common_words(tables)
    added = (*SENTIMENT_TABLES, "stopwords", "slang") if read_settings(pack_folder(code)).extends else ()
    tiers = {("lexicon", "stopwords", "protected"): COMMON_ZIPF, ("slang",): SLANG_WORD, added: ADDED_WORD}
    for names, zipf in tiers.items():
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
