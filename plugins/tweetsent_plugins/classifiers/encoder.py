"""A classifier over a Hugging Face encoder. It needs the `encoder` extra."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np

from tweetsent.plugin import (
    Batch,
    Classifier,
    Count,
    Floats,
    Positive,
    Range,
    Seed,
    Share,
    balanced,
    softmax,
    stage,
)
from tweetsent_plugins.classifiers.encoder_cache import Weights, cached_vectors, cached_weights, digest
from tweetsent_plugins.classifiers.linear import MaximumEntropy

if TYPE_CHECKING:
    from tweetsent_plugins.classifiers.encoder_network import Network

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def encode(network: "Network", texts: Sequence[str]) -> Floats:
    with stage("Encoding posts", len(texts)) as advance:
        return cached_vectors(network.identity, [network.clean(t) for t in texts], network.outputs, advance)


@dataclass
class EncoderClassifier(Classifier):
    """A Hugging Face encoder, by name or folder, with a linear head. With `epochs: 0` it stays frozen."""

    model: str = DEFAULT_ENCODER
    epochs: Annotated[int, Range(0)] = 0
    rate: Positive = 8e-5
    max_tokens: Count = 96
    balance: Share = 1.0
    # The frozen encoder's head is fitted as `maxent` is.
    c: Positive = 0.1
    # Fine-tuning begins from that head while a class has fewer labels than this, too few to train a new one.
    warm_below: Annotated[int, Range(0)] = 500
    seed: Seed = 0

    reads_batch: ClassVar[bool] = True
    uses_all_cores: ClassVar[bool] = True
    former_defaults: ClassVar[Mapping[str, Any]] = {"warm_below": 0}

    def learn(self, features: Batch, soft_labels: Floats) -> None:
        self.weights_: Weights = {}
        is_warm = soft_labels.sum(axis=0).min() < self.warm_below
        if is_warm or not self.epochs:
            head = MaximumEntropy(self.c, self.balance).fit_soft_labels(
                self.vectors(features.plain_texts), soft_labels, self.classes_.tolist()
            )
            self.coef_: Floats = head.coef_
            self.intercept_: Floats = head.intercept_
        if not self.epochs:
            return
        network, start = self._network, (self.coef_, self.intercept_) if is_warm else ()
        texts = [network.clean(text) for text in features.plain_texts]
        wanted = balanced(soft_labels, self.balance).astype(np.float32)

        def fine_tune() -> Weights:
            with stage("Fine-tuning the encoder", len(texts) * self.epochs) as advance:
                return network.fine_tune(texts, wanted, start, self.epochs, self.rate, self.seed, advance)

        settings = str((self.epochs, self.rate, self.seed))
        key = digest(network.identity, settings, *(part.tobytes() for part in (wanted, *start)), *texts)
        self.weights_ = cached_weights(key, fine_tune)
        self.coef_, self.intercept_ = self.weights_.pop("head.weight"), self.weights_.pop("head.bias")
        del self._network

    def as_published(self) -> tuple[list[str], str, Callable[[Sequence[str]], Floats]]:
        """For a checkpoint with a head of its own: its labels, its version, and what gives probabilities."""
        from tweetsent_plugins.classifiers.encoder_network import Network

        network = Network(self.model, self.max_tokens, with_head=True)
        return network.label_names, network.identity, lambda texts: softmax(encode(network, texts))

    def vectors(self, texts: Sequence[str]) -> Floats:
        return encode(self._network, texts)

    def probabilities(self, features: Batch) -> Floats:
        return softmax(self.vectors(features.plain_texts).astype(float) @ self.coef_.T + self.intercept_)

    @cached_property
    def _network(self) -> "Network":
        from tweetsent_plugins.classifiers.encoder_network import Network

        network = Network(self.model, self.max_tokens)
        if self.weights_:
            network.apply(self.weights_)
        return network
