"""The word frequencies by which languages are told apart, in one table."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations, compress
from pathlib import Path

import numpy as np

from tweetsent_core.arrays import Bools, Floats, Ints, KeyIndex, distinct, word_keys
from tweetsent_core.io.compiled import Arrays, compiled
from tweetsent_core.kept import watched
from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dictionary import COMMON_ZIPF, Dictionary, wordfreq_file, wordfreq_list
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
        self._packs, self._packless = packs, packless
        arrays = compiled(
            "languages", _sources(packs, packless), lambda: _build(packs, packless, self.writings)
        )
        self.table, self._index = arrays["table"], KeyIndex(arrays["keys"])
        self.unlisted = len(arrays["keys"])
        self.rank = arrays["rank"]
        """Each word's highest frequency in a pack. That of unlisted words is below all."""
        self.is_read = arrays["is_read"]
        """A row for each pack: its sentiment words and slang."""
        self.is_read_by_any = np.logical_or.reduce(self.is_read)
        self.is_telling = arrays["is_telling"]
        """The words that carry or change sentiment in some pack."""
        self.is_name, self.is_ordinary = arrays["is_name"], arrays["is_ordinary"]
        self.may_be_name = arrays["may_be_name"]
        """The words that are names where they have a capital."""
        # The letters of all the packs' commoner words, and of each pack that is written without spaces.
        self.alphabet, *self.letters = map(set, arrays["letters"].tolist())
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
    def _rarer_forms(self) -> list[tuple[Affixes, Container[str]]]:
        packs = [
            replace(read_frequencies(code), affixes=read_affixes(pack_folder(code), writing))
            for code, writing in zip(self._packs, self.writings, strict=False)
        ]
        return [(Affixes(each.affixes), Dictionary(each).checked) for each in (*packs, *self._packless)]


def _sources(packs: Sequence[str], packless: Sequence[Tables]) -> Iterator[Path | str]:
    """All that `_build` reads."""
    yield repr((packs, packless))
    yield watched(NAMES_FILE, for_detection=True)
    codes = {*_rival_depths(), *(tables.wordfreq for tables in packless)}
    for folder in (folder for code in (*packs, ANY_LANGUAGE) for folder in lineage(code).values()):
        codes.add(read_settings(folder).wordfreq)
        files = sorted([*watched(folder, for_detection=True).glob("*.tsv"), *folder.glob("pack.yaml")])
        yield repr([file.name for file in files])
        yield from (watched(file, for_detection=True) for file in files)
    yield from map(wordfreq_file, sorted(filter(None, codes)))


def _build(packs: Sequence[str], packless: Sequence[Tables], writings: Sequence[Writing]) -> Arrays:
    own = [*map(_lineage_lists, packs, writings), *([_common_words(tables)] for tables in packless)]
    alphabet, letters = set[str](), [set[str]() for _ in own]
    # Each list is let go once it has its keys, so that only one language's words are held at a time.
    keyed: list[tuple[int, Ints, Floats]] = []
    for row, lists in enumerate(chain(own, ([listed] for listed in _rival_lists(packs, packless)))):
        for words, zipfs in lists:
            keyed.append((row, word_keys(words), zipfs))
            if row < len(own):
                alphabet.update("".join(compress(words, (zipfs > SLANG_WORD).tobytes())))
                letters[row].update("".join(words) if writings[row].is_unspaced else "")
    all_keys = distinct(np.concatenate([keys for _, keys, _ in keyed]))
    index, table = KeyIndex(all_keys), np.zeros((keyed[-1][0] + 1, len(all_keys) + 1), np.int16)
    for row, keys, zipfs in keyed:
        columns = index(keys)
        table[row, columns] = np.maximum(table[row, columns], np.rint(zipfs * POINTS))
    # Without its marks, a listed word may be empty.
    table[:, index(word_keys([""]))] = 0
    return {
        "keys": all_keys,
        "table": table,
        "rank": np.append(table[: len(own), :-1].max(axis=0, initial=0), np.int16(-1)),
        "letters": np.array(["".join(each) for each in (alphabet, *letters)]),
        **_marks([pack_folder(code) for code in packs], index, table[: len(own)], table[len(own) :]),
    }


def _marks(folders: list[Path], index: KeyIndex, own: Ints, rivals: Ints) -> Arrays:
    """What tells names from other words. Each has the table's columns."""

    def marked(files: Iterable[Path], kind: str = "[^\n]*") -> Bools:
        marks = np.zeros(own.shape[1], bool)
        marks[index(word_keys(chain.from_iterable(terms_with(file, kind) for file in files)))] = True
        marks[-1] = False
        return marks

    is_read, is_telling = np.zeros(own.shape, bool), np.zeros(own.shape[1], bool)
    for row, folder in enumerate(folders):
        telling = marked(folder / f"{name}.tsv" for name in SENTIMENT_TABLES)
        is_read[row] = telling | marked([folder / "slang.tsv"])
        is_telling |= telling
    files = [NAMES_FILE, *(folder / "people.tsv" for folder in folders)]
    names = marked(files, "name")
    is_common = (own >= ORDINARY * POINTS).any(axis=0) | (rivals >= FUNCTION_WORD * POINTS).any(axis=0)
    return {
        "is_read": is_read,
        "is_telling": is_telling,
        "is_name": names & ~is_read.any(axis=0) & ~marked(folder / "stopwords.tsv" for folder in folders),
        "may_be_name": names | marked(files, CAPITALISED),
        "is_ordinary": is_telling | is_common,
    }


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
