"""Seeds from three clusters, as in Wicaksono and others (2014)."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from tweetsent.plugin import (
    LABELS,
    NEUTRAL,
    UNLABELLED,
    Batch,
    Feature,
    Floats,
    InputError,
    Ints,
    Matrix,
    Posts,
    Seeder,
    Share,
    Weight,
    one_hot,
    stack,
)
from tweetsent_plugins.features.part_of_speech import PartOfSpeech
from tweetsent_plugins.features.tokens import Words

FEWEST_ANCHORED = 3


@dataclass
class ClusteringSeeder(Seeder):
    """Three k-means clusters over TF-IDF, started from and named by anchors: emoji and strong words."""

    features: dict[str, Feature] = field(default_factory=lambda: {"words": Words()})
    # An installed spaCy pipeline, to add its part-of-speech tags to the features as the paper does.
    pipeline: str | None = None
    # Lexicon entries that score at least this, either way, are anchors.
    anchor_score: Weight = 3.0
    # The share of each cluster, nearest its centre, that is kept.
    keep: Share = 0.2
    neutral: bool = False

    def fit(self, sample: Posts, seed: int) -> Self:
        from sklearn.cluster import KMeans
        from threadpoolctl import threadpool_limits

        batch, tags = sample.batch, [PartOfSpeech(pipeline=self.pipeline)] if self.pipeline else []
        self.features_ = [feature.unfitted().fit(batch) for feature in [*self.features.values(), *tags]]
        vectors, anchors = self._vectors(batch), self._anchors(batch)
        groups = [anchors < 0, anchors == 0, anchors > 0]
        if min(group.sum() for group in groups) < FEWEST_ANCHORED or not vectors.shape[1]:
            raise InputError(
                "Too few posts hold anchors to name the clusters by. Give more posts, lower "
                "seed.anchor_score, or use --set seed.name=lexicon."
            )
        starts = np.vstack([np.asarray(vectors[group].mean(axis=0)) for group in groups])
        with threadpool_limits(1):
            clusters = KMeans(len(LABELS), init=starts, n_init=1, max_iter=30, random_state=seed).fit(vectors)
        sizes = np.bincount(clusters.labels_, minlength=3)
        mean_anchors = np.bincount(clusters.labels_, anchors, 3) / np.maximum(sizes, 1)
        self.centres_ = clusters.cluster_centers_[np.argsort(mean_anchors)]
        nearest, closeness = self._nearest(vectors)
        members = [closeness[nearest == number] for number in range(3)]
        self.least_closeness_ = np.array([np.quantile(m, 1 - self.keep) if len(m) else 0 for m in members])
        return self

    def vote(self, posts: Posts) -> Floats:
        nearest, closeness = self._nearest(self._vectors(posts.batch))
        is_central = (closeness >= self.least_closeness_[nearest]) & (closeness > 0)
        kept = is_central & ((nearest != NEUTRAL) | self.neutral)
        return one_hot(np.where(kept, nearest, UNLABELLED))

    def _vectors(self, batch: Batch) -> Matrix:
        return stack(feature.transform(batch) for feature in self.features_)

    def _anchors(self, batch: Batch) -> Floats:
        scores = batch.language.lexicon.score[batch.entries]
        is_anchor = batch.is_symbol | (np.abs(scores) >= self.anchor_score)
        anchors: Floats = np.sign(batch.sum(scores * is_anchor))
        return anchors

    def _nearest(self, vectors: Matrix) -> tuple[Ints, Floats]:
        products = vectors @ self.centres_.T
        nearest = (products - (self.centres_**2).sum(axis=1) / 2).argmax(axis=1)
        return nearest, products[np.arange(len(nearest)), nearest]
