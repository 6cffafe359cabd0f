"""Splits many posts at white space and numbers the chunks, with a Python string only for each new one."""

import os
from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np

from tweetsent_core.arrays import SPREAD, Ints, ranges

# Without knowing this, nobody can write two chunks with the same key.
SALT = np.uint64(int.from_bytes(os.urandom(8)) | 1)
# Follows each post as a chunk of its own. No text has this byte in UTF-8.
AFTER_A_POST = b" \xff "
BLOCK = 8
# By the number of a block's bytes to keep.
MASKS = np.array([(1 << 8 * size) - 1 for size in range(BLOCK + 1)], np.uint64)
# What `str.split` splits at: a table for the single bytes, and each of the others as a block, in order.
IS_SPACE = bytes(chr(byte).isspace() and byte < 128 for byte in range(256))
OTHER_SPACES = [*"\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))]
WIDE_SPACES = np.sort(np.array([int.from_bytes(each.encode(), "little") for each in OTHER_SPACES], np.uint64))
# A byte from here on starts a character of two bytes, and of three.
LEADS_TWO, LEADS_THREE = 0xC2, 0xE0
FREE, NO_NUMBER = 0, -1


class Spans:
    """The chunks of some posts, as spans of their UTF-8. Each has a key: a hash of its bytes."""

    def __init__(self, texts: Sequence[str]) -> None:
        encoded = map(str.encode, texts, repeat("utf-8"), repeat("surrogatepass"))
        data = bytearray(b" ") + AFTER_A_POST.join([*encoded, b" " * BLOCK])
        self._bytes = np.frombuffer(data, np.uint8)
        # The eight bytes from each place on, as one number.
        self._blocks = np.ndarray(len(data) - BLOCK + 1, "<u8", data, strides=(1,))
        self._narrow_the_spaces()
        is_space = np.frombuffer(data.translate(IS_SPACE), bool)
        edges = (is_space[1:] != is_space[:-1]).nonzero()[0] + 1
        self._starts, self._sizes = edges[::2], edges[1::2] - edges[::2]

    @property
    def keys(self) -> Ints:
        starts, sizes = self._starts, self._sizes
        keys, more = _mixed(self._blocks[starts], sizes), (sizes - 1) // BLOCK
        long = more.nonzero()[0]
        owners, skipped = long.repeat(more[long]), BLOCK * ranges(np.ones_like(long), more[long])
        np.add.at(keys, owners, _mixed(self._blocks[starts[owners] + skipped], sizes[owners] - skipped))
        return keys.view(np.int64)

    def texts_at(self, rows: Ints) -> list[str]:
        with_spaces = self._bytes.take(ranges(self._starts[rows], self._sizes[rows] + 1))
        return with_spaces.tobytes().decode("utf-8", "surrogatepass").split()

    def _narrow_the_spaces(self) -> None:
        """Writes plain spaces over those that take several bytes."""
        leads = ((self._bytes >= LEADS_TWO) & (self._bytes != AFTER_A_POST[1])).nonzero()[0]
        sizes = 2 + (self._bytes[leads] >= LEADS_THREE)
        found = self._blocks[leads] & MASKS[sizes]
        is_space = WIDE_SPACES.take(WIDE_SPACES.searchsorted(found), mode="clip") == found
        self._bytes[ranges(leads[is_space], sizes[is_space])] = ord(" ")


def _mixed(blocks: Ints, left: Ints) -> Ints:
    """Scrambles each block together with the number of bytes that are left of its chunk."""
    blocks &= MASKS.take(left, mode="clip")
    blocks += left.view(np.uint64) * SALT
    for factor in SALT, SPREAD:
        blocks *= factor
        blocks ^= blocks >> np.uint64(32)
    return blocks


class KeyNumbers:
    """A number for each key, in a hash table that grows, and is searched for all the keys at once."""

    def __init__(self) -> None:
        self._table, self._used = (np.zeros(0, np.int64), np.zeros(0, np.int32)), 0

    def __call__(self, keys: Ints, add: Callable[[Ints], int]) -> Ints:
        """`add` is given the rows where new keys first appear, and returns the first one's number."""
        table, numbered = self._with_room(self._used + len(keys))
        slots = _slots(table, keys | 1)
        numbers = numbered.take(slots)
        if len(rows := (numbers == NO_NUMBER).nonzero()[0]):
            self._used += len(firsts := rows[_first_places(slots[rows])])
            numbered[slots[firsts]] = add(firsts) + np.arange(len(firsts))
            numbers[rows] = numbered[slots[rows]]
        return numbers.astype(np.intp)

    def _with_room(self, keys: int) -> tuple[Ints, Ints]:
        if 2 * keys > len(self._table[0]):
            (old_table, old_numbers), size = self._table, 2 << keys.bit_length()
            table, numbers = np.full(size, FREE, np.int64), np.full(size, NO_NUMBER, np.int32)
            used = (old_numbers != NO_NUMBER).nonzero()[0]
            numbers[_slots(table, old_table[used])] = old_numbers[used]
            self._table = table, numbers
        return self._table


def _slots(table: Ints, keys: Ints) -> Ints:
    """Each key's place, by linear probing. A key that is missing takes the first free place."""
    last = len(table) - 1
    slots = keys >> 1 & last
    rows = (table.take(slots) != keys).nonzero()[0]
    while len(rows):
        tried, wanted = slots[rows], keys[rows]
        is_free = table[tried] == FREE
        table[tried[is_free]] = wanted[is_free]
        rows = rows[table[tried] != wanted]
        slots[rows] = slots[rows] + 1 & last
    return slots


def _first_places(numbers: Ints) -> Ints:
    """Where each distinct number first appears, in order. `np.unique` takes five times as long."""
    ordered = np.sort(numbers << 32 | np.arange(len(numbers)))
    return np.sort(ordered[np.append(True, np.diff(ordered >> 32) != 0)] & 0xFFFFFFFF)
