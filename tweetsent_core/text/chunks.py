"""Chunks are the runs of text between white space. Python sees each distinct one once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count, repeat
from typing import Any

import numpy as np

from tweetsent_core.arrays import Ints, ranges
from tweetsent_core.inputs import ArrowTexts, Texts
from tweetsent_core.text.memo import roomy_dict
from tweetsent_core.text.numbered import Numbered

MOST_CHUNKS = 400_000
MOST_CHARACTERS = 8_000_000
# From here on, Arrow splits sooner than Python does, its import included.
FEWEST_IN_BULK = 5_000
POST_END, NEW = "\n", -1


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
