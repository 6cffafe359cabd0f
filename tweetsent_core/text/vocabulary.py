"""Numbers distinct words, and keeps what plugins compute once for each."""

import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.text.tokens import Kind, Word

END = Word("</post>", "", Kind.END)
# Stands in for a word that a model must not recognise.
HIDDEN = Word("<hidden>", "", Kind.NUMBER)
# Which handle or link it was is never kept, so none can reach a model.
MENTION = Word("<mention>", "", Kind.MENTION)
LINK = Word("<link>", "", Kind.LINK)
RESERVED = (END, HIDDEN, MENTION, LINK)
# Few enough for their arrays to stay in the processor's cache.
WORDS_AT_ONCE = 2_000


class PerWord:
    """A value for each distinct word. `compute` is given the words that are new, and returns an array."""

    def __init__(self, compute: Callable[[Sequence[Word]], NDArray[Any]]) -> None:
        self.compute = compute

    @classmethod
    def each(cls, value: Callable[[Word], Any], dtype: type) -> "PerWord":
        return cls(lambda words: np.fromiter(map(value, words), dtype, len(words)))

    @classmethod
    def listed(cls, table: Mapping[str, Any], dtype: type, field: str = "text") -> "PerWord":
        """What `table` has for each word's text or base, or else 0. It is quicker than `each`."""
        key = itemgetter(Word._fields.index(field))
        return cls(lambda words: np.fromiter(map(table.get, map(key, words), repeat(0)), dtype, len(words)))


class Vocabulary:
    def __init__(self) -> None:
        self.words: list[Word] = list(RESERVED)
        self._numbers: dict[tuple[str, str, int], int] = {word: n for n, word in enumerate(RESERVED)}
        self._values: WeakKeyDictionary[PerWord, tuple[NDArray[Any], int]] = WeakKeyDictionary()
        self._lock = threading.RLock()

    def number(self, text: str, base: str, kind: int) -> int:
        key = text, base, kind
        number = self._numbers.get(key)
        if number is None:
            word = tuple.__new__(Word, key)
            number = self._numbers[word] = len(self.words)
            self.words.append(word)
        return number

    def values(self, table: PerWord) -> NDArray[Any]:
        """Indexed by word number. It may have spare rows at the end."""
        values, filled = self._values.get(table) or (None, 0)
        if values is not None and filled == len(self.words):
            return values
        with self._lock:
            starts = range(filled, len(self.words), WORDS_AT_ONCE)
            parts = [table.compute(self.words[start : start + WORDS_AT_ONCE]) for start in starts or [filled]]
            new = parts[0] if len(parts) == 1 else np.concatenate(parts)
            size = filled + len(new)
            if values is None:
                values = new
            else:
                if size > len(values):
                    values = np.concatenate([values, np.zeros((size, *values.shape[1:]), values.dtype)])
                values[filled:size] = new
            self._values[table] = values, size
            return values
