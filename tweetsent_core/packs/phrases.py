"""Finds listed phrases in a batch: numpy picks the places worth a look, and a trie does the rest."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tweetsent_core.arrays import Ints

SLOTS = 1 << 18
STRIDE = 2053
OPENS, IS_PHRASE = 1, 2
FEW = 10
# In a trie node, the key of the entry that ends there. No word has this number.
ENTRY = -1


class Phrases:
    def __init__(self, entries: Mapping[tuple[str, ...], int]) -> None:
        self.numbers: dict[str, int] = {}
        """A number from 1 up for each word that is in some phrase."""
        self._trie: dict[int, Any] = {}
        for words, entry in entries.items():
            node = self._trie
            for word in words:
                node = node.setdefault(self.numbers.setdefault(word, len(self.numbers) + 1), {})
            node[ENTRY] = entry
        self._reach = np.arange(max(map(len, entries), default=0))
        # Bit tables, with collisions, of the phrases of two words and of how the longer ones open.
        numbered = [[self.numbers[word] for word in words[:3]] + [0] for words in entries]
        first, second, third = np.array([row[:3] for row in numbered], np.int32).reshape(-1, 3).T
        self._opens, self._goes_on = np.zeros(SLOTS, np.uint8), np.zeros(SLOTS, bool)
        pairs = _slots(first, second)
        self._opens[pairs] = OPENS
        self._opens[pairs[third == 0]] = IS_PHRASE
        self._goes_on[_slots(pairs, third)] = True

    def find(self, numbers: Ints) -> Iterator[tuple[int, int, int]]:
        """The start, end and entry of each phrase: the longest at each place, without overlaps."""
        pairs = _slots(numbers[:-1], numbers[1:])
        opens = self._opens.take(pairs)
        starts = opens.nonzero()[0]
        if not len(starts):
            return
        if len(starts) > FEW:
            thirds = numbers.take(starts + 2, mode="clip")
            starts = starts[(opens[starts] == IS_PHRASE) | self._goes_on[_slots(pairs[starts], thirds)]]
        free_from = 0
        windows = numbers.take(starts[:, None] + self._reach, mode="clip").tolist()
        for start, window in zip(starts.tolist(), windows, strict=True):
            if start < free_from:
                continue
            node, entry = self._trie, 0
            for end, number in enumerate(window, start + 1):
                if number not in node:
                    break
                node = node[number]
                if ENTRY in node:
                    entry, free_from = node[ENTRY], end
            if entry:
                yield start, free_from, entry


def _slots(first: Ints, second: Ints) -> Ints:
    return first * STRIDE + second & SLOTS - 1
