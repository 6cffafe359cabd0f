"""Finds many numbers or words at once in a large fixed table."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from tweetsent_core.arrays import Ints

# Fibonacci hashing: the top bits of key × this spread neighbouring keys apart.
SPREAD = np.uint64(0x9E3779B97F4A7C15)
CROWDED = -1
FEW_KEYS = 200


class KeyIndex:
    """Finds each key's place in a sorted array, or `len(keys)`. A hash table settles most in one step."""

    def __init__(self, keys: Ints) -> None:
        self._keys = np.append(keys, np.iinfo(np.int64).max)
        self._bits = max(len(keys) * 4, 2).bit_length()

    @cached_property
    def _table(self) -> Ints:
        slots = self._slots(self._keys[:-1])
        places, table = np.arange(len(slots), dtype=np.int32), np.full(1 << self._bits, len(slots), np.int32)
        table[slots] = places
        table[slots[table[slots] != places]] = CROWDED
        return table

    def __call__(self, keys: Ints) -> Ints:
        if len(keys) < FEW_KEYS:
            places: Ints = self._keys.searchsorted(keys)
        else:
            places = self._table.take(self._slots(keys))
            crowded = (places == CROWDED).nonzero()[0]
            places[crowded] = self._keys.searchsorted(keys[crowded])
        places[self._keys.take(places) != keys] = len(self._keys) - 1
        return places

    def _slots(self, keys: Ints) -> Ints:
        return (keys.view(np.uint64) * SPREAD >> np.uint64(64 - self._bits)).view(np.int64)


def word_keys(words: Iterable[str]) -> Ints:
    """For a `KeyIndex` of words, which is quicker and smaller than a dict. They hold in this process only."""
    return np.fromiter(map(hash, words), np.int64)
