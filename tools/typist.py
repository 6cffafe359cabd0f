"""Makes the slips that people make, to learn from and to test with."""

import random
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from tweetsent.plugin import Language, without_accents
from tweetsent_plugins.spelling.signals import NEAR_KEYS, RAREST_MEANT, VOWELS

WORD = re.compile(r"(?<!\S)[^\W\d_]{5,}(?![\w'’])")
# How often each slip is tried. These are our own estimates.
SLIPS = {
    "missing": 22, "swapped": 16, "vowel": 14, "sound": 14, "undoubled": 8, "doubled": 5, "key": 5,
    "extra_key": 4, "extra_vowel": 6, "echo": 5, "any": 2, "accent": 8,
}  # fmt: skip
RAREST_LETTER = 0.0005
SECOND_SLIP, EDGE, DROPS_ACCENTS = 0.15, 0.3, 0.4
# A slip that many people make is in the frequency list, far below the word. So some slips are redrawn
# until one is.
HABIT, HABIT_TRIES, HABIT_GAP = 0.6, 8, 1.5


class Typist:
    def __init__(self, language: Language, sounds: Mapping[str, str], chance: random.Random) -> None:
        self._dictionary, self._chance = language.dictionary, chance
        alike = [*sounds.items(), *((a, b) for a in sounds for b in sounds if sounds[a] == sounds[b])]
        self._alike = sorted({pair for a, b in alike if a != b for pair in ((a, b), (b, a))})
        used = Counter("".join(language.dictionary.common))
        self._alphabet = sorted(
            a for a, n in used.items() if a.isalpha() and n > used.total() * RAREST_LETTER
        )

    def mistype_post(self, post: str) -> tuple[str, dict[str, str]]:
        """The post with a slip in one word, if it has a long one in lower case, and what that slip meant."""
        zipf = self._dictionary.any_zipf
        words = [
            found for found in WORD.finditer(post) if found[0].islower() and zipf(found[0]) >= RAREST_MEANT
        ]
        if not words:
            return post, {}
        # Long words are misspelt most.
        (found,) = self._chance.choices(words, [len(found[0]) ** 3 for found in words])
        typed = self.mistype(found[0])
        return post[: found.start()] + typed + post[found.end() :], {typed: found[0]}

    def mistype(self, word: str) -> str:
        chance, zipf = self._chance, self._dictionary.any_zipf
        typed = self._slipped(word)
        if chance.random() < HABIT:
            tries = (self._slipped(word) for _ in range(HABIT_TRIES))
            typed = next((slip for slip in tries if 0 < zipf(slip) < zipf(word) - HABIT_GAP), typed)
        if chance.random() < SECOND_SLIP and not zipf(typed):
            typed = self._slipped(typed)
        return without_accents(typed) if chance.random() < DROPS_ACCENTS else typed

    def _slipped(self, word: str) -> str:
        while True:
            (kind,) = self._chance.choices(list(SLIPS), list(SLIPS.values()))
            forms = [(at, form) for at in range(len(word)) for form in self._forms(kind, word, at)]
            if forms:
                odds = [1 if 0 < at < len(word) - 1 else EDGE for at, _ in forms]
                if (typed := self._chance.choices(forms, odds)[0][1]) != word:
                    return typed

    def _forms(self, kind: str, word: str, at: int) -> list[str]:
        start, letter, end = word[:at], word[at], word[at + 1 :]
        if kind == "sound":
            return [start + b + word[at + len(a) :] for a, b in self._alike if word.startswith(a, at)]
        if kind == "swapped":
            return [start + end[:1] + letter + end[1:]]
        if kind == "accent":
            # The accent goes to this letter.
            plain = without_accents(word)
            marked = unicodedata.normalize("NFC", plain[at : at + 1] + "\u0301")
            return [plain[:at] + marked + plain[at + 1 :]] if marked in self._alphabet else []
        keys = NEAR_KEYS.get(letter, "")
        typed = {
            "missing": [""],
            "undoubled": [""] if end.startswith(letter) else [],
            "doubled": [letter * 2],
            "vowel": list(VOWELS[:-1]) if letter in VOWELS else [],
            "key": list(keys),
            "extra_key": [letter + key for key in keys],
            "extra_vowel": [letter + vowel for vowel in VOWELS[:-1]],
            "echo": [letter + other for other in start[-2:] + end[1:3]],
            "any": self._alphabet,
        }
        return [start + letters + end for letters in typed[kind]]
