"""The `thresholds` method of spelling: a checker proposes, a ranker orders, and fixed limits decide."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, get_args

from tweetsent.plugin import Count, Flag, Language, Normalizer, Ranker, Rewrite, Token, Weight
from tweetsent_plugins.normalizers.informal import LIKE_A_NAME, is_valid
from tweetsent_plugins.spelling.rankers import KernelRanker

Slip = Literal["swap", "double", "missing", "extra", "key", "sound", "vowel"]

KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
SOUND_ALIKE = ("mn", "bv", "sc", "sz", "cz", "ck", "iy", "gj")
LONGEST_WORD = 20


def slip(typed: str, meant: str) -> Slip | None:
    """The kind of the one edit between two words.

    None at the first letter or the last, where an edit mostly gives a name or another form of the word.
    """
    at = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), None)
    shorter, longer = sorted((typed, meant), key=len)
    if at == 0 or typed == meant:
        return None
    if len(typed) != len(meant):
        at = len(shorter) if at is None else at
        if longer[at] == longer[at - 1]:
            return "double"
        if at == len(shorter):
            return None
        return "missing" if typed == shorter else "extra"
    if at is None or at == len(typed) - 1:
        return None
    if typed[at + 1] != meant[at + 1]:
        return "swap"
    pair = typed[at] + meant[at]
    if any(pair in row or pair[::-1] in row for row in KEY_ROWS):
        return "key"
    if pair in SOUND_ALIKE or pair[::-1] in SOUND_ALIKE:
        return "sound"
    return None if pair.strip("aeiou") else "vowel"


@dataclass
class Thresholds(Normalizer):
    """Corrects a word that is one edit from a common one, when the ranker is confident."""

    ranker: Ranker = field(default_factory=KernelRanker)
    # The kinds of edit that count as a slip of the hand. Any other is taken to be a different word.
    slips: list[Slip] = field(default_factory=lambda: list(get_args(Slip)))
    # Short words lie close together, so below `sure_length` only swapped and doubled letters count.
    shortest: Count = 5
    sure_length: Count = 6
    # All in Zipf points. A word as common as `known` is valid, and a candidate must reach `lowest`.
    known: Weight = 2.5
    lowest: Weight = 3.5
    # The best candidate's score must beat the word's own frequency by `margin` and the next by `lead`.
    margin: Weight = 1.0
    lead: Weight = 0.5
    # A word in no list at all counts as this common.
    unlisted: Weight = 1.5

    def prepare(self, language: Language) -> Rewrite:
        dictionary, lexicon = language.dictionary, language.lexicon
        safest = [kind for kind in self.slips if kind in ("swap", "double")]
        proposer = cache(lambda: self._proposer(language))

        def correct(token: Token) -> list[Token] | None:
            word = token.text
            if word in dictionary.common or token.flags & LIKE_A_NAME or not word.isalpha():
                return None
            if not self.shortest <= len(word) <= LONGEST_WORD or word in lexicon.index:
                return None
            own = dictionary.any_zipf(word)
            if own >= self.known:
                return None
            slips = self.slips if len(word) >= self.sure_length else safest
            candidates = proposer()(word)
            if not any(slip(word, candidate) in slips for candidate in candidates):
                return None
            if lexicon.base(word) != word or any(map(dictionary.zipf, lexicon.affixes.stems(word, 1))):
                return None
            scores = self.ranker.scores(word, candidates)
            best, *others = sorted(scores, key=lambda candidate: (-scores[candidate], candidate))
            needed = max([max(own, self.unlisted) + self.margin, *(scores[c] + self.lead for c in others)])
            if scores[best] <= needed or slip(word, best) not in slips or is_valid(language, word):
                return None
            return token.becomes(best, Flag.SETTLED)

        return correct

    def _proposer(self, language: Language) -> Callable[[str], dict[str, float]]:
        from spellchecker import SpellChecker

        zipfs = {
            word: zipf
            for word, zipf in language.dictionary.common.items()
            if zipf >= self.lowest and word.isalpha() and word not in language.slang
        }
        # Distance 2 costs up to ten seconds a word.
        checker = SpellChecker(language=None, distance=1)
        checker.word_frequency.load_json(dict.fromkeys(zipfs, 1))
        # Two words one edit apart share a form with at most one letter deleted. Most unknown words
        # have no candidate, and this index tells so at a thirtieth of the cost of asking.
        by_initial: dict[str, list[str]] = {}
        for word in zipfs:
            by_initial.setdefault(word[0], []).append(word)

        @cache
        def near(initial: str) -> set[str]:
            return {form for word in by_initial[initial] for form in _with_one_deleted(word)}

        def propose(word: str) -> dict[str, float]:
            if word[0] not in by_initial or near(word[0]).isdisjoint(_with_one_deleted(word)):
                return {}
            return {found: zipfs[found] for found in checker.edit_distance_1(word) & zipfs.keys()}

        return propose


def _with_one_deleted(word: str) -> list[str]:
    """The first letter stays, because no slip changes it."""
    return [word[:i] + word[i + 1 :] for i in range(1, len(word) + 1)]
