"""The one walk over chunks, the runs of text between white space. Python sees each distinct chunk once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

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
        self._characters += len(chunk) * self._weight
        if len(self) >= MOST_CHUNKS or self._characters > MOST_CHARACTERS:
            self.clear()
            self.has_overflowed, self._characters = True, 0
        value = self[chunk] = self._compute(chunk)
        return value


def walk(texts: Sequence[str], cache: ChunkCache, end: bytes) -> bytes | memoryview:
    """The bytes that `cache` gives for every chunk, in order, with `end` after each post."""
    if len(texts) >= FEWEST_IN_BULK:
        with suppress(UnicodeEncodeError):  # Arrow can't hold a lone surrogate
            return _walk_in_bulk(texts, cache.__getitem__, end)
    value_of, join = cache.__getitem__, b"".join
    return end.join([*(join(map(value_of, text.split())) for text in texts), b""])


def _walk_in_bulk(texts: Sequence[str], value_of: Callable[[str], bytes], end: bytes) -> memoryview:
    import pyarrow as pa
    import pyarrow.compute as pc

    from tweetsent_core.io.arrays import string_array, to_arrow

    posts = pc.ascii_split_whitespace(string_array(texts))
    encoded = posts.flatten().dictionary_encode()
    # What Arrow took for one chunk may be empty, or hold Unicode's other spaces, which are not printable.
    values = [
        value_of(chunk) if chunk and chunk.isprintable() else b"".join(map(value_of, chunk.split()))
        for chunk in encoded.dictionary.to_pylist()
    ]
    values.append(end)
    offsets = np.zeros(len(values) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, values), np.int64, len(values)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(values))]
    order = np.insert(_numbers(encoded.indices), _numbers(posts.offsets)[1:], len(values) - 1)
    joined = pa.Array.from_buffers(pa.large_binary(), len(values), buffers).take(to_arrow(order))
    _, bounds, data = joined.buffers()
    return memoryview(data)[: np.frombuffer(bounds, np.int64)[len(joined)]]


def _numbers(array: Any) -> np.ndarray:
    return np.frombuffer(array.buffers()[1], np.int32, len(array), 4 * array.offset)
