"""One numbered table of every term that has a score or a role, with phrases."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from tweetsent_core.packs.affixes import Affixes
from tweetsent_core.packs.phrases import Phrases
from tweetsent_core.packs.tables import Tables

# Entry 0 is for a word that no table lists; entry 1 for a phrase's words after the first.
UNLISTED, IN_PHRASE = 0, 1
LONGEST_STEMMED = 30


class Lexicon:
    """Each array has one value for each entry, so `lexicon.score[batch.entries]` scores every token."""

    def __init__(self, tables: Tables, table: Callable[[str], dict[str, Any]]) -> None:
        """`table` gives one of the tables by name, with what the pack takes from elsewhere."""
        self._slang = table("slang")
        self.affixes = Affixes(tables.affixes)
        symbols = {s: (score, None) for s, score in tables.emoji.items()}
        symbols |= {s: (score, None) for s, (score, _) in tables.emoticons.items()}
        scored = table("lexicon") | symbols
        negators, contrasts = table("negators"), table("contrasts")
        modifiers = table("diminishers") | table("intensifiers")
        roles = negators | contrasts | modifiers | table("false_negations")

        self.terms = ["", "", *(scored | roles)]
        self.index = {term: entry for entry, term in enumerate(self.terms) if term}
        size = len(self.terms)
        self.score = np.zeros(size)
        self.score[2 : 2 + len(scored)] = [score for score, _ in scored.values()]
        self.when_negated = np.full(size, np.nan)
        self.when_negated[2 : 2 + len(scored)] = [np.nan if n is None else n for _, n in scored.values()]
        self.bears_sentiment = (self.score != 0) | ~np.isnan(self.when_negated)
        self.is_negator, self.is_contrast = np.zeros(size, bool), np.zeros(size, bool)
        self.is_negator[[self.index[term] for term in negators]] = True
        self.is_contrast[[self.index[term] for term in contrasts]] = True
        # What an entry multiplies the next sentiment word by, and the previous one.
        self.factor_ahead, self.factor_behind = np.ones(size), np.ones(size)
        for term, (factor, side) in modifiers.items():
            if side != "after":
                self.factor_ahead[self.index[term]] = factor
            if side != "before":
                self.factor_behind[self.index[term]] = factor
        self.is_modifier = (self.factor_ahead != 1) | (self.factor_behind != 1)

        self._unstemmed = self.index.keys() | tables.stopwords.keys() | tables.protected.keys()
        # A guest's word is a poor stem: affixes turn too many native words into look-alikes.
        native = scored if not tables.guests else tables.lexicon
        self._stems = native.keys() - roles.keys()
        self._phrase_terms = [term for term in self.index if " " in term]
        self._phrase_words = set(" ".join(self._phrase_terms).split()) - self._unstemmed

    def lists(self, word: str) -> bool:
        """Whether the word has an entry or is part of a phrase."""
        return word in self.index or word in self._phrase_words

    def base(self, word: str) -> str:
        """The listed word that this one is a form of, or the word itself."""
        if word in self._unstemmed or not self.affixes.may_apply(word) or len(word) > LONGEST_STEMMED:
            return word
        in_phrase = None
        for stem in self.affixes.stems(word):
            if stem in self._stems:
                return stem
            if in_phrase is None and stem in self._phrase_words:
                in_phrase = stem
        return in_phrase or word

    @cached_property
    def phrases(self) -> Phrases:
        """Phrases by their words' bases. As written they win over a form that another phrase shares."""
        written = {tuple(term.split()): self.index[term] for term in self._phrase_terms}
        normal = {
            words if self._slang.keys().isdisjoint(words) else self._without_slang(words): entry
            for words, entry in written.items()
        }
        bases = {word: self.base(word) for word in {word for words in normal for word in words}}
        stemmed = {tuple(map(bases.__getitem__, words)): entry for words, entry in normal.items()}
        return Phrases(stemmed | normal | written)

    def _without_slang(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(" ".join(self._slang.get(word, word) for word in words).split())
