"""Numbers distinct chunks and words, so that what depends on one alone is computed once."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, filterfalse, repeat
from operator import itemgetter
from typing import Any, Generic, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tweetsent_core.arrays import Ints, grown, ranges
from tweetsent_core.inputs import ArrowTexts, Texts
from tweetsent_core.text.tokens import Kind, Word

K = TypeVar("K")
V = TypeVar("V")
# Few enough for the processor's cache to hold them from step to step.
KEYS_AT_ONCE = 1_000
T = TypeVar("T")
# Few enough for their arrays to stay in the processor's cache.
ITEMS_AT_ONCE = 2_000
MOST_CHUNKS = 400_000
MOST_CHARACTERS = 8_000_000
# From here on, Arrow splits sooner than Python does, its import included.
FEWEST_IN_BULK = 5_000
POST_END, NEW = "\n", -1
END = Word("</post>", "", Kind.END)
# Stands in for a word that a model must not recognise.
HIDDEN = Word("<hidden>", "", Kind.NUMBER)
# Which handle or link it was is never kept, so none can reach a model.
MENTION = Word("<mention>", "", Kind.MENTION)
LINK = Word("<link>", "", Kind.LINK)
RESERVED = (END, HIDDEN, MENTION, LINK)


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


def is_too_much(chunks: int, characters: int) -> bool:
    """For one cache to hold."""
    return chunks > MOST_CHUNKS or characters > MOST_CHARACTERS


class ChunkCache(dict[Any, Any]):
    """Computes a value the first time that it is asked for, and forgets all when it is full."""

    def __init__(self, compute: Callable[[Any], Any], weight: int = 1) -> None:
        """Each character of a chunk counts `weight` times against the limit."""
        self._compute, self._weight, self._characters = compute, weight, 0

    def __missing__(self, chunk: Any) -> Any:
        self._characters += len(chunk) * self._weight
        if is_too_much(len(self) + 1, self._characters):
            self.clear()
            self._characters = 0
        value = self[chunk] = self._compute(chunk)
        return value


class Chunks(Numbered[str]):
    """The chunks that were met so far. Number 0 is POST_END."""

    def __init__(self) -> None:
        super().__init__([POST_END])
        self._numbers, self._characters = roomy_dict({POST_END: 0}), 0

    @property
    def is_full(self) -> bool:
        return is_too_much(len(self.items), self._characters)

    def numbers(self, chunks: list[str]) -> Ints:
        with self._lock:
            numbers = np.fromiter(map(self._numbers.get, chunks, repeat(NEW)), np.intp, len(chunks))
            if len(places := (numbers == NEW).nonzero()[0]):
                written = list(map(chunks.__getitem__, places.tolist()))
                new = dict(zip(dict.fromkeys(written), count(len(self.items))))
                self.items += new
                self._numbers |= new
                self._characters += sum(map(len, new))
                numbers[places] = list(map(new.__getitem__, written))
        return numbers


class SplitTexts(Texts):
    """Posts with the numbers of their chunks, which detection and analysis share. A 0 ends each post."""

    def __init__(self, texts: Sequence[str], chunks: Chunks, numbers: Ints) -> None:
        self.texts, self.chunks, self.numbers = texts, chunks, numbers

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __getitem__(self, place: Any) -> Any:
        return self.taken(range(len(self))[place]) if isinstance(place, slice) else self.texts[place]

    def __reduce__(self) -> tuple[Any, ...]:
        """The numbers hold only in this process."""
        return list, (list(self.texts),)

    def bounds(self) -> Ints:
        """Where each post's numbers start, and last where they all end."""
        return np.concatenate(([0], (self.numbers == 0).nonzero()[0] + 1))

    def taken(self, rows: Sequence[int] | Ints) -> "SplitTexts":
        """The posts in these rows."""
        if isinstance(rows, range) and rows == range(len(self)):
            return self
        rows, bounds = np.asarray(rows, np.intp), self.bounds()
        numbers = self.numbers.take(ranges(bounds[rows], bounds[rows + 1] - bounds[rows]))
        if not isinstance(self.texts, ArrowTexts):
            return SplitTexts(list(map(self.texts.__getitem__, rows.tolist())), self.chunks, numbers)
        from tweetsent_core.io.arrays import to_arrow

        return SplitTexts(ArrowTexts(self.texts.array.take(to_arrow(rows))), self.chunks, numbers)


class Splitter:
    """Goes on numbering chunks from call to call, and starts again when it has met too many."""

    def __init__(self) -> None:
        self._chunks = Chunks()

    def __call__(self, texts: Sequence[str]) -> SplitTexts:
        if isinstance(texts, SplitTexts):
            # Going on with their numbers keeps what was worked out for them of use.
            self._chunks = texts.chunks
            return texts
        if (chunks := self._chunks).is_full:
            chunks = self._chunks = Chunks()
        if len(texts) >= FEWEST_IN_BULK:
            with suppress(UnicodeEncodeError):  # Arrow can't hold a lone surrogate
                return SplitTexts(texts, chunks, _numbers_in_bulk(texts, chunks))
        written = [chunk for text in texts for chunk in (*text.split(), POST_END)]
        return SplitTexts(texts, chunks, chunks.numbers(written))


def _numbers_in_bulk(texts: Sequence[str], chunks: Chunks) -> Ints:
    """Arrow also gives an empty chunk for a space at either end of a post."""
    import pyarrow.compute as pc

    from tweetsent_core.io.arrays import string_array

    posts = pc.utf8_split_whitespace(string_array(texts))
    encoded = posts.flatten().dictionary_encode()
    numbers = chunks.numbers(encoded.dictionary.to_pylist()).take(_as_numpy(encoded.indices))
    return np.insert(numbers, _as_numpy(posts.offsets)[1:], 0)


def _as_numpy(array: Any) -> Ints:
    return np.frombuffer(array.buffers()[1], np.int32, len(array), 4 * array.offset)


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
