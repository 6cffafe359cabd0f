"""Finds the lexicon entry of each word, and of each phrase."""

import re
from functools import partial

import numpy as np

from tweetsent_core.arrays import Ints, ranges
from tweetsent_core.packs.lexicon import IN_PHRASE, UNLISTED, Lexicon
from tweetsent_core.text.tokens import Kind, Word
from tweetsent_core.text.vocabulary import PerWord, Vocabulary


def entry_of(lexicon: Lexicon, word: Word) -> int:
    index, (text, base, kind) = lexicon.index, word
    if (found := index.get(base) or index.get(text, UNLISTED)) or kind == Kind.WORD:
        return found
    if kind == Kind.EMOJI:
        # A joined or decorated emoji means what its first picture means.
        return index.get(text[0], UNLISTED)
    if kind == Kind.EMOTICON:
        return index.get(re.sub(r"(.)\1+$", r"\1", text), UNLISTED)
    return index.get(text[1:].lower(), UNLISTED) if kind == Kind.HASHTAG else UNLISTED


class Entries:
    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases = phrases = lexicon.phrases
        self._of_word = PerWord.each(partial(entry_of, lexicon), np.intp)
        self._in_phrases = PerWord.listed(phrases.numbers, np.int32, "base")
        self.is_negated_form = PerWord.each(lambda word: lexicon.is_negated_form(word.text, word.base), bool)

    def __call__(self, vocabulary: Vocabulary, ids: Ints) -> Ints:
        entries = vocabulary.values(self._of_word).take(ids)
        if found := self._phrases.find(vocabulary.values(self._in_phrases).take(ids)):
            entries[ranges(found.starts, found.ends - found.starts)] = IN_PHRASE
            entries[found.starts] = found.entries
        return entries
