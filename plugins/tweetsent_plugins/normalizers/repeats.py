"""Repeated letters: laughter, stretched words and plain squeezing."""

import re
from dataclasses import dataclass, field
from itertools import product
from typing import ClassVar

from tweetsent.plugin import (
    COMMON_ZIPF,
    Count,
    Dictionary,
    Flag,
    Language,
    Normalizer,
    Rewrite,
    Token,
    Weight,
)
from tweetsent_plugins.normalizers.informal import is_valid

RUN = re.compile(r"([^\W\d])\1+")
LONG_RUN = re.compile(r"([^\W\d])\1\1+")
LONGEST_RUN = 5
OVERLONG_RUN = re.compile(rf"(.)\1{{{LONGEST_RUN},}}")
VOWEL = re.compile("[aeiouyà-ÿ]")
MOST_RUNS, LONGEST_SHORTENED = 5, 40
FOREIGN_ZIPF = 4.5
RARE_ZIPF = 1.5
SLANG_ZIPF = 4.5
SHORT_WORD = 3
STRESSED_GAP = 1.1


@dataclass
class Laughter(Normalizer, compiles=True):
    """Recognises laughter of any length. `forms` gives each syllable's lexicon entry."""

    forms: dict[str, str] = field(default_factory=lambda: {"ha": "haha", "he": "hehe"})
    # Longer laughter is written as its entry; so is mistyped laughter, if `tidy`.
    longest: Count = 14
    tidy: bool = False

    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        forms = {frozenset(syllable): (syllable, entry) for syllable, entry in self.forms.items()}
        letters, protected = "".join(self.forms), language.tables.protected

        def recognise(token: Token) -> list[Token] | None:
            text = token.text
            if text.strip(letters) or text in protected or frozenset(text) not in forms:
                return None
            syllable, entry = forms[frozenset(text)]
            if len(RUN.sub(r"\1", text)) < 2 * len(syllable):
                return None  # `ahhh` is a sigh
            mistyped = self.tidy and text.replace(syllable, "")
            written = entry if len(text) > self.longest or mistyped else text
            return [Token(written, token.kind, token.flags | Flag.SETTLED, entry)]

        return recognise


