"""Finds listed phrases in a batch, by walking a trie from all the likely places at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tweetsent_core.arrays import Ints

SLOTS = 1 << 18
STRIDE = 2053


class Found(NamedTuple):
    starts: Ints
    ends: Ints
    entries: Ints


class Phrases:
    def __init__(self, entries: Mapping[tuple[str, ...], int]) -> None:
        """Each phrase has two words or more."""
        words = dict.fromkeys([word for phrase in entries for word in phrase])
        self.numbers = {word: number for number, word in enumerate(words, 1)}
        """A number from 1 up for each word that is in some phrase."""
        self._width = width = len(words) + 1
        # A first word's node is its number. An edge is `node * width + the next word's number`.
        children: dict[int, int] = {}
        ending: dict[int, int] = {}
        for phrase, entry in entries.items():
            node = self.numbers[phrase[0]]
            for word in phrase[1:]:
                node = children.setdefault(node * width + self.numbers[word], width + len(children))
            ending[node] = entry
        edges = sorted(children)
        self._edges = np.array([*edges, np.iinfo(np.int64).max], np.int64)
        self._children = np.array([children[edge] for edge in edges], np.int64)
        self._entries = np.zeros(width + len(children), np.intp)
        self._entries[list(ending)] = list(ending.values())
        # A table, with collisions, of the pairs of words that open a phrase.
        self._opens = np.zeros(SLOTS, bool)
        self._opens[_slots(*np.divmod(self._edges[self._edges < width * width], width))] = True

    def find(self, numbers: Ints) -> Found | None:
        """The longest phrase at each place, without overlaps. `numbers` ends with 0, as every post does."""
        starts = self._opens.take(_slots(numbers[:-1], numbers[1:])).nonzero()[0]
        if not len(starts):
            return None
        # For each start, the node of the longest phrase so far, and its length.
        last, lengths = np.zeros((2, len(starts)), np.intp)
        going, nodes, length = np.arange(len(starts)), numbers[starts].astype(np.int64), 1
        while len(going):
            edges = nodes * self._width + numbers[starts[going] + length]
            places = self._edges.searchsorted(edges)
            exists = self._edges[places] == edges
            going, nodes, length = going[exists], self._children[places[exists]], length + 1
            complete = self._entries[nodes].nonzero()[0]
            last[going[complete]], lengths[going[complete]] = nodes[complete], length
        found = lengths.nonzero()[0]
        if len(found) > 1:
            found = found[_not_overlapping(starts[found], (starts + lengths)[found])]
        return (
            Found(starts[found], (starts + lengths)[found], self._entries[last[found]])
            if len(found)
            else None
        )


def _not_overlapping(starts: Ints, ends: Ints) -> Ints:
    """Of runs that overlap, the first stays."""
    is_kept = np.ones(len(starts), bool)
    for before in (starts[1:] < np.maximum.accumulate(ends)[:-1]).nonzero()[0].tolist():
        run = before + 1
        while not is_kept[before]:
            before -= 1
        is_kept[run] = starts[run] >= ends[before]
    return is_kept.nonzero()[0]


def _slots(first: Ints, second: Ints) -> Ints:
    return first * STRIDE + second & SLOTS - 1
