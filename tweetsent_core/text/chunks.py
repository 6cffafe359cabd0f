"""The one walk over chunks, the runs of text between white space. Python sees each distinct chunk once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, chain, compress
from typing import Any

import numpy as np

from tweetsent_core.arrays import Ints, ranges
from tweetsent_core.inputs import ArrowTexts

MOST_CHUNKS = 400_000
MOST_CHARACTERS = 8_000_000
# From here on, Arrow splits and joins sooner than Python does, its import included.
FEWEST_IN_BULK = 5_000
POST_END = "\n"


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


class SplitTexts(ArrowTexts):
    """Many posts with their distinct chunks, so that detection and analysis split them once."""

    def __init__(self, array: Any, chunks: list[str], numbers: Ints, bounds: Ints) -> None:
        """Post `n` is made of the chunks that `numbers[bounds[n] : bounds[n + 1]]` name."""
        super().__init__(array)
        self.chunks, self.numbers, self.bounds = chunks, numbers, bounds

    @cached_property
    def order(self) -> Ints:
        """`numbers` with one more, for POST_END, after each post."""
        return np.insert(self.numbers, self.bounds[1:], len(self.chunks))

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
        posts = pc.utf8_split_whitespace(array)
        encoded = posts.flatten().dictionary_encode()
        return SplitTexts(
            array, encoded.dictionary.to_pylist(), _numbers(encoded.indices), _numbers(posts.offsets)
        )
    return texts


def taken(texts: Sequence[str], rows: Sequence[int] | Ints) -> Sequence[str]:
    """The posts in these rows."""
    if isinstance(rows, range) and rows == range(len(texts)):
        return texts
    if isinstance(texts, SplitTexts):
        return texts.taken(np.asarray(rows, np.intp))
    return list(map(texts.__getitem__, rows))


def walk(texts: Sequence[str], bytes_of: Callable[[list[str]], list[bytes]]) -> bytes | memoryview:
    """The bytes of every chunk, in order, with those of POST_END after each post."""
    if isinstance(texts := split_once(texts), SplitTexts):
        return _walk_in_bulk(texts, bytes_of([*texts.chunks, POST_END]))
    return b"".join(bytes_of([chunk for text in texts for chunk in (*text.split(), POST_END)]))


def sums_by_post(texts: Sequence[str], columns_of: Callable[[list[str]], Ints]) -> Ints:
    """Adds up the columns that each post's chunks, and POST_END, are given."""
    if isinstance(texts := split_once(texts), SplitTexts):
        columns = columns_of([*texts.chunks, POST_END]).take(texts.order, axis=1)
        starts: Any = texts.bounds[:-1] + np.arange(len(texts))
    else:
        posts = [[*text.split(), POST_END] for text in texts]
        columns, starts = columns_of(list(chain.from_iterable(posts))), [0, *accumulate(map(len, posts))][:-1]
    sums: Ints = np.add.reduceat(columns, starts, axis=1, dtype=np.int64)
    return sums


def _walk_in_bulk(texts: SplitTexts, values: list[bytes]) -> memoryview:
    import pyarrow as pa

    from tweetsent_core.io.arrays import to_arrow

    offsets = np.zeros(len(values) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, values), np.int64, len(values)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(values))]
    joined = pa.Array.from_buffers(pa.large_binary(), len(values), buffers).take(to_arrow(texts.order))
    _, bounds, data = joined.buffers()
    return memoryview(data)[: np.frombuffer(bounds, np.int64)[len(joined)]]


def _numbers(array: Any) -> np.ndarray:
    return np.frombuffer(array.buffers()[1], np.int32, len(array), 4 * array.offset)
