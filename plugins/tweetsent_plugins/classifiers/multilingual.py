"""The shipped encoders as a classifier and as a feature. They need neither PyTorch nor a network."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np

from tweetsent.plugin import (
    ANY_LANGUAGE,
    HIDDEN,
    Batch,
    Feature,
    Flag,
    Floats,
    Kind,
    Positive,
    PretrainedClassifier,
    Range,
    Share,
    UsageError,
    softmax,
    stage,
)
from tweetsent_plugins.classifiers.linear import MaximumEntropy
from tweetsent_plugins.classifiers.multilingual_network import (
    SHIPPED_ENCODER,
    SMALL_ENCODER,
    EncoderName,
    head_scores,
    network,
)
from tweetsent_plugins.normalizers.stand_ins import NON_ANSWER, PERSON

# Posts of one length are encoded together, so a step must be large enough to hold many of each.
POSTS_PER_STEP = 2_048
MASK = "<mask>"
# A word that the user scored is replaced by the one of these with its score. They work in any language.
SCORED_WORDS = {
    -4: "horrible",
    -3: "terrible",
    -2: "bad",
    -1: "poor",
    1: "nice",
    2: "good",
    3: "great",
    4: "perfect",
}
# No space goes before these.
CLINGING = ".,!?:;"


@dataclass
class Multilingual(PretrainedClassifier):
    """A shipped encoder: with its own sentiment head in a `blend`, or with one learned from labels."""

    encoder: EncoderName = SHIPPED_ENCODER
    # The `target` head reads posts that `mentions.marked` has marked.
    head: Literal["post", "target"] = "post"
    # A new head is fitted as `maxent` is.
    c: Positive = 0.1
    balance: Share = 1.0
    # On such posts a linear model is right at least as often as `multilingual-2`.
    few_words: Annotated[int, Range(0)] = 5

    former_defaults: ClassVar[Mapping[str, Any]] = {"few_words": 0}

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
        return replace(self, head="target").pretrained_scores(self.vectors(marked), marked.language.root)

    def target_base_weight(self) -> float:
        return float(self._head("target")["base_weight"])

    def learn(self, features: Batch, soft_labels: Floats) -> None:
        vectors = np.nan_to_num(self.vectors(features))
        head = MaximumEntropy(self.c, self.balance).fit_soft_labels(
            vectors, soft_labels, self.classes_.tolist()
        )
        self.coef_, self.intercept_ = head.coef_, head.intercept_

    def probabilities(self, features: Batch) -> Floats:
        vectors = self.vectors(features)
        if self.learned():
            return softmax(head_scores(vectors, self.coef_, self.intercept_))
        return softmax(self.pretrained_scores(vectors, features.language.root))

    def _head(self, name: str) -> Any:
        if not (heads := network(self.encoder).heads):
            raise UsageError(
                f"The encoder '{self.encoder}' knows no sentiment. It only serves to learn from labels."
            )
        return heads[name]


def small_encoder() -> Multilingual:
    """The quicker encoder, which keeps more of a post's subject and emotion than the one in `accurate`."""
    return Multilingual(encoder=SMALL_ENCODER)


def sentences(batch: Batch) -> list[str]:
    """Each post's normalised words as one text for the encoder.

    Links are left out, and a run of one emoji, mark or stand-in is written once.
    """
    words, found, parts, last = batch.vocabulary.words, [], list[str](), ""
    scores = batch.language.lexicon.score[batch.entries]
    grades = (np.sign(scores) * np.maximum(np.abs(scores).round(), 1)).tolist()
    for number, flags, grade in zip(batch.ids.tolist(), batch.flags.tolist(), grades, strict=True):
        word = words[number]
        text, kind = word.text, word.kind
        if kind == Kind.END:
            found.append("".join(parts).strip().encode(errors="replace").decode())
            parts, last = [], ""
            continue
        if word in (PERSON, HIDDEN):
            text = SCORED_WORDS.get(grade, MASK)
        elif word == NON_ANSWER:
            text = "n/a"
        elif kind == Kind.MENTION:
            text = "@user"
        elif kind == Kind.PUNCTUATION:
            text = text[:3]
        elif flags & Flag.TITLE:
            text = text[:1].upper() + text[1:]
        if kind != Kind.LINK and (text != last or kind == Kind.WORD):
            parts.append(text if kind == Kind.PUNCTUATION and text[0] in CLINGING else f" {text}")
            last = text
    return found


@dataclass
class Embeddings(Feature):
    """The shipped encoder's embedding of the post. Slow, and its values can be negative."""

    encoder: PretrainedClassifier = field(default_factory=small_encoder)
    # The embedding's length, where that of `words` is about 1.
    scale: Positive = 2.0

    uses_all_cores: ClassVar[bool] = True

    def fit(self, batch: Batch) -> Self:
        self.width_ = self.encoder.vectors(batch.analyzer([""])).shape[1]
        return self

    def names(self) -> list[str]:
        return [f"dimension {number}" for number in range(1, self.width_ + 1)]

    def transform(self, batch: Batch) -> Floats:
        """A post in a script that the encoder can't read gets zeros, and is left to the other features."""
        vectors = np.nan_to_num(self.encoder.vectors(batch))
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        scaled: Floats = vectors * (self.scale / np.maximum(lengths, 1e-9))
        return scaled

    def evidence(self, post: Batch, weights: Floats) -> Iterator[tuple[str, Floats]]:
        yield "the whole post", self.transform(post)[0] @ weights
