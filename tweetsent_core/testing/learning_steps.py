"""Fits features, seeders, expanders and classifiers as a run does, and checks what they answer."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tweetsent_core.arrays import Floats
from tweetsent_core.authoring.specimen import Specimen
from tweetsent_core.labels import LABELS, LabelSet, one_hot
from tweetsent_core.model.classifiers import Classifier
from tweetsent_core.model.features import Feature, stack
from tweetsent_core.model.model import Model
from tweetsent_core.model.seeding import Expander, PoolInMemory, Posts, Seeder, Shard
from tweetsent_core.strategy import Strategy
from tweetsent_core.testing.text_steps import as_shares, pickled, require
from tweetsent_core.text.batch import Batch

Rows = list[int]


class Lesson:
    """The specimen's posts with labels, in the shapes in which each kind is given them."""

    def __init__(self, strategy: Strategy, specimen: Specimen, label_set: LabelSet = LABELS) -> None:
        self.specimen, self.label_set, self._strategy = specimen, label_set, strategy
        by_turns = np.array(specimen.everything) % len(label_set)
        self._labels = specimen.labels if label_set.is_sentiment else by_turns

    def fit(self, strategy: Strategy, rows: Rows, shards: int = 2) -> Strategy:
        fitted: object = strategy
        if isinstance(strategy, Feature):
            fitted = strategy.fit(self.specimen.batch(rows))
        elif isinstance(strategy, Seeder):
            fitted = strategy.fit(self.posts(rows), 0)
        elif isinstance(strategy, Classifier):
            targets = one_hot(self._labels[rows], self.label_set) * 0.94 + 0.06 / len(self.label_set)
            fitted = strategy.fit_targets(self.inputs(strategy, rows), targets.astype(float), self.label_set)
        elif isinstance(strategy, Expander):
            fitted = strategy.fit(
                _FarPool([self.shard(rows[i::shards]) for i in range(shards)], self.label_set)
            )
            reports = {"objective_", "stopped_"} <= vars(strategy).keys()
            require(reports, "fit must set objective_ and stopped_, as super().fit(pool) does.")
        require(fitted is strategy, "fit must return self.")
        return strategy

    def posts(self, rows: Rows) -> Posts:
        batch, labels = self.specimen.batch(rows), np.where(np.array(rows) % 5, -1, self._labels[rows])
        model = (Model if self.label_set.is_sentiment else _Undecided)(self.specimen.analyzer())
        model.label_set = self.label_set
        return Posts(batch, [f"author{row % 4}" for row in rows], labels, model, self.label_set)

    def inputs(self, classifier: Classifier, rows: Rows) -> Any:
        if classifier.reads_batch:
            return self.specimen.batch(rows)
        texts = self.specimen.texts
        words = sorted({word for text in texts for word in text.split()})
        return stack([np.array([[texts[row].split().count(word) for word in words] for row in rows])])

    def shard(self, rows: Rows) -> Shard:
        counts, *others = self._whole_pool
        return Shard(counts[rows], *(values[rows] for values in others))

    @cached_property
    def _whole_pool(self) -> Any:
        assert isinstance(self._strategy, Expander)
        numbers, batch = np.array(self.specimen.everything), self.specimen.batch(self.specimen.everything)
        seeds = one_hot(self._labels, self.label_set).astype(float) * (numbers % 5 < 3)[:, None]
        counted = self._strategy.counted()
        counted = counted and counted.unfitted().fit(batch)
        return Shard.of(batch, counted, seeds, numbers % 5 == 0, np.ones(len(numbers)))


class _Undecided(Model):
    def probabilities(self, batch: Batch) -> Floats:
        return np.full((len(batch), len(self.label_set)), 1 / len(self.label_set))


class _FarPool:
    """Like a large pool, it shows no shard, and what a function changes in its arguments is lost."""

    def __init__(self, shards: Sequence[Shard], label_set: LabelSet) -> None:
        self._shards, self.label_set = shards, label_set

    def sum(self, function: Callable[..., Sequence[Any]], *arguments: Any) -> list[Any]:
        def on_copies(shard: Shard) -> Sequence[Any]:
            found = function(*pickled((shard, *arguments)))
            require(isinstance(found, tuple | list), "A function for pool.sum must return a tuple.")
            return found

        return PoolInMemory(self._shards).sum(on_copies)


def values(feature: Feature, lesson: Lesson, rows: Rows) -> Any:
    batch = lesson.specimen.batch(rows)
    values = stack([feature.transform(batch)])
    wanted = (len(rows), feature.width)
    require(values.shape == wanted, f"transform must return posts by names(): {wanted}, not {values.shape}.")
    require(
        np.isfinite(values.data).all(), "transform must not return NaN or infinity, even for an empty post."
    )
    # Hashed features are too wide to compare whole, and random weights tell any two rows apart.
    weights = np.random.default_rng(0).normal(size=(feature.width, len(LABELS))).astype(np.float32)
    weighed = np.asarray(values @ weights)
    agrees = np.allclose(feature.weigher(weights)(batch), weighed, rtol=1e-3, atol=1e-3)
    require(agrees, "weigher(weights)(batch) must equal transform(batch) @ weights.")
    return weighed


def votes(seeder: Seeder, lesson: Lesson, rows: Rows) -> Any:
    return as_shares(seeder.vote(lesson.posts(rows)), len(rows), len(lesson.label_set), "vote", True)


def labels(expander: Expander, lesson: Lesson, rows: Rows) -> Any:
    shard = lesson.shard(rows)
    found = as_shares(expander.label(lesson.shard(rows)), len(rows), len(lesson.label_set), "label", True)
    require(np.allclose(found[shard.trusted], shard.seeds[shard.trusted]), "It must keep trusted seeds.")
    return found


def probabilities(classifier: Classifier, lesson: Lesson, rows: Rows) -> Any:
    found = classifier.probabilities(lesson.inputs(classifier, rows))
    return as_shares(found, len(rows), len(lesson.label_set), "probabilities")
