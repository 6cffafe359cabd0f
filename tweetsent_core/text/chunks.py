"""The one walk over chunks, the runs of text between white space. Python sees each distinct chunk once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, cast

import numpy as np

from tweetsent_core.arrays import Ints, ranges
from tweetsent_core.inputs import ArrowTexts

MOST_CHUNKS = 400_000
MOST_CHARACTERS = 8_000_000
# From here on, Arrow splits and joins sooner than Python does, its import included.
FEWEST_IN_BULK = 5_000


class ChunkCache(dict[Any, Any]):
    """Computes a value the first time that it is asked for, and forgets all when it is full."""

    def __init__(self, compute: Callable[[Any], Any], weight: int = 1) -> None:
        """Each character of a chunk counts `weight` times against the limit."""
        self.has_overflowed, self._weight = False, weight
        self._compute, self._characters = compute, 0

    def __missing__(self, chunk: Any) -> Any:
        self._make_room(1, len(chunk))
        value = self[chunk] = self._compute(chunk)
        return value

    def bytes_of(self, chunks: list[str]) -> list[bytes]:
        """For the distinct chunks of a `SplitTexts`."""
        values, compute = list(map(self.get, chunks)), self._compute
        places = [place for place, value in enumerate(values) if value is None]
        new = [chunks[place] for place in places]
        # What Arrow took for one chunk may be empty, or hold Unicode's other spaces, which are not printable.
        computed = [
            compute(chunk) if chunk and chunk.isprintable() else b"".join(map(compute, chunk.split()))
            for chunk in new
        ]
        if self._make_room(len(new), sum(map(len, new))):
            self.update(zip(new, computed, strict=True))
        for place, value in zip(places, computed, strict=True):
            values[place] = value
        return cast(list[bytes], values)

    def _make_room(self, chunks: int, characters: int) -> bool:
        """Whether there was room without forgetting."""
        self._characters += characters * self._weight
        if len(self) + chunks <= MOST_CHUNKS and self._characters <= MOST_CHARACTERS:
            return True
        self.clear()
        self.has_overflowed, self._characters = True, 0
        return False


class SplitTexts(ArrowTexts):
    """Many posts with their distinct chunks, so that detection and analysis split them once."""

    def __init__(self, array: Any, chunks: list[str], numbers: Ints, bounds: Ints) -> None:
        """Post `n` is made of the chunks that `numbers[bounds[n] : bounds[n + 1]]` name."""
        super().__init__(array)
        self.chunks, self.numbers, self.bounds = chunks, numbers, bounds

    def __getitem__(self, place: Any) -> Any:
        if not isinstance(place, slice):
            return super().__getitem__(place)
        rows = range(len(self))[place]
        return self if rows == range(len(self)) else self.taken(np.arange(rows.start, rows.stop, rows.step))

    def taken(self, rows: Ints) -> ArrowTexts:
        from tweetsent_core.io.arrays import to_arrow

        array = self.array.take(to_arrow(rows))
        if len(rows) < FEWEST_IN_BULK:
            return ArrowTexts(array)
        lengths, is_used = np.diff(self.bounds)[rows], np.zeros(len(self.chunks), bool)
        numbers = self.numbers.take(ranges(self.bounds[rows], lengths))
        is_used[numbers] = True
        chunks, renumbered = list(compress(self.chunks, is_used.tolist())), is_used.cumsum(dtype=np.int32) - 1
        return SplitTexts(array, chunks, renumbered.take(numbers), np.append(0, lengths.cumsum()))


def split_once(texts: Sequence[str]) -> Sequence[str]:
    """The same posts, ready for several walks."""
    if len(texts) < FEWEST_IN_BULK or isinstance(texts, SplitTexts):
        return texts
    import pyarrow.compute as pc

    from tweetsent_core.io.arrays import string_array

    with suppress(UnicodeEncodeError):  # Arrow can't hold a lone surrogate
        array = string_array(texts)
        posts = pc.ascii_split_whitespace(array)
        encoded = posts.flatten().dictionary_encode()
        return SplitTexts(
            array, encoded.dictionary.to_pylist(), _numbers(encoded.indices), _numbers(posts.offsets)
        )
    return texts


def taken(texts: Sequence[str], rows: Sequence[int] | Ints) -> Sequence[str]:
    """The posts in these rows."""
    if isinstance(texts, SplitTexts):
        return texts.taken(np.asarray(rows, np.intp))
    return list(map(texts.__getitem__, rows))


def walk(texts: Sequence[str], cache: ChunkCache, end: bytes) -> bytes | memoryview:
    """The bytes that `cache` gives for every chunk, in order, with `end` after each post."""
    if isinstance(texts := split_once(texts), SplitTexts):
        return _walk_in_bulk(texts, cache, end)
    value_of, join = cache.__getitem__, b"".join
    return end.join([*(join(map(value_of, text.split())) for text in texts), b""])


def _walk_in_bulk(texts: SplitTexts, cache: ChunkCache, end: bytes) -> memoryview:
    import pyarrow as pa

    from tweetsent_core.io.arrays import to_arrow

    values = cache.bytes_of(texts.chunks)
    values.append(end)
    offsets = np.zeros(len(values) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, values), np.int64, len(values)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(values))]
    order = np.insert(texts.numbers, texts.bounds[1:], len(values) - 1)
    joined = pa.Array.from_buffers(pa.large_binary(), len(values), buffers).take(to_arrow(order))
    _, bounds, data = joined.buffers()
    return memoryview(data)[: np.frombuffer(bounds, np.int64)[len(joined)]]


def _numbers(array: Any) -> np.ndarray:
    return np.frombuffer(array.buffers()[1], np.int32, len(array), 4 * array.offset)
