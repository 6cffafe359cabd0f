"""Informal spellings: listed slang, spelling rules, missing accents, dropped vowels and swapped letters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, islice

from tweetsent.plugin import (
    COMMON_ZIPF,
    Count,
    Flag,
    Language,
    Normalizer,
    Rewrite,
    Token,
    UsageError,
    Weight,
    without_accents,
)

MOST_PAIRS = 30
SHORTEST_HOST = 3
VOWELS = str.maketrans("", "", "aeiou")
CONSONANT = re.compile("[^aeiou]")
SHORTEST_MENDED = 3
LIKE_A_NAME = Flag.TITLE | Flag.CAPITALS | Flag.IN_HASHTAG


@dataclass
class Slang(Normalizer, compiles=True):
    """Expands the slang, abbreviations and contractions in the pack's slang.tsv."""

    # Endings that a listed form may carry: `liatnya` follows from `liat`.
    clitics: list[str] = field(default_factory=list)
    # Forms that are a name or a letter when they have a capital, as in `vitamin D`.
    lowercase_only: list[str] = field(default_factory=list)
    # Forms that keep their spelling, and are only looked up as their normal form.
    as_typed: list[str] = field(default_factory=list)

    def prepare(self, language: Language) -> Rewrite:
        slang, dictionary, clitics = language.slang, language.dictionary, tuple(self.clitics)

        def expand(token: Token) -> list[Token] | None:
            text = token.text
            if text in slang:
                if token.flags & LIKE_A_NAME and text in self.lowercase_only:
                    return None
                if text in self.as_typed:
                    return [Token(text, token.kind, token.flags | Flag.SETTLED, slang[text])]
                return token.becomes(slang[text], Flag.SETTLED)
            if not text.endswith(clitics) or token.flags & LIKE_A_NAME:
                return None
            for clitic in filter(text.endswith, clitics):
                host = text.removesuffix(clitic)
                if len(host) >= SHORTEST_HOST and host in slang:
                    joined = slang[host] + clitic
                    if dictionary.zipf(joined) > dictionary.zipf(text):
                        return respelt(language, token, joined)
            return None

        return expand


@dataclass
class Rewrites(Normalizer, compiles=True):
    """Tries the pack's rewrites.tsv on an uncommon word, and keeps a result that is a commoner word."""

    # All in Zipf points. A word as common as `known` stays; a result must reach `lowest`, and beat
    # the word by `margin`.
    known: Weight = 4.0
    margin: Weight = 1.2
    lowest: Weight = 3.0

    def prepare(self, language: Language) -> Rewrite:
        rules = [(re.compile(pattern), target) for pattern, target in language.tables.rewrites]
        dictionary, slang, listed = language.dictionary, language.slang, language.lexicon.index
        zipf_of = dictionary.zipf if self.lowest >= COMMON_ZIPF else dictionary.any_zipf

        def candidates(word: str) -> Iterator[str]:
            """The rules' order decides, and one rule comes before two."""
            applied = [(rule, target, rule.sub(target, word)) for rule, target in rules if rule.search(word)]
            for _, _, form in applied:
                yield form
            for (_, _, form), (rule, target, _) in islice(combinations(applied, 2), MOST_PAIRS):
                yield rule.sub(target, form)

        def spelt(word: str) -> str:
            accented = dictionary.accented(word)
            return accented if accented != word and zipf_of(accented) > zipf_of(word) else word

        def rewrite(token: Token) -> list[Token] | None:
            text = token.text
            if dictionary.zipf(text) >= self.known or text in listed:
                return None
            if token.flags & LIKE_A_NAME and text.isalpha():
                return None
            for candidate in candidates(text):
                normal = slang.get(candidate) or spelt(candidate)
                zipf = min(map(zipf_of, normal.split())) if " " in normal.strip() else zipf_of(normal)
                if zipf >= self.lowest and normal != text:
                    own = max(dictionary.any_zipf(text), zipf_of(spelt(text)))
                    if zipf > own + self.margin:
                        return None if is_valid(language, text) else respelt(language, token, normal)
            return None

        return rewrite


