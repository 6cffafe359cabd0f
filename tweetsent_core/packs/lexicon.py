"""One numbered table of every term that has a score or a role, with phrases."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from tweetsent_core.packs.affixes import SHORTEST_REST, Affixes
from tweetsent_core.packs.phrases import Phrases
from tweetsent_core.packs.tables import Tables
from tweetsent_core.packs.writing import Writing, unspaced_run

# Entry 0 is for a word that no table lists; entry 1 for a phrase's words after the first.
UNLISTED, IN_PHRASE = 0, 1
LONGEST_STEMMED = 30


class Lexicon:
    """Each array has one value for each entry, so `lexicon.score[batch.entries]` scores every token."""

    def __init__(self, tables: Tables, table: Callable[[str], dict[str, Any]]) -> None:
        """`table` gives one of the tables by name, with what the pack takes from elsewhere."""
        self._slang = table("slang")
        self._writing = Writing(tables)
        shortest = 1 if self._writing.has_short_stems else SHORTEST_REST
        self.affixes = Affixes(tables.affixes, shortest)
        affirming = [rule for rule in tables.affixes if len(rule) == 2]
        self.has_negating_affixes = len(affirming) < len(tables.affixes)
        self._affirming = Affixes(affirming, shortest) if self.has_negating_affixes else self.affixes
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
        # The negators of the words after them, and of those before.
        following = {term for term, side in negators.items() if side in ("after", "both")}
        self.negates_ahead, self.negates_behind = self.is_negator.copy(), np.zeros(size, bool)
        self.negates_ahead[[self.index[term] for term in following if negators[term] == "after"]] = False
        self.negates_behind[[self.index[term] for term in following]] = True
        self.negates_late = bool(following) or self.has_negating_affixes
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
        # A negator that follows its word is a verb or an ending, and inflects like one.
        self._stems = native.keys() - roles.keys() | following
        if self._writing.is_plain:
            self._phrase_terms = {term: tuple(term.split()) for term in self.index if " " in term}
        else:
            self._phrase_terms = {t: words for t in self.index if len(words := self._words_of(t)) > 1}
        self._phrase_words = set().union(*self._phrase_terms.values()) - self._unstemmed

    @cached_property
    def whole_words(self) -> set[str]:
        """Every term, stop word, protected word and slang form."""
        return self._unstemmed | self._slang.keys()

    def forms(self) -> Iterator[str]:
        """The terms, the words of the phrases, and what one affix rule makes of them."""
        yield from (*self.index, *self._phrase_words)
        for stem in self._stems | self._phrase_words:
            yield from self.affixes.forms(stem)

    def is_negated_form(self, word: str, base: str) -> bool:
        """Whether the word leads to its base only through an affix that negates."""
        if word == base or len(word) > LONGEST_STEMMED:
            return False
        return base in self.affixes.stems(word) and base not in self._affirming.stems(word)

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
        written = {words: self.index[term] for term, words in self._phrase_terms.items()}
        normal = {
            words if self._slang.keys().isdisjoint(words) else self._without_slang(words): entry
            for words, entry in written.items()
        }
        bases = {word: self.base(word) for word in {word for words in normal for word in words}}
        stemmed = {tuple(map(bases.__getitem__, words)): entry for words, entry in normal.items()}
        return Phrases(stemmed | normal | written)

    def _words_of(self, term: str) -> tuple[str, ...]:
        """A term is cut where a post would be: also after an elided word, and at a change of script."""
        writing = self._writing
        words = (" ".join(unspaced_run().split(term)) if writing.is_unspaced else term).split()
        if writing.elides:
            words = [part for word in words for part in writing.elided(word, self.whole_words)]
        return tuple(words)

    def _without_slang(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(" ".join(self._slang.get(word, word) for word in words).split())
