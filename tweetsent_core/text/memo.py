"""Remembers work by key, and does what is new in one go: Python is far quicker at one task than at many."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import filterfalse
from typing import Generic, TypeVar, cast

K = TypeVar("K")
V = TypeVar("V")
# Few enough for the processor's cache to hold them from step to step.
KEYS_AT_ONCE = 1_000


def roomy_dict(first: Mapping[K, V]) -> dict[K, V]:
    """With one key that is no string, a dict keeps its keys' hashes, and grows without reading them again."""
    return cast(dict[K, V], {None: None, **first})


class Memo(Generic[K, V]):
    """`compute` is given a list of keys that are new, and gives a value for each."""

    def __init__(self, compute: Callable[[list[K]], Iterable[V]], known: Mapping[K, V]) -> None:
        self._compute, self._known = compute, roomy_dict(known)

    def __len__(self) -> int:
        return len(self._known) - 1

    def __call__(self, keys: Sequence[K]) -> list[V]:
        known = self._known
        values: list[V] = []
        for start in range(0, len(keys), KEYS_AT_ONCE):
            some = keys[start : start + KEYS_AT_ONCE]
            if new := list(filterfalse(known.__contains__, some)):
                new = list(dict.fromkeys(new))
                known.update(zip(new, self._compute(new), strict=True))
            values += map(known.__getitem__, some)
        return values