@dataclass
class Accents(Normalizer, compiles=True):
    """Restores accents where the accented word is the commoner one by `margin`."""

    margin: Weight = 0.1
    # An accented word that is at most this much rarer is not written, but the lexicon is asked for it.
    lookup_margin: Weight = 0.2
    # Accents that were typed are moved only for a word this much commoner.
    moving_margin: Weight = 2.0
    # A regular expression for accented words that are also words without the accent (`llegó`, `llego`).
    # Only the sentence could tell, so the spelling stays and the lexicon is asked for the commoner one.
    ambiguous: str = ""

    def prepare(self, language: Language) -> Rewrite:
        dictionary, lexicon = language.dictionary, language.lexicon
        try:
            is_ambiguous = re.compile(self.ambiguous or "(?!)").search
        except re.error as error:
            raise UsageError(f"normalize.accents.ambiguous is not a regular expression: {error}.") from None

        if language.writing.is_unspaced:
            return lambda token: None  # its tone and voicing marks are no accents

        def restore(token: Token) -> list[Token] | None:
            text = token.text
            is_common, is_plain = text in dictionary.common, text.isascii()
            if text in lexicon.index or (is_common and not is_plain):
                return None
            accented = dictionary.accented(without_accents(text), rare=not is_common)
            if accented == text or accented.isascii():
                return None
            gain = dictionary.any_zipf(accented) - dictionary.any_zipf(text)
            if is_plain and gain > -self.lookup_margin and (gain <= self.margin or is_ambiguous(accented)):
                base = lexicon.base(accented)
                if base != accented or base in lexicon.index:
                    return [Token(text, token.kind, token.flags | Flag.SETTLED, base)]
                return token.becomes(text, Flag.SETTLED) if gain > self.margin else None
            if gain <= (self.margin if is_plain else self.moving_margin):
                return None
            return respelt(language, token, accented)

        return restore


@dataclass
class DroppedVowels(Normalizer, compiles=True):
    """Restores a word that was typed without some of its vowels, if one common word clearly fits."""

    # In Zipf points: the word must reach `lowest`, beat what was typed by `margin` and the next by `lead`.
    lowest: Weight = 4.0
    margin: Weight = 2.0
    lead: Weight = 0.5
    shortest: Count = 4

    def prepare(self, language: Language) -> Rewrite:
        dictionary, slang, lexicon = language.dictionary, language.slang, language.lexicon

        @cache
        def by_consonants() -> dict[str, list[tuple[float, str, str]]]:
            index: dict[str, list[tuple[float, str, str]]] = {}
            for word, zipf in dictionary.common.items():
                if zipf >= self.lowest and word not in slang:
                    plain = without_accents(word)
                    index.setdefault(plain.translate(VOWELS), []).append((zipf, word, plain))
            return index

        def restore(token: Token) -> list[Token] | None:
            text = token.text
            if text in dictionary.common or token.flags & LIKE_A_NAME or len(text) < self.shortest:
                return None
            alike = by_consonants().get(text.translate(VOWELS))
            if not alike or text in lexicon.index:
                return None
            fits = sorted((entry for entry in alike if _lacks_vowels(text, entry[2])), reverse=True)
            if not fits or (len(fits) > 1 and fits[0][0] - fits[1][0] < self.lead):
                return None
            zipf, word, _ = fits[0]
            if zipf - dictionary.any_zipf(text) < self.margin or is_valid(language, text):
                return None
            return respelt(language, token, word)

        return restore


def _lacks_vowels(short: str, full: str) -> bool:
    """People drop a syllable's vowels together, never a word's first, and its last only with all the rest."""
    if short[0] != full[0] or (short[-1] != full[-1] and short != short.translate(VOWELS)):
        return False
    groups = zip(CONSONANT.split(short), CONSONANT.split(full), strict=True)
    return all(typed in ("", wanted) for typed, wanted in groups)


@dataclass
class Swaps(Normalizer, compiles=True):
    """Mends an unknown word that is a common one with two neighbouring letters swapped."""

    # The Zipf frequency that the mended word must have.
    lowest: Weight = 3.5

    def prepare(self, language: Language) -> Rewrite:
        common, lexicon = language.dictionary.common, language.lexicon

        def mend(token: Token) -> list[Token] | None:
            text = token.text
            if text in common or token.flags & LIKE_A_NAME or len(text) < SHORTEST_MENDED:
                return None
            known = common.keys() & [
                f"{text[:n]}{text[n + 1]}{text[n]}{text[n + 2 :]}" for n in range(len(text) - 1)
            ]
            if not known or lexicon.lists(token.base or text):
                return None
            zipf, meant = max((common[word], word) for word in known)
            return [token._replace(text=meant, base=lexicon.base(meant))] if zipf >= self.lowest else None

        return mend


def is_valid(language: Language, word: str) -> bool:
    """Whether the word, or the stem that it inflects, is in a checked dictionary or another pack's.

    It may load that dictionary, so steps ask last, when they are about to change a word.
    """
    checked = language.dictionary.checked
    if word in checked or language.is_foreign(word):
        return True
    return any(stem in checked for stem in language.lexicon.affixes.stems(word, 1))


def respelt(language: Language, token: Token, text: str) -> list[Token]:
    """The token as `text`. It keeps its score if only the typed form leads to one."""
    lexicon = language.lexicon
    base = lexicon.base(token.text)
    score = lexicon.score[lexicon.index.get(base, 0)]
    if score and " " not in text and lexicon.base(text) not in lexicon.index:
        return [Token(text, token.kind, token.flags | Flag.SETTLED, base)]
    return token.becomes(text, Flag.SETTLED)
