"""Array type names, and the few numpy idioms that several modules share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
# A scipy.sparse matrix or a numpy array, with a row for each post. scipy is too slow to import for a name.
Matrix: TypeAlias = Any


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
    return result + np.arange(len(result))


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


def draw(total: int, most: int, seed: int) -> Ints:
    """At most `most` of `range(total)`, at random, in order."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(seed).choice(total, most, replace=False))
