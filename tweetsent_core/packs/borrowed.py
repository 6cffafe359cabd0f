"""Lexicons that a pack borrows from an installed package, since their words are not ours to copy."""

from dataclasses import dataclass
from typing import ClassVar

from tweetsent_core.packs.tables import Tables
from tweetsent_core.registry import registry
from tweetsent_core.strategy import Strategy


@dataclass
class BorrowedLexicon(Strategy):
    kind: ClassVar[str] = "lexicon"
    # A model file records this package's version.
    package: ClassVar[str]

    def scores(self) -> dict[str, float]:
        """Lower-case terms, each with a score from -4 to 4."""
        raise NotImplementedError


def borrowed(tables: Tables) -> list[BorrowedLexicon]:
    return [registry().create(BorrowedLexicon, name) for name in tables.borrows]


def borrowed_scores(tables: Tables) -> dict[str, float]:
    return {term: score for lexicon in borrowed(tables) for term, score in lexicon.scores().items()}
