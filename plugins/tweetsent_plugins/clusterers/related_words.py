"""Learns from the pool which keywords go together, so that posts can match without sharing a word."""

from dataclasses import dataclass

import numpy as np

from tweetsent.plugin import Count, Matrix, Share, unit_rows
from tweetsent_plugins.clusterers.agglomerative import AverageLinkage, in_parts

MOST_KEYWORDS = 2_000
FEWEST_POSTS = 3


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
