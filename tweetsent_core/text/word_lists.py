"""The word frequencies by which languages are told apart. Each list is loaded when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

from tweetsent_core.language import ANY_LANGUAGE
from tweetsent_core.packs.dependencies import COMMON_ZIPF, wordfreq_zipfs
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
Zipfs = dict[str, float]


class WordLists:
    """Those of the packs, and of their *rivals*: the languages that the pack for any language stands for."""

    def __init__(self, packs: Sequence[str], packless: Sequence[Tables]) -> None:
        self._packs, self._packless = packs, packless

    @cached_property
    def writings(self) -> list[Writing]:
        written = [read_writing(pack_folder(code)) for code in self._packs]
        return [Writing(tables) for tables in (*written, *self._packless)]

    @cached_property
    def own(self) -> list[Zipfs]:
        found, rivals = [], _rival_depths()
        for code, writing in zip(self._packs, self.writings, strict=False):
            tables = read_frequencies(code) if writing.is_plain else read_pack(pack_folder(code))
            # A pack puts the rival of its own code out of the race, so it takes over the rival's words.
            tables.wordfreq = tables.wordfreq or (code if code in rivals else None)
            common = Dictionary(tables).common
            listed = dict.fromkeys(_terms(code, "lexicon", "stopwords", "protected"), COMMON_ZIPF)
            slang = {form: max(SLANG_WORD, common.get(form, 0)) for form in _terms(code, "slang")}
            found.append({**listed, **common, **slang})
        return found + [Dictionary(tables).common for tables in self._packless]

    @cached_property
    def rivals(self) -> list[Zipfs]:
        covered = {*self._packs, *(read_settings(pack_folder(code)).wordfreq for code in self._packs)}
        covered |= {code for tables in self._packless for code in (tables.code, tables.wordfreq or "")}
        return [
            wordfreq_zipfs(code, lowest) for code, lowest in _rival_depths().items() if code not in covered
        ]

    def best_of_rivals(self, word: str, unlisted: float) -> float:
        if word not in self._rival_words:
            return unlisted
        return max([zipfs[word] for zipfs in self.rivals if word in zipfs])

    @cached_property
    def _rival_words(self) -> set[str]:
        return set().union(*self.rivals)

    @cached_property
    def letters(self) -> list[set[str]]:
        return [set("".join(zipfs)) for zipfs in self.own]

    @cached_property
    def alphabet(self) -> set[str]:
        return set("".join([word for zipfs in self.own for word, zipf in zipfs.items() if zipf > SLANG_WORD]))


def _rival_depths() -> dict[str, float]:
    settings = read_settings(pack_folder(ANY_LANGUAGE))
    distant = dict.fromkeys(settings.stands_for_distant, DISTANT_RIVAL_LOWEST)
    return distant | dict.fromkeys(settings.stands_for, RIVAL_LOWEST)


def _terms(code: str, *tables: str) -> list[str]:
    return [word for table in tables for word in first_column_words(pack_folder(code) / f"{table}.tsv")]
