"""The encoders that ship with tweetsent. They need neither PyTorch nor a network."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from tweetsent.plugin import (
    ANY_LANGUAGE,
    Batch,
    Floats,
    Positive,
    PretrainedClassifier,
    Share,
    UsageError,
    softmax,
    stage,
)
from tweetsent_plugins.classifiers.maxent import MaximumEntropy
from tweetsent_plugins.classifiers.multilingual_network import (
    SHIPPED_ENCODER,
    SMALL_ENCODER,
    EncoderName,
    head_scores,
    network,
)
from tweetsent_plugins.classifiers.sentences import sentences

# Enough that many posts have the same length, and so share a run.
POSTS_PER_STEP = 2_048


@dataclass
class Multilingual(PretrainedClassifier):
    """A shipped encoder: with its own sentiment head in a `blend`, or with one learned from labels."""

    encoder: EncoderName = SHIPPED_ENCODER
    # The `target` head reads posts that `mentions.marked` has marked.
    head: Literal["post", "target"] = "post"
    # A new head is fitted as `maxent` is.
    c: Positive = 0.1
    balance: Share = 1.0

    def vectors(self, batch: Batch) -> Floats:
        texts, encode = sentences(batch), network(self.encoder).vectors
        if len(texts) <= POSTS_PER_STEP:
            return encode(texts)
        parts = []
        with stage("Reading with the encoder", len(texts)) as advance:
            for start in range(0, len(texts), POSTS_PER_STEP):
                parts.append(encode(texts[start : start + POSTS_PER_STEP]))
                advance(len(parts[-1]))
        return np.concatenate(parts)

    def pretrained_scores(self, vectors: Floats, lang: str) -> Floats:
        head = self._head(self.head)
        scale, shifts = head["calibration"].get(lang) or head["calibration"][ANY_LANGUAGE]
        scores: Floats = head_scores(vectors, head["coef"], head["intercept"]) * scale + shifts
        return scores

    def target_scores(self, marked: Batch) -> Floats:
        return replace(self, head="target").pretrained_scores(self.vectors(marked), marked.language.code)

    def target_base_weight(self) -> float:
        return float(self._head("target")["base_weight"])

    def learn(self, features: Batch, targets: Floats) -> None:
        vectors = np.nan_to_num(self.vectors(features))
        head = MaximumEntropy(self.c, self.balance).fit_targets(vectors, targets, self.classes_.tolist())
        self.coef_, self.intercept_ = head.coef_, head.intercept_

    def probabilities(self, features: Batch) -> Floats:
        vectors = self.vectors(features)
        if self.learned():
            return softmax(head_scores(vectors, self.coef_, self.intercept_))
        return softmax(self.pretrained_scores(vectors, features.language.code))

    def _head(self, name: str) -> Any:
        if not (heads := network(self.encoder).heads):
            raise UsageError(
                f"The encoder '{self.encoder}' knows no sentiment. It only serves to learn from labels."
            )
        return heads[name]


def small_encoder() -> Multilingual:
    """The quicker encoder, which keeps more of a post's subject and emotion than the one in `accurate`."""
    return Multilingual(encoder=SMALL_ENCODER)
