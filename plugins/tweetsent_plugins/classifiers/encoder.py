"""A classifier over a Hugging Face encoder. It needs the `encoder` extra."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar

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
    seed: Seed = 0

    reads_batch: ClassVar[bool] = True
    uses_all_cores: ClassVar[bool] = True

    def learn(self, features: Batch, soft_labels: Floats) -> None:
        self.weights_: Weights = {}
        if not self.epochs:
            embeddings = self.vectors(features.plain_texts)
            head = MaximumEntropy(self.c, self.balance).fit_soft_labels(
                embeddings, soft_labels, self.classes_.tolist()
            )
            self.coef_: Floats = head.coef_
            self.intercept_: Floats = head.intercept_
            return
        network = self._network
        texts = [network.clean(text) for text in features.plain_texts]
        wanted = balanced(soft_labels, self.balance).astype(np.float32)

        def fine_tune() -> Weights:
            with stage("Fine-tuning the encoder", len(texts) * self.epochs) as advance:
                return network.fine_tune(texts, wanted, self.epochs, self.rate, self.seed, advance)

        key = digest(network.identity, str((self.epochs, self.rate, self.seed)), wanted.tobytes(), *texts)
        self.weights_ = cached_weights(key, fine_tune)
        self.coef_, self.intercept_ = self.weights_.pop("head.weight"), self.weights_.pop("head.bias")
        del self._network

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
