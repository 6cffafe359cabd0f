"""Finds the lexicon entry of each word, and of each phrase."""

import re

import numpy as np

from tweetsent_core.arrays import Ints, ranges
from tweetsent_core.packs.lexicon import IN_PHRASE, UNLISTED, Lexicon
from tweetsent_core.text.tokens import Kind, Word
from tweetsent_core.text.vocabulary import PerWord, Vocabulary


def entry_of(lexicon: Lexicon, word: Word) -> int:
    index = lexicon.index
    if found := index.get(word.base) or index.get(word.text):
        return found
    if word.kind == Kind.EMOJI:
        # A joined or decorated emoji means what its first picture means.
        return index.get(word.text[0], UNLISTED)
    if word.kind == Kind.EMOTICON:
        return index.get(re.sub(r"(.)\1+$", r"\1", word.text), UNLISTED)
    return index.get(word.text[1:].lower(), UNLISTED) if word.kind == Kind.HASHTAG else UNLISTED


class Entries:
    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases = phrases = lexicon.phrases
        self._of_word = PerWord.each(lambda word: entry_of(lexicon, word), np.intp)
        self._in_phrases = PerWord.each(lambda word: phrases.numbers.get(word.base, 0), np.int32)
        self.is_negated_form = PerWord.each(lambda word: lexicon.is_negated_form(word.text, word.base), bool)

    def __call__(self, vocabulary: Vocabulary, ids: Ints) -> Ints:
        entries = vocabulary.values(self._of_word).take(ids)
        if found := self._phrases.find(vocabulary.values(self._in_phrases).take(ids)):
            entries[ranges(found.starts, found.ends - found.starts)] = IN_PHRASE
            entries[found.starts] = found.entries
        return entries
