"""Seeders that ask a model: one of tweetsent's, the accurate one, or a Hugging Face network."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, cast

import numpy as np

from tweetsent.plugin import (
    LABELS,
    UNLABELLED,
    BlendedModel,
    Bools,
    Classifier,
    Count,
    Floats,
    InputError,
    Ints,
    Model,
    Positive,
    Posts,
    PretrainedClassifier,
    Seeder,
    Share,
    UsageError,
    one_hot,
    parse_labels,
    read_labelled,
    read_model,
    softmax,
)
from tweetsent_plugins.classifiers.encoder import EncoderClassifier, encode
from tweetsent_plugins.classifiers.linear import MaximumEntropy
from tweetsent_plugins.classifiers.multilingual import Multilingual
from tweetsent_plugins.seeders import SampleSeeder

if TYPE_CHECKING:
    from tweetsent_plugins.classifiers.encoder_network import Network

# Any post costs the encoder as much as this many more tokens.
LEAST_COST = 3
# So many posts are read however long they are.
FEWEST_TAUGHT = 20


def confident(probabilities: Floats, threshold: float) -> Floats:
    """Abstains where the likeliest class is below the threshold."""
    return np.where(probabilities.max(axis=1, keepdims=True) >= threshold, probabilities, 0)


@dataclass
class ModelSeeder(Seeder):
    """Soft labels from the model in `file`, or `start_from`, or one trained on the user's labels."""

    file: str | None = None
    threshold: Share = 0.0

    sentiment_only: ClassVar[bool] = False

    @property
    def wants_model(self) -> bool:
        return self.file is None

    def fit(self, sample: Posts, seed: int) -> Self:
        if self.file is None and sample.starting_model is None:
            raise UsageError("The model seeder needs seed.file, start_from, or labels of two classes.")
        self.model_ = read_model(Path(self.file)) if self.file else None
        if self.model_ and self.model_.label_set != sample.label_set:
            raise UsageError(f"seed.file: that model's classes are [{', '.join(self.model_.label_set)}].")
        return self

    def vote(self, posts: Posts) -> Floats:
        if self.model_ is not None:
            return confident(self.model_.predict(posts.batch.texts).probabilities, self.threshold)
        assert posts.starting_model is not None
        return confident(posts.starting_model.probabilities(posts.batch), self.threshold)


@dataclass
class TeacherSeeder(Seeder):
    """Soft labels from an encoder taught on labelled `files` in any language, or from a `ready` model."""

    files: list[str] = field(default_factory=list)
    encoder: Classifier = field(default_factory=EncoderClassifier)
    # A Hugging Face sentiment model's name or folder, to use as it is.
    ready: str | None = None
    # What the files' labels, or the ready model's, mean where their names don't say.
    labels: dict[str, str] = field(default_factory=dict)
    max_tokens: Count = 96
    threshold: Share = 0.0

    uses_all_cores: ClassVar[bool] = True

    def fit(self, sample: Posts, seed: int) -> Self:
        if bool(self.files) == bool(self.ready):
            raise UsageError(
                "The teacher needs labelled posts in any language, as in --set 'seed.files=[labelled.csv]', "
                "or a sentiment model, as in --set seed.ready=NAME; but not both."
            )
        if self.ready:
            self.classes_ = self._ready_classes()
            return self
        if not self.encoder.reads_batch:
            raise UsageError("seed.encoder: must be a classifier that reads whole posts, such as 'encoder'.")
        texts, labels = read_labelled(self.files, mapping=self.labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise InputError(f"The teacher needs posts of at least two classes in {', '.join(self.files)}.")
        names = [LABELS[number] for number in self.classes_]
        batch = sample.batch.analyzer(texts)
        self.encoder_ = self.encoder.unfitted().fit_soft_labels(
            batch, one_hot(labels)[:, self.classes_], names
        )
        return self

    def vote(self, posts: Posts) -> Floats:
        batch = posts.batch
        if self.ready:
            probabilities = softmax(encode(self._network, batch.plain_texts))
        else:
            probabilities = self.encoder_.probabilities(batch)
        return confident(probabilities @ one_hot(self.classes_), self.threshold)

    def _ready_classes(self) -> Ints:
        names = self._network.label_names
        try:
            return parse_labels(names, self.labels)
        except InputError:
            raise UsageError(
                f"The labels of {self.ready} are {', '.join(names)}. Say what each means, for example: "
                f"--set 'seed.labels={{{names[0]}: negative, {names[-1]}: positive}}'"
            ) from None

    @cached_property
    def _network(self) -> "Network":
        from tweetsent_plugins.classifiers.encoder_network import Network

        return Network(str(self.ready), self.max_tokens, with_head=True)


@dataclass
class AccurateSeeder(SampleSeeder):
    """Soft labels from the accurate model, corrected by the user's own, for a bounded sample of the pool."""

    encoder: PretrainedClassifier = field(default_factory=Multilingual)
    # Reading this many takes up to two minutes on two cores.
    most_tokens: Count = 400_000
    # The correction is fitted as `maxent` is.
    c: Positive = 0.02
    balance: Share = 0.5

    def fit(self, sample: Posts, seed: int) -> Self:
        rows = self._taught_rows(sample, seed)
        batch = sample.batch.select(rows)
        base = sample.starting_model or Model(cast(Any, batch.analyzer))
        embeddings, scores = BlendedModel(base, self.encoder).read(batch)
        is_read: Bools = ~np.isnan(scores[:, 0])
        self._read = rows[is_read], embeddings[is_read], scores[is_read]
        self.rows_ = {batch.texts[post]: row for row, post in enumerate(is_read.nonzero()[0].tolist())}
        return self.refit(sample.given)

    def refit(self, labels: Floats) -> Self:
        rows, embeddings, scores = self._read
        self.keep_votes(self._corrected(embeddings, scores, labels[rows]))
        return self

    def _taught_rows(self, sample: Posts, random_seed: int) -> Ints:
        """Labelled posts come first, up to half of what may be read."""
        order = np.random.default_rng(random_seed).permutation(len(sample))
        costs = (sample.batch.ends - sample.batch.starts)[order] + LEAST_COST
        costs = np.minimum(costs, self.most_tokens // FEWEST_TAUGHT)
        is_labelled = sample.labels[order] != UNLABELLED
        is_first = is_labelled & ((costs * is_labelled).cumsum() <= self.most_tokens / 2)
        left = self.most_tokens - costs[is_first].sum()
        return np.sort(order[is_first | (~is_labelled & ((costs * ~is_labelled).cumsum() <= left))])

    def _corrected(self, embeddings: Floats, scores: Floats, labels: Floats) -> Floats:
        known = labels.any(axis=1)
        # A correction fitted without some class would move every post away from that class.
        if not labels.any(axis=0).all():
            return softmax(scores)
        features = np.hstack(
            [scores - scores.mean(axis=1, keepdims=True), embeddings - embeddings.mean(axis=0)]
        )
        correction = MaximumEntropy(self.c, self.balance)
        correction.set_weights(np.eye(len(LABELS), features.shape[1]), np.zeros(len(LABELS)))
        correction.adapt(features[known], labels[known])
        return correction.probabilities(features)
