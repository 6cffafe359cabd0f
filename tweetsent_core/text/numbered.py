"""Distinct words or chunks by number, so that what depends on one alone can be kept in an array."""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from numpy.typing import NDArray

from tweetsent_core.arrays import grown

T = TypeVar("T")
# Few enough for their arrays to stay in the processor's cache.
ITEMS_AT_ONCE = 2_000


class PerItem(Generic[T]):
    """A value for each distinct item. `compute` is given the items that are new, and returns an array."""

    def __init__(self, compute: Callable[[Sequence[T]], NDArray[Any]]) -> None:
        self.compute = compute


class Numbered(Generic[T]):
    def __init__(self, first: Iterable[T]) -> None:
        self.items = list(first)
        self._values: WeakKeyDictionary[PerItem[T], tuple[NDArray[Any], int]] = WeakKeyDictionary()
        self._lock = threading.RLock()

    def values(self, table: PerItem[T]) -> NDArray[Any]:
        """Indexed by number. It may have spare rows at the end."""
        values, filled = self._values.get(table) or (None, 0)
        while values is None or filled < len(self.items):
            with self._lock:
                end = min(filled + ITEMS_AT_ONCE, len(self.items))
                new = table.compute(self.items[filled:end])
                values = grown(new[:0] if values is None else values, end)
                values[filled:end], filled = new, end
                self._values[table] = values, filled
        return values
