"""Labels posts from a codebook's descriptions of the classes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import ClassVar, Self

import numpy as np

from tweetsent.plugin import (
    Batch,
    Bools,
    Codebook,
    Count,
    Floats,
    Kind,
    Matrix,
    Positive,
    Posts,
    PretrainedClassifier,
    Share,
    softmax,
    stack,
)
from tweetsent_plugins.classifiers.linear import MaximumEntropy
from tweetsent_plugins.classifiers.multilingual import TOPIC_ENCODER, Multilingual, unit
from tweetsent_plugins.features.tokens import Letters, Words
from tweetsent_plugins.seeders import SampleSeeder

# What shared spelling adds to the likeness of a post and a description, where their embeddings weigh 1.
SPELLING = 0.5
# What a class's examples weigh together, beside its description.
EXAMPLE = 0.25
# A unit of likeness in log-odds; and what those weigh beside the classifier that learned from the seeds.
SHARPNESS, LIKENESS = 10.0, 0.3
# How far a class's number of matches counts as its prior.
PRIOR = 0.25
# So that a few stray matches can't grow into a class.
SEEDS_PER_MATCH = 3
# The lengths of a post's word counts and of its embedding, as features.
WORDS, MEANING = 3.0, 2.0
# No class starts further behind in log-odds than this, so that labels can bring back one that was missed.
FURTHEST = 6.0
# With several classes to a post, it has each that leads all the rest together by LEAD in log-odds. Its best
# other class counts for only RUNNER_UP of itself: so a post may have two, but one like many classes has none.
LEAD, RUNNER_UP = 0.5, 0.2
# Unrelated posts do lack a handle more often than those of a pool that was collected by one.
MOST_ADDRESSED = 0.5


def topic_encoder() -> Multilingual:
    return Multilingual(encoder=TOPIC_ENCODER)


@dataclass
class CodebookSeeder(SampleSeeder):
    """Learns each class of a codebook from the posts most like its description, and from any labels."""

    encoder: PretrainedClassifier = field(default_factory=topic_encoder)
    # A post this like a description is a match. A class with no match is taken to be absent.
    match: Share = 0.5
    # A post less like every class than this, or hardly more like it than the average post is, may fit none.
    fits: Share = 0.3
    stands_out: Share = 0.18
    most_seeds: Count = 30
    # Posts about anything. They teach the model the catch-all, where the pool has hardly any such post.
    unrelated: list[str] = field(default_factory=list)
    # The correction by labels is fitted as `maxent` is.
    c: Positive = 0.5
    balance: Share = 1.0

    sentiment_only: ClassVar[bool] = False

    def fit(self, sample: Posts, seed: int) -> Self:
        # With several classes to a post, one more column stands for the posts that have none.
        self._several, batch = sample.label_set.several, sample.batch
        names = [*sample.label_set, *[""] * self._several]
        codebook = sample.codebook or Codebook("", dict.fromkeys(sample.label_set, ""))
        described = {name: _worded(name, text) for name, text in codebook.classes.items()}
        examples = [(name, text) for name, texts in codebook.examples.items() for text in texts]
        owners, texts = zip(*described.items(), *examples, strict=True)
        written, is_of = batch.analyzer(list(texts)), np.array(owners)[:, None] == np.array(names)
        is_example = (np.arange(len(texts)) >= len(described))[:, None]
        shares = is_of * np.where(is_example, EXAMPLE / np.maximum((is_of * is_example).sum(axis=0), 2), 1)
        shares /= np.maximum(shares.sum(axis=0), 1)
        posts, anchors = (unit(np.nan_to_num(self.encoder.vectors(each))) for each in (batch, written))
        is_read, letters, words = posts.any(axis=1, keepdims=True), Letters().fit(batch), Words().fit(batch)
        mean = posts.sum(axis=0) / max(is_read.sum(), 1)
        centred, centred_anchors = unit(posts - mean) * is_read, unit(anchors - mean)
        spelt = SPELLING * (stack([letters.transform(batch)]) @ (letters.transform(written).T @ shares))
        relative = centred @ unit(shares.T @ centred_anchors).T + spelt
        is_other = np.array(names) == ("" if self._several else codebook.catch_all)
        relative[:, is_other | ~is_of.any(axis=0)] = -np.inf
        seeds, scores = self._seeds(posts, unit(shares.T @ anchors), relative, spelt, is_other, seed)

        self.stand_ins_ = {name: [text, *codebook.examples.get(name, ())] for name, text in described.items()}
        if codebook.catch_all and self.unrelated:
            likeness = unit(self.encoder.vectors(batch.analyzer(self.unrelated))) @ anchors.T
            fits_none = likeness[:, ~is_of[:, is_other].any(axis=1)].max(axis=1) < self.fits
            self.stand_ins_[codebook.catch_all] += _addressed(
                list(compress(self.unrelated, fits_none)), batch
            )

        self._features = stack([words.transform(batch) * WORDS, centred * MEANING])
        rows = stack([words.transform(written) * WORDS, centred_anchors * MEANING])
        scores += _learned(self._features, seeds, rows, is_of * is_example)
        self._scores = scores
        self.rows_ = {text: row for row, text in enumerate(batch.texts)}
        return self.refit(sample.given)

    def refit(self, labels: Floats) -> Self:
        if self._several:
            chances, known, columns = softmax(self._scores), labels.any(axis=1, keepdims=True), []
            for number, has in enumerate(labels.T.round()):
                others = chances * (np.arange(chances.shape[1]) != number)
                rest = others.sum(axis=1) - (1 - RUNNER_UP) * others[:, :-1].max(axis=1)
                scores = np.log(np.column_stack([rest, chances[:, number]]).clip(1e-12)) + np.array([LEAD, 0])
                corrected = self._corrected(scores, np.column_stack([1 - has, has]) * known)
                columns.append(corrected[:, 1].clip(1e-6))
        self.keep_votes(np.column_stack(columns) if self._several else self._corrected(self._scores, labels))
        return self

    def stand_ins(self) -> Mapping[str, Sequence[str]]:
        return self.stand_ins_

    def _corrected(self, scores: Floats, labels: Floats) -> Floats:
        found, width, known = softmax(scores), labels.shape[1], labels.any(axis=1)
        if not known.any():
            return found
        scores = np.maximum(scores - scores.max(axis=1, keepdims=True), -FURTHEST)
        # Scaled down, the scores keep weights that are nearer to where they start.
        features = stack([(scores - scores.mean(axis=1, keepdims=True)) / 4, self._features])
        correction = MaximumEntropy(self.c, self.balance)
        correction.set_weights(3 * np.eye(width, features.shape[1]), np.zeros(width))
        # A class with no labels keeps its surest post, or the others would take all that it has.
        labels = labels + ((found == found.max(axis=0)) & (found > 0.5) & ~labels.any(axis=0) & ~np.c_[known])
        known = labels.any(axis=1)
        correction.adapt(features[known], labels[known])
        return correction.probabilities(features)

    def _seeds(
        self, posts: Floats, classes: Floats, relative: Floats, spelt: Floats, is_other: Bools, seed: int
    ) -> tuple[Floats, Floats]:
        """Each class's surest posts, and every post's first scores.

        `relative` is the likeness of centred vectors, which tells classes apart. But centring makes a class
        that is absent seem near to any odd post, so whether a post fits at all goes by the plain vectors.
        """
        nearest = relative.argmax(axis=1)[:, None] == np.arange(len(classes))
        matches = nearest & (posts @ classes.T + spelt >= self.match)
        counts = matches.sum(axis=0)
        if not (counts.any() or is_other.any()):
            counts = nearest.sum(axis=0)
        if not (is_present := counts > 0).any():
            return np.zeros(relative.shape), np.tile(np.where(is_other, 0, -np.inf), (len(posts), 1))
        prior = np.where(is_present, PRIOR * np.log(counts.clip(1) / counts.max()), -np.inf)
        typical = unit(classes + matches.T @ posts / (counts[:, None] + 5))
        misfit = np.maximum(
            self.fits - (posts @ typical.T + spelt)[:, is_present].max(axis=1),
            # The fewer the classes, the likelier it is that an average post is in none of them.
            self.stands_out / is_present.sum() - relative[:, is_present].max(axis=1),
        ) * (~matches.any(axis=1) & is_other.any())
        scores = SHARPNESS * relative + prior
        sureness, seeds = softmax(scores) if is_present.sum() > 1 else relative, np.zeros(relative.shape)
        for number in is_present.nonzero()[0]:
            own = ((scores.argmax(axis=1) == number) & (misfit <= 0)).nonzero()[0]
            most = min(self.most_seeds, SEEDS_PER_MATCH * counts[number])
            seeds[own[np.argsort(-sureness[own, number], kind="stable")[:most]], number] = 1
        strays = np.random.default_rng(seed).permutation((misfit > 0).nonzero()[0])
        seeds[strays[: math.ceil(self.most_seeds * len(strays) / len(posts))]] = is_other
        rest = LIKENESS * (scores.max(axis=1) + 2 * SHARPNESS * misfit)
        return seeds, np.where(is_other, rest[:, None], LIKENESS * SHARPNESS * relative + prior)


def _learned(posts: Matrix, seeds: Floats, examples: Matrix, classes: Floats) -> Floats:
    """Each post's log-probabilities from the seeds and examples. A class with neither is far behind."""
    from scipy import sparse

    rows, labels = sparse.vstack([posts, examples], format="csr"), np.vstack([seeds, classes])
    known, present = labels.any(axis=1), np.flatnonzero(labels.any(axis=0))
    scores = np.full(seeds.shape, -2 * FURTHEST)
    scores[:, present] = 0
    if len(present) > 1:
        learner = MaximumEntropy(balance=1).fit_soft_labels(
            rows[known], labels[known][:, present], [*present]
        )
        scores[:, present] = np.log(learner.probabilities(posts))
    return scores


def _addressed(texts: list[str], pool: Batch) -> list[str]:
    """Some get a handle, as the pool's posts have. Or the model would take a post with none for unrelated."""
    share = min(len(np.unique(pool.post[pool.kinds == Kind.MENTION])) / len(pool), MOST_ADDRESSED)
    return [f"@user {text}" if number < share * len(texts) else text for number, text in enumerate(texts)]


def _worded(name: str, description: str) -> str:
    """A class's name helps the encoder, unless it is only a code."""
    is_word = sum(map(str.isalpha, name)) > 2 or not description
    return f"{name.replace('_', ' ')}: {description}" if is_word else description
