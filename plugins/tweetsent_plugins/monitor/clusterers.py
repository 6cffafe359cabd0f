"""The monitor's clusterers: average linkage in bounded memory.

The mean cosine between two clusters' posts is the dot product of their mean vectors, so a cluster needs only
its mean and its size. Up to `block` clusters are merged exactly. More are sorted so that likely partners are
near each other and merged block by block, in several passes that each sort them in another way.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from tweetsent.plugin import Clusterer, Count, Floats, Ints, Matrix, Range, Share, unit_rows

# Each pass: how it sorts, and how far from the threshold towards 1 it stops. Sure merges come first.
PASSES = (
    ("strongest", 0.45), ("commonest", 0.3), ("strongest", 0.15), ("rarest", 0.1),
    ("commonest", 0.0), ("strongest", 0.0), ("largest", 0.0),
)  # fmt: skip
# A cluster may be filed under any keyword that has this share of its strongest one's weight.
STRONG = 0.6
DENSE_SHARE = 0.04
ROWS_AT_ONCE = 20_000
MOST_KEYWORDS = 2_000
FEWEST_POSTS = 3


@dataclass
class AverageLinkage(Clusterer):
    """Merges the two most alike clusters until none have a mean cosine of `threshold`."""

    block: Annotated[int, Range(50, 20_000)] = 1_000

    is_self_contained: ClassVar[bool] = True

    def compared(self, vectors: Matrix) -> Matrix:
        """The rows, of length 1, whose cosines count."""
        return vectors

    def cluster(self, vectors: Matrix) -> Ints:
        from scipy import sparse

        means = self.compared(vectors)
        labels: Ints = np.arange(means.shape[0])
        sizes: Floats = np.ones(len(labels))
        for sorting, caution in PASSES:
            is_last = len(sizes) <= self.block
            floor = self.threshold + (0 if is_last else caution * (1 - self.threshold))
            order = np.arange(len(sizes)) if is_last else _order(means, sizes, sorting)
            roots = np.empty(len(sizes), np.intp)
            for start in range(0, len(order), self.block):
                rows = order[start : start + self.block]
                roots[rows] = rows[_merge(_cosines(means[rows]), sizes[rows].tolist(), floor)]
            merged = np.unique(roots, return_inverse=True)[1]
            totals = np.bincount(merged, sizes).astype(float)
            weights = (sizes / totals[merged]).astype(np.float32)
            # With wider indices here, those of the means would take twice the memory.
            places = merged.astype(np.int32), np.arange(len(sizes), dtype=np.int32)
            means = sparse.csr_array((weights, places)) @ means
            labels, sizes = merged[labels], totals
            if is_last:
                break
        return labels


def in_parts(matrix: Matrix) -> Iterator[tuple[int, Matrix]]:
    """Some rows at a time, with the number of the first, so that the arrays made from them stay small."""
    for start in range(0, matrix.shape[0], ROWS_AT_ONCE):
        yield start, matrix[start : start + ROWS_AT_ONCE]


def _strong_cells(means: Matrix) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The row, keyword and weight of each keyword that a cluster may be filed under."""
    uses = np.zeros(means.shape[1], np.int32)
    np.add.at(uses, means.indices, np.int32(1))
    is_shared = uses > 1
    for start, part in in_parts(means):
        row = np.repeat(np.arange(part.shape[0]), np.diff(part.indptr))
        weights = part.data * is_shared[part.indices]
        strong = (weights >= STRONG * np.maximum.reduceat(weights, part.indptr[:-1])[row]).nonzero()[0]
        yield start + row[strong], part.indices[strong], weights[strong]


def _order(means: Matrix, sizes: Floats, sorting: str) -> Ints:
    if sorting == "largest":
        return np.argsort(-sizes, kind="stable")
    row, keyword, weights = map(np.concatenate, zip(*_strong_cells(means), strict=True))
    mass = np.bincount(keyword, weights * sizes[row])
    preference = -weights if sorting == "strongest" else (-mass if sorting == "commonest" else mass)[keyword]
    starts = np.diff(row, prepend=-1).nonzero()[0]
    is_best = preference == np.minimum.reduceat(preference, starts)[row]
    chosen = np.minimum.reduceat(np.where(is_best, keyword, len(mass)), starts)
    return np.lexsort((-sizes, chosen, -mass[chosen]))


