"""Numbers distinct words, and keeps what plugins compute once for each."""

from collections.abc import Callable, Mapping
from itertools import repeat
from operator import itemgetter
from typing import Any

import numpy as np

from tweetsent_core.text.numbered import Numbered, PerItem
from tweetsent_core.text.tokens import Kind, Word

END = Word("</post>", "", Kind.END)
# Stands in for a word that a model must not recognise.
HIDDEN = Word("<hidden>", "", Kind.NUMBER)
# Which handle or link it was is never kept, so none can reach a model.
MENTION = Word("<mention>", "", Kind.MENTION)
LINK = Word("<link>", "", Kind.LINK)
RESERVED = (END, HIDDEN, MENTION, LINK)


class PerWord(PerItem[Word]):
    """A value for each distinct word."""

    @classmethod
    def each(cls, value: Callable[[Word], Any], dtype: type) -> "PerWord":
        return cls(lambda words: np.fromiter(map(value, words), dtype, len(words)))

    @classmethod
    def listed(cls, table: Mapping[str, Any], dtype: type, field: str = "text") -> "PerWord":
        """What `table` has for each word's text or base, or else 0. It is quicker than `each`."""
        key = itemgetter(Word._fields.index(field))
        return cls(lambda words: np.fromiter(map(table.get, map(key, words), repeat(0)), dtype, len(words)))


class Vocabulary(Numbered[Word]):
    def __init__(self) -> None:
        super().__init__(RESERVED)
        self.words = self.items
        self._numbers: dict[tuple[str, str, int], int] = {word: n for n, word in enumerate(RESERVED)}

    def number(self, text: str, base: str, kind: int) -> int:
        key = text, base, kind
        number = self._numbers.get(key)
        if number is None:
            word = tuple.__new__(Word, key)
            number = self._numbers[word] = len(self.words)
            self.words.append(word)
        return number
