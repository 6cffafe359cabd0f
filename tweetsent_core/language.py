"""A language as the text engine uses it: a pack's tables with their look-ups built on demand."""

from functools import cache, cached_property
from typing import Any

from tweetsent_core.packs.borrowed import borrowed_scores
from tweetsent_core.packs.dictionary import Dictionary
from tweetsent_core.packs.folder import ANY_LANGUAGE as ANY_LANGUAGE
from tweetsent_core.packs.folder import load_tables, pack_folder
from tweetsent_core.packs.lexicon import Lexicon
from tweetsent_core.packs.segmenter import Segmenter, pack_segmenter
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import Writing

AUTO = "auto"


class Language:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.code, self.root = tables.code, tables.root or tables.code
        self.writing = Writing(tables)
        self.table = cache(self._merged)

    @classmethod
    def installed(cls, code: str) -> "Language":
        return cls(load_tables(pack_folder(code), code))

    def __reduce__(self) -> tuple[type["Language"], tuple[Tables]]:
        return Language, (self.tables,)

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.tables)

    @property
    def slang(self) -> dict[str, str]:
        return self.table("slang")

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.tables, self.table)

    @cached_property
    def segmenter(self) -> Segmenter:
        """Cuts a run of a script that has no spaces into words."""
        return pack_segmenter(self.lexicon, self.dictionary.common, self.lexicon.whole_words)

    def is_foreign(self, word: str) -> bool:
        """Whether another installed pack uses the word more than this one does."""
        own = self.dictionary.zipf(word)
        return any(other.zipf(word) > own for other in self._neighbours)

    def _merged(self, name: str) -> dict[str, Any]:
        """One of the pack's tables, with the entries that it borrows, and those of its guests."""
        merged: dict[str, Any] = {}
        own, reserved = self.dictionary.zipf, self.tables.stopwords | self.tables.protected
        for guest, theirs in zip(self.tables.guests, self.guest_dictionaries, strict=True):
            # A word that is commoner in this language has this language's meaning.
            merged |= {
                term: value
                for term, value in _with_borrowed(guest, name).items()
                if theirs.zipf(term) >= own(term) and term not in reserved and term not in self.tables.lexicon
            }
        return merged | _with_borrowed(self.tables, name)

    @cached_property
    def guest_dictionaries(self) -> list[Dictionary]:
        return [Dictionary(tables) for tables in self.tables.guests]

    @cached_property
    def _neighbours(self) -> list[Dictionary]:
        return [Dictionary(tables) for tables in self.tables.neighbours]


def _with_borrowed(tables: Tables, name: str) -> dict[str, Any]:
    own: dict[str, Any] = getattr(tables, name)
    if name == "lexicon" and tables.borrows:
        return {term: (score, None) for term, score in borrowed_scores(tables).items()} | own
    return own
