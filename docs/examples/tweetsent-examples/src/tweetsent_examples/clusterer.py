from dataclasses import dataclass

from scipy.sparse.csgraph import connected_components

from tweetsent.plugin import Clusterer, Ints, Matrix


@dataclass
class Chains(Clusterer):
    """Posts are one topic if a chain of similar posts joins them. For small feeds: it compares all pairs."""

    def cluster(self, vectors: Matrix) -> Ints:
        return connected_components(vectors @ vectors.T > self.threshold, directed=False)[1]
