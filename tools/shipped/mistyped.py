"""Copies of posts with typing slips, from which a model learns not to rest on one spelling of one word."""

import random
import re
from functools import cache

from tools.typist import Typist
from tweetsent_core.language import Language

WORD = re.compile(r"(?<![\w@#/])[^\W\d_]{3,}")
SHARE_OF_WORDS, SLIPS_OF_A_WORD = 0.15, 4


def mistyped(texts: list[str], language: Language) -> list[str]:
    chance = random.Random(0)
    typist = Typist(language, {}, chance)

    @cache
    def slip(word: str, _number: int) -> str:
        return typist.mistype(word)

    def typed(found: re.Match[str]) -> str:
        return (
            slip(found[0], chance.randrange(SLIPS_OF_A_WORD))
            if chance.random() < SHARE_OF_WORDS
            else found[0]
        )

    return [WORD.sub(typed, text) for text in texts]
