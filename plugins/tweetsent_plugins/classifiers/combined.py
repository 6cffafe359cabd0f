"""Classifiers made of other classifiers. They nest freely."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np

from tweetsent.plugin import Bools, Classifier, Floats, LinearPart, Matrix, Seed, UsageError, Weight, draw
from tweetsent_plugins.classifiers.linear import LinearSvm, MaximumEntropy, NaiveBayes


def _fitted(member: Classifier, features: Matrix, soft_labels: Floats, classes: Sequence[str]) -> Classifier:
    if member.reads_batch:
        raise UsageError(f"{type(member).__name__} reads a batch, so it can't be part of another one.")
    return member.unfitted().fit_soft_labels(features, soft_labels, classes)


def _titled(title: str, member: Classifier) -> Iterator[LinearPart]:
    return (part._replace(title=f"{title} {part.title}".strip()) for part in member.linear_parts())


@dataclass
class TwoStep(Classifier):
    """First decides whether a post holds an opinion, then whether that is negative or positive."""

    opinion: Classifier = field(default_factory=MaximumEntropy)
    polarity: Classifier = field(default_factory=MaximumEntropy)
    # Train the first step on as many opinions as neutral posts, drawn with `seed`.
    balanced_sample: bool = False
    seed: Seed = 0

    sentiment_only: ClassVar[bool] = True

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        self.opinion_: Classifier | None = None
        if len(self.classes_) != 3 or self.classes_[1] != "neutral":
            if len(self.classes_) != 2:
                raise UsageError("two_step needs the classes negative, neutral and positive, or just two.")
            self.polarity_ = _fitted(self.polarity, features, soft_labels, self.classes_.tolist())
            return
        is_opinion = soft_labels.argmax(axis=1) != 1
        rows = self._sample(is_opinion) if self.balanced_sample else np.ones(len(soft_labels), bool)
        sides = np.column_stack([soft_labels[:, 1], soft_labels[:, 0] + soft_labels[:, 2]])
        self.opinion_ = _fitted(self.opinion, features[rows], sides[rows], ["neutral", "opinion"])
        self.polarity_ = _fitted(
            self.polarity, features[is_opinion], soft_labels[is_opinion, ::2], ["negative", "positive"]
        )

    def probabilities(self, features: Matrix) -> Floats:
        polarity = self.polarity_.probabilities(features)
        if self.opinion_ is None:
            return polarity
        neutral, opinion = self.opinion_.probabilities(features).T
        # Scaled so that the likeliest class is the chain's decision: neutral only if the first step says so.
        polar = opinion[:, None] * polarity / polarity.max(axis=1, keepdims=True)
        scores = np.column_stack([polar[:, 0], neutral, polar[:, 1]])
        result: Floats = scores / scores.sum(axis=1, keepdims=True)
        return result

    def linear_parts(self) -> Iterator[LinearPart]:
        if self.opinion_ is not None:
            yield from _titled("opinion step", self.opinion_)
        yield from _titled("polarity step", self.polarity_)

    def _sample(self, is_opinion: Bools) -> Bools:
        rows, groups = np.zeros(len(is_opinion), bool), (is_opinion.nonzero()[0], (~is_opinion).nonzero()[0])
        for group in groups:
            rows[group[draw(len(group), min(map(len, groups)), self.seed)]] = True
        return rows


@dataclass
class Vote(Classifier):
    """Members vote with their predictions (`hard`) or their probabilities (`soft`)."""

    members: list[Classifier] = field(default_factory=lambda: [LinearSvm(), MaximumEntropy(), NaiveBayes()])
    voting: Literal["hard", "soft"] = "soft"
    weights: list[Weight] | None = None

    def learn(self, features: Matrix, soft_labels: Floats) -> None:
        weights = [1] * len(self.members) if self.weights is None else self.weights
        if len(weights) != len(self.members) or not any(weights):
            raise UsageError("vote needs at least one member, and a weight for each if weights are given.")
        self.members_ = [
            _fitted(member, features, soft_labels, self.classes_.tolist()) for member in self.members
        ]

    def probabilities(self, features: Matrix) -> Floats:
        votes = np.stack([member.probabilities(features) for member in self.members_])
        if self.voting == "hard":
            # A thousandth of each member's probabilities settles ties.
            votes = 0.999 * np.eye(votes.shape[2])[votes.argmax(axis=2)] + 0.001 * votes
        return np.average(votes, axis=0, weights=self.weights)

    def linear_parts(self) -> Iterator[LinearPart]:
        for number, member in enumerate(self.members_, 1):
            yield from _titled(f"member {number}", member)