@dataclass
class Stretch(Normalizer, compiles=True):
    """Shortens stretched letters to a dictionary word (`gooood` is `good`), remembering the stress."""

    # A word with only double letters stays if it is this common, or if no shorter form is `margin` commoner.
    # With 0, only runs of three letters are looked at, which is quicker.
    known: Weight = 3.0
    margin: Weight = 1.5
    # How much commoner a form with a single letter must be to beat one that keeps a double.
    double_bonus: Weight = 1.6
    # The letters that the language doubles inside words. Such a double in a listed word is no stretch.
    doubles: str = "bcdefglmnoprstz"
    # Whether an accent marks a short word as stressed, so that `siii` is `sí` and not `si`.
    accent_is_stress: bool = False
    # Interjections have no right length. These keep theirs, and are looked up in the form given here.
    interjections: list[str] = field(default_factory=list)
    # Whether a stretched word stays as typed when no shorter form is in the dictionary.
    keep_unknown: bool = False

    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        dictionary, slang, listed = language.dictionary, language.slang, language.lexicon.index
        protected = language.tables.protected
        neighbours = [Dictionary(tables) for tables in language.tables.neighbours]
        interjections = {RUN.sub(r"\1", word): word for word in self.interjections}
        interjection_letters = set(map(frozenset, interjections))
        has_words = bool(language.tables.wordfreq or language.tables.words)

        def commonness(word: str) -> float:
            zipf = dictionary.zipf(word) or dictionary.zipf(dictionary.accented(word))
            if word in slang:
                return max(zipf, SLANG_ZIPF)
            return zipf or (COMMON_ZIPF if language.lexicon.base(word) in listed else 0)

        def preference(word: str) -> float:
            zipf = commonness(word)
            doubles = sum(letter in self.doubles for letter in RUN.findall(word))
            # Rare words with doubles are often stretched ones themselves, so they only win a near tie.
            return zipf and zipf + doubles * (self.double_bonus if zipf > SLANG_ZIPF else 0.1)

        def is_word(word: str) -> bool:
            # Nearly every string of two or three letters is in the frequency list.
            lowest = SLANG_ZIPF if len(word) <= SHORT_WORD else COMMON_ZIPF
            return (
                commonness(word) >= lowest
                or word in listed
                or (len(word) > SHORT_WORD and word in dictionary.checked)
            )

        def stressed(word: str) -> str:
            if not self.accent_is_stress or len(word) > SHORT_WORD or word[-1] not in "eiu":
                return word
            accented = dictionary.accented(word)
            return accented if dictionary.zipf(accented) > dictionary.zipf(word) - STRESSED_GAP else word

        def undoubled(token: Token) -> str | None:
            """For a word with no run longer than two, which may well be spelt so."""
            text = token.text
            own = dictionary.zipf(text)
            if own >= self.known or text in listed:
                return None
            # With a capital it may be a name, unless it is a word of the lexicon with its end drawn out.
            is_drawn_out = text[-1] == text[-2] and language.lexicon.base(text[:-1]) in listed
            if token.flags & (Flag.TITLE | Flag.CAPITALS) and not is_drawn_out:
                return None
            is_regular = text[-1] != text[-2] and all(letter in self.doubles for letter in RUN.findall(text))
            # With no vowel, it is more likely initials.
            if (own and is_regular) or not (VOWEL.search(text) or text[:-1] in slang):
                return None
            # Another language's `too` stays, but not its `noo`, which is stretched there as well.
            if any(other.zipf(text) >= FOREIGN_ZIPF for other in neighbours):
                return None
            best = max(_shorter_forms(text), key=preference)
            is_alien = not (own or self.keep_unknown) and not set(RUN.findall(text)) & set(self.doubles)
            if is_alien and dictionary.any_zipf(best) > max(dictionary.any_zipf(text) + 1, RARE_ZIPF):
                return best
            if commonness(best) - max(own, COMMON_ZIPF - 0.5) <= self.margin:
                return None
            if len(best) < 2 or (is_regular and is_valid(language, text)):
                return None
            return best

        common = dictionary.common
        shortest_stretch = re.compile(r"(.)\1" if self.known else r"(.)\1\1")

        def shorten(token: Token) -> list[Token] | None:
            text = token.text
            if common.get(text, 0) >= SLANG_ZIPF or not shortest_stretch.search(text):
                return None
            if token.flags & Flag.SETTLED or text in protected or text in slang:
                return None
            doubled = LONG_RUN.sub(r"\1\1", text) if LONG_RUN.search(text) else text
            interjection = text
            if frozenset(text) in interjection_letters:
                interjection = interjections.get(RUN.sub(r"\1", text), text)
            if len(text) > len(interjection) and (doubled != text or text not in listed):
                cut = OVERLONG_RUN.sub(r"\1" * LONGEST_RUN, text)
                return [Token(cut, token.kind, token.flags | Flag.STRETCHED | Flag.SETTLED, interjection)]
            if doubled == text:
                shorter = undoubled(token)
                return token.becomes(stressed(shorter), Flag.STRETCHED) if shorter else None
            if len(doubled) == 2:
                # One letter alone, as in `www` or `mmmmm`.
                return token.becomes(text[:3], Flag.STRETCHED) if len(text) > 3 else None
            best = max(_shorter_forms(doubled), key=preference)
            if not has_words:
                best = doubled
            elif self.keep_unknown and not is_word(best):
                best = OVERLONG_RUN.sub(r"\1" * LONGEST_RUN, text)
            elif not commonness(best):
                best = LONG_RUN.sub(r"\1", text)
            return token.becomes(stressed(best), Flag.STRETCHED)

        return shorten


def _shorter_forms(word: str) -> list[str]:
    """Each double letter as one or two, starting with the shortest form."""
    parts = RUN.split(word)
    if len(parts) // 2 > MOST_RUNS or len(word) > LONGEST_SHORTENED:
        return ["".join(parts)]
    options = [(part, part * 2) if index % 2 else (part,) for index, part in enumerate(parts)]
    return ["".join(choice) for choice in product(*options)]


@dataclass
class Squeeze(Normalizer, compiles=True):
    """Cuts every run of a letter to `most`, whatever the dictionary says. Slang forms are left to `slang`."""

    most: Count = 1

    respells: ClassVar[bool] = False

    def prepare(self, language: Language) -> Rewrite:
        run = re.compile(rf"(([^\W\d])\2{{{self.most - 1}}})\2+")
        slang, lexicon, protected = language.slang, language.lexicon, language.tables.protected

        def squeeze(token: Token) -> list[Token] | None:
            text = token.text
            squeezed = run.sub(r"\1", text)
            if squeezed == text or text in slang or text in protected:
                return None
            # `good` becomes `god`, but the lexicon still sees the word that was written.
            if language.dictionary.zipf(text) or text in lexicon.index:
                return [Token(squeezed, token.kind, token.flags | Flag.SETTLED, lexicon.base(text))]
            return token.becomes(squeezed, Flag.STRETCHED)

        return squeeze