def _cosines(means: Matrix) -> Floats:
    """Between different rows. The few keywords that many of them share are quicker to multiply densely."""
    uses = np.bincount(means.indices)
    is_common = uses > max(DENSE_SHARE * means.shape[0], 1)
    common = means[:, is_common.nonzero()[0]].toarray()
    rare = means[:, (~is_common & (uses > 1)).nonzero()[0]]
    cosines: Floats = (rare @ rare.T).toarray()
    cosines += common @ common.T
    np.fill_diagonal(cosines, -np.inf)
    return cosines


def _merge(similarity: Floats, sizes: list[float], floor: float) -> Ints:
    """The cluster that each one ends in, by the nearest-neighbour chain. Both arguments are overwritten."""
    # Posts with nothing in common never merge, and rounding must not part identical ones.
    floor = max(floor - 1e-5, 1e-9)
    rows, parent = list(similarity), np.arange(len(sizes))
    # A merged cluster's column is masked, not cleared: writing columns is what takes the time.
    gone = np.zeros(len(sizes), similarity.dtype)
    for first in (similarity.max(axis=1) >= floor).nonzero()[0].tolist():
        chain: list[int] = []
        while chain or not gone[first]:
            chain = chain or [first]
            row = rows[chain[-1]]
            row += gone
            nearest = int(row.argmax())
            if (best := row.item(nearest)) < floor:
                gone[chain.pop()] = -np.inf
            elif len(chain) > 1 and row.item(chain[-2]) >= best - 1e-6:
                kept, lost = sorted((chain.pop(), chain.pop()))
                sizes[kept] += sizes[lost]
                mean, share = rows[kept], sizes[lost] / sizes[kept]
                mean *= 1 - share
                mean += share * rows[lost]
                similarity[:, kept] = mean
                parent[lost], gone[lost] = kept, -np.inf
            else:
                chain.append(nearest)
    while (parent[parent] != parent).any():
        parent = parent[parent]
    return parent


@dataclass
class RelatedWords(AverageLinkage):
    """Average linkage, after each keyword lends weight to those that are used in the same company."""

    lend: Share = 1.0
    neighbours: Count = 6

    def compared(self, vectors: Matrix) -> Matrix:
        from scipy import sparse

        lent = self.lend * self.relations(vectors)
        return sparse.vstack([unit_rows(part + part @ lent) for _, part in in_parts(vectors)], "csr")

    def relations(self, vectors: Matrix) -> Matrix:
        """A sparse matrix of the likeness of keywords. Two are related only if each is near the other."""
        from scipy import sparse

        posts, width = vectors.shape
        uses = np.bincount(vectors.indices, minlength=width)
        common = np.argsort(-uses, kind="stable")[:MOST_KEYWORDS]
        common = common[uses[common] >= FEWEST_POSTS]
        if len(common) < 2:
            return sparse.csr_array((width, width), dtype=np.float32)
        present = (vectors[:, common] > 0).astype(np.float32)
        pairs = (present.T @ present).tocoo()
        both = (uses[common][pairs.row] * uses[common][pairs.col]).astype(np.float32)
        # Only what exceeds chance by a standard deviation counts, or common words would join everything.
        excess = pairs.data - both / posts - np.sqrt(both / posts) - 0.5
        pairs.data = np.maximum(excess, 0) / np.sqrt(both)
        company = pairs.toarray()
        np.fill_diagonal(company, 0)
        # A word is part of its own company, which relates words that occur together as well as alike.
        np.fill_diagonal(company, company.max(axis=1))
        company /= np.maximum(np.linalg.norm(company, axis=1, keepdims=True), 1e-9)
        likeness = company @ company.T
        np.fill_diagonal(likeness, 0)
        least = np.sort(likeness, axis=1)[:, -min(self.neighbours, len(common))]
        first, second = ((likeness > 0) & (likeness >= least) & (likeness >= least[:, None])).nonzero()
        places = common[first].astype(np.int32), common[second].astype(np.int32)
        return sparse.csr_array((likeness[first, second], places), (width, width))
