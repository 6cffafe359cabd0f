"""Array type names, shared numpy idioms, and look-ups of many keys at once."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
# A scipy.sparse matrix or a numpy array, with a row for each post. scipy is too slow to import for a name.
Matrix: TypeAlias = Any
# Fibonacci hashing: the top bits of key × this spread neighbouring keys apart.
SPREAD = np.uint64(0x9E3779B97F4A7C15)
CROWDED = -1
FEW_KEYS = 200


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - np.maximum.reduce(logits, axis=1, keepdims=True))
    result: Floats = raised / np.add.reduce(raised, axis=1, keepdims=True)
    return result


def unit_rows(matrix: Matrix) -> Matrix:
    from scipy import sparse

    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    scaled = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    scaled.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(scaled.indptr))
    return scaled


def has_any(rows: Floats) -> Bools:
    """Which rows are not all zero."""
    return np.asarray(rows.any(axis=1))


def last_before(marked: Bools, positions: Ints) -> Ints:
    """For each position, the nearest earlier marked one, or -1."""
    found = marked.nonzero()[0]
    return np.concatenate(([-1], found))[found.searchsorted(positions)]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    result: Ints = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return np.add(result, np.arange(len(result)), out=result)


def distinct(numbers: Ints) -> Ints:
    """In order. For whole numbers this is several times quicker than `np.unique`."""
    ordered = np.sort(numbers)
    found: Ints = ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered
    return found


def grown(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """The array, or a copy that has room for this many rows and as many again. New rows are zero."""
    if rows <= len(array):
        return array
    larger = np.zeros((2 * rows, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def draw(total: int, most: int, random_seed: int) -> Ints:
    """At most `most` of `range(total)`, at random, in order."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(random_seed).choice(total, most, replace=False))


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
    """For a `KeyIndex` of words, which is quicker and smaller than a dict, and can be kept on disk."""
    encoded = map(str.encode, words, repeat("utf-8"), repeat("surrogatepass"))
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64).view(np.int64)
